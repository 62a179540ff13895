#include "core/base/number.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/bundles/bundle.h"
#include "core/ingest/logs/scanner.h"

#include <re2/re2.h>

#include <map>

namespace faultline::ingest {
namespace collection {
namespace {

constexpr std::string_view manifestName = "collection.tsv";

/// The zone's name, or else its offset: "CST6CDT,M3.2.0,M11.1.0" is unknown here, and /etc may be stale.
std::string zoneOf(const std::string& name, const std::string& offset, std::optional<Time> time) {
    if (!isZone(offset)) {
        return {};
    }
    const bool fits = isZone(name) && time && Zone(name).offsetsAt(*time) == Zone(offset).offsetsAt(*time);
    return fits ? name : offset;
}

class Collection : public Bundle {
public:
    Role roleOf(std::string_view path) const override {
        static const RE2 forPeople(R"(.*\.stderr|nodes/[^/]+/clock\.txt)");
        if (path == manifestName) {
            return Role::manifest;
        }
        return RE2::FullMatch(path, forPeople) ? Role::passedOver : Role::evidence;
    }

    void learn(std::string_view /*path*/, std::string_view text) override {
        for (const auto line : split(text, '\n')) {
            if (auto row = manifestRowOn(withoutLineEnd(line))) {
                auto file = row->file;
                rows_.insert_or_assign(std::move(file), std::move(*row));
            }
        }
    }

    std::optional<FileContext> contextOf(std::string_view path) const override {
        static const RE2 ofNode(R"(nodes/([^/]+)/.*)");
        FileContext context;
        RE2::FullMatch(path, ofNode, &context.host);
        if (const auto found = rows_.find(path); found != rows_.end()) {
            const auto& row = found->second;
            context.zone = row.zone;
            context.time = row.time;
            // The node's own host name, which its logs have, may differ from Slurm's name for it.
            context.onlyHost = !context.host.empty();
            // The output of a failed command is dropped silently, since the manifest reports the failure.
            context.mayBeAnything = row.status != 0 || !context.host.empty();
        }
        return context;
    }

private:
    std::map<std::string, ManifestRow, std::less<>> rows_;
};

} // namespace
} // namespace collection

std::optional<ManifestRow> manifestRowOn(std::string_view line) {
    const auto views = split(line, '\t');
    std::vector<std::string> cells(views.begin(), views.end());
    constexpr std::size_t columns = 8;
    // An editor may have trimmed an empty message.
    cells.resize(cells.size() == columns - 1 ? columns : cells.size());
    if (cells.size() != columns || !allDigits(cells[5]) || cells[5].size() > 3 ||
        (!cells[1].empty() && !isHostName(cells[1]))) {
        return std::nullopt;
    }
    const auto time = parseTime(cells[2]);
    return ManifestRow{.file = cells[0],
                       .node = cells[1],
                       .time = time,
                       .zone = collection::zoneOf(cells[3], cells[4], time),
                       .status = static_cast<int>(parseInteger(cells[5]).value_or(0)),
                       .command = cells[6],
                       .message = cells[7]};
}

std::optional<FoundBundle> collectionAround(std::string_view path) {
    static const RE2 named(R"(((?:.*/)?faultline-bundle-\d{8}-\d{6}/).*)");
    static const RE2 renamed(R"((.*/)collection\.tsv)");
    std::string root;
    if (!RE2::FullMatch(path, renamed, &root) && !RE2::FullMatch(path, named, &root)) {
        return std::nullopt;
    }
    return FoundBundle{root.size(), std::make_unique<collection::Collection>()};
}

} // namespace faultline::ingest
