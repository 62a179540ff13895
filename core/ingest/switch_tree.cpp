#include "core/ingest/switch_tree.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"

#include <algorithm>
#include <unordered_map>

namespace faultline::ingest {
namespace {

/// Sorted positions in a Switches, and so in the order of the names.
using SwitchSet = std::vector<std::uint32_t>;

class SwitchTree {
public:
    SwitchTree(Parse& file, const Switches& switches) : file_(&file), parents_(switches.size()) {
        std::unordered_map<std::string_view, std::uint32_t> positions;
        for (const auto& entry : switches) {
            positions[entry.first] = static_cast<std::uint32_t>(all_.size());
            all_.push_back(&entry);
        }
        for (std::uint32_t at = 0; at < all_.size(); ++at) {
            for (const auto& child : all_[at]->second.children) {
                if (const auto found = positions.find(child); found != positions.end()) {
                    parents_[found->second].push_back(at);
                } else {
                    file.warn(all_[at]->second.line, "the switch {} is not defined", child);
                }
            }
        }
    }

    std::map<SwitchSet, std::vector<std::string_view>> hostsByLeaves() const {
        std::map<std::string_view, SwitchSet> leavesOfHost;
        for (std::uint32_t at = 0; at < all_.size(); ++at) {
            const auto& entry = all_[at]->second;
            for (const auto& host : entry.children.empty() ? entry.nodes : std::span<const std::string>()) {
                leavesOfHost[host].push_back(at);
            }
        }
        for (std::uint32_t at = 0; at < all_.size(); ++at) {
            for (const auto& host : all_[at]->second.nodes) {
                leavesOfHost.try_emplace(host, SwitchSet{at});
            }
        }
        std::map<SwitchSet, std::vector<std::string_view>> hosts;
        for (auto& [host, leaves] : leavesOfHost) {
            sortUnique(leaves);
            hosts[leaves].push_back(host);
        }
        return hosts;
    }

    void place(std::span<const std::string_view> hosts, SwitchSet current) {
        std::vector<bool> visited(all_.size());
        std::ranges::for_each(current, [&](auto at) { visited[at] = true; });
        for (int height = 1; !current.empty(); ++height) {
            const auto level = height == 1 ? "switch" : fmt::format("switch{}", height);
            const auto& group = nameOf(current);
            for (const auto host : hosts) {
                file_->records.placements.push_back(
                    {file_->node(host), level, group, file_->at(all_[current.front()]->second.line)});
            }
            for (const auto at : std::exchange(current, {})) {
                for (const auto parent : parents_[at]) {
                    if (!visited[parent]) {
                        visited[parent] = true;
                        current.push_back(parent);
                    }
                }
            }
            std::ranges::sort(current);
        }
    }

private:
    /// Hundreds of switches that go by their GUIDs make no short hostlist.
    const std::string& nameOf(const SwitchSet& group) {
        constexpr std::size_t longest = 400;
        auto& name = names_[group];
        if (name.empty()) {
            name = compressHostlist(mapped(group, [&](auto at) { return all_[at]->first; }));
        }
        if (name.size() > longest && group.size() > 1) {
            name = fmt::format("{} and {} more", all_[group.front()]->first, group.size() - 1);
        }
        return name;
    }

    Parse* file_;
    std::vector<const Switches::value_type*> all_;
    std::vector<SwitchSet> parents_;
    std::map<SwitchSet, std::string> names_;
};

} // namespace

void placeUnderSwitches(Parse& file, const Switches& switches) {
    SwitchTree tree(file, switches);
    for (const auto& [leaves, hosts] : tree.hostsByLeaves()) {
        tree.place(hosts, leaves);
    }
}

} // namespace faultline::ingest
