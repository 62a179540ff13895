#include "core/features/health/inventories.h"

#include "core/base/ranges.h"
#include "core/catalog/baselines.h"
#include "core/features/health/port_listings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::health {
namespace {

using Results = std::vector<CheckResult*>;

/// The counts of one kind of part in one kind of node.
class Counts {
public:
    Counts(const Results& results, std::string_view inventory) : inventory_(inventory) {
        for (const auto* result : results) {
            if (result->check == inventory && result->value) {
                auto& most = mostOf_[result->node];
                most = std::max(most, *result->value);
                most_ = std::max(most_, most);
            }
        }
        std::ranges::for_each(mostOf_, [&](const auto& entry) { ++nodesWith_[entry.second]; });
    }

    double most() const { return most_; }
    std::size_t nodes() const { return mostOf_.size(); }

    /// The count expected of a node that has `count`, and where that comes from; 0 if nothing says.
    std::pair<double, std::string_view> expectedOf(NodeId node, double count) const {
        for (auto entry = nodesWith_.rbegin(); nodes() >= 4 && entry != nodesWith_.rend(); ++entry) {
            const auto [usual, having] = *entry;
            // Many nodes may each have lost a part. But half the count, or an extra port on a few nodes, is
            // more likely another design, and so needs a larger majority.
            const std::size_t leastQuarters = count * 2 <= usual ? 3 : (inventory_ == gpuInventory ? 1 : 2);
            if (usual > count && having >= 2 && having * 4 >= nodes() * leastQuarters) {
                return {usual, "like nodes have"};
            }
        }
        return {node == noNode ? 0 : mostOf_.at(node), "another of its listings has"};
    }

private:
    std::string_view inventory_;
    std::map<NodeId, double> mostOf_;
    std::map<double, std::size_t> nodesWith_;
    double most_ = 0;
};

/// Whether the baseline applies to this kind. The same command often runs on login and storage nodes too.
bool isDescribedBy(const catalog::Baseline& baseline, const NodeKinds::Kind* kind, double most, double stated,
                   double mostOfAll) {
    return kind == nullptr || (baseline.allowsModel(kind->gpuModel) &&
                               (kind->hasGpus || most * 2 > stated || most >= mostOfAll));
}

void judgeCounts(const Results& results, std::string_view inventory, const Counts& counts,
                 std::optional<std::size_t> stated) {
    for (auto* result : results) {
        if (result->check != inventory || !result->value) {
            continue;
        }
        const auto [expected, who] =
            stated ? std::pair(static_cast<double>(*stated), std::string_view("the baseline has"))
                   : counts.expectedOf(result->node, *result->value);
        // A port that is down already has a failed result of its own.
        const bool told = !stated && result->outcome == CheckResult::Outcome::noted;
        if (*result->value < expected && !told) {
            const bool ofGpus = inventory == gpuInventory;
            result->outcome = CheckResult::Outcome::failed;
            result->illness = ofGpus ? "gpu_fault" : result->illness;
            result->fault = ofGpus ? "missing_gpu" : "missing_port";
            result->detail = fmt::format("{} {} work, where {} {}", *result->value, inventory, who, expected);
        }
    }
}

/// The null key holds the results of files that name no node.
using ResultsOfKinds = std::map<const NodeKinds::Kind*, Results>;

/// The kinds of node to which the baseline's count of these parts applies.
std::set<const NodeKinds::Kind*> kindsDescribed(const ResultsOfKinds& ofKind,
                                                const catalog::Baseline& baseline, std::string_view inventory,
                                                std::optional<std::size_t> stated) {
    const double mostOfAll =
        maxOf(ofKind, [&](const auto& entry) { return Counts(entry.second, inventory).most(); });
    std::set<const NodeKinds::Kind*> described;
    for (const auto& [kind, results] : ofKind) {
        if (stated && isDescribedBy(baseline, kind, Counts(results, inventory).most(),
                                    static_cast<double>(*stated), mostOfAll)) {
            described.insert(kind);
        }
    }
    return described;
}

void judgePorts(const ResultsOfKinds& ofKind, const NodeKinds& kinds, const catalog::Baseline& baseline) {
    const auto described = kindsDescribed(ofKind, baseline, portInventory, baseline.fabricPorts);
    for (const auto& [kind, results] : ofKind) {
        // Login and storage nodes come in pairs, so for them two alike are enough.
        const bool serves = kind != nullptr && !kind->hasGpus &&
                            std::ranges::any_of(kinds.all, [own = kind](const auto& other) {
                                return other.nodes.size() > own->nodes.size();
                            });
        PortExpectation expected{.leastAlike = serves ? 2U : 3U};
        if (described.contains(kind)) {
            expected.ports = baseline.fabricPorts;
            expected.gbps = baseline.fabricGbps;
        }
        judgePortListings(results, expected);
        judgeCounts(results, portInventory, Counts(results, portInventory), expected.ports);
    }
}

void judgeGpus(const ResultsOfKinds& ofKind, const NodeKinds& kinds, const catalog::Baseline& baseline) {
    const auto described = kindsDescribed(ofKind, baseline, gpuInventory, baseline.gpusPerNode);
    const bool someHaveGpus = std::ranges::any_of(kinds.all, &NodeKinds::Kind::hasGpus);
    for (const auto& [kind, results] : ofKind) {
        for (auto* result : results) {
            if (someHaveGpus && kind != nullptr && !kind->hasGpus && result->fault == "gpu_driver_error") {
                result->outcome = CheckResult::Outcome::noted;
                result->detail += "; no like node shows a GPU";
            }
        }
        judgeCounts(results, gpuInventory, Counts(results, gpuInventory),
                    described.contains(kind) ? baseline.gpusPerNode : std::nullopt);
    }
}

} // namespace

void judgeInventories(std::vector<CheckResult>& checks, const NodeKinds& kinds, const Settings& settings) {
    ResultsOfKinds ofKind;
    for (auto& result : checks) {
        ofKind[result.node == noNode ? nullptr : &kinds.of(result.node)].push_back(&result);
    }
    const auto baseline = catalog::baselineOf(settings).value_or(catalog::Baseline());
    judgePorts(ofKind, kinds, baseline);
    judgeGpus(ofKind, kinds, baseline);
}

} // namespace faultline::health
