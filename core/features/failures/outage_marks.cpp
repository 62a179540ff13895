#include "core/features/failures/outage_marks.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/snapshot.h"
#include "core/features/failures/settings.h"

#include <algorithm>

namespace faultline {
namespace {

constexpr std::array<Term, outageClassCount> outageClasses = {{{"internal", "Internal", Tone::bad},
                                                               {"external", "External", Tone::warning},
                                                               {"normal", "Normal", Tone::good},
                                                               {"unknown", "Unknown", Tone::unknown}}};

std::vector<std::string_view> markEntries(std::string_view text) {
    auto entries = split(text, ';');
    std::erase_if(entries, [](std::string_view entry) { return trim(entry).empty(); });
    return entries;
}

/// The second part is empty if the separator is missing.
std::pair<std::string_view, std::string_view> cutAtLast(std::string_view text, char separator) {
    const auto at = text.rfind(separator);
    return {trim(text.substr(0, at)), at == std::string_view::npos ? "" : trim(text.substr(at + 1))};
}

} // namespace

Term termOf(OutageClass kind) {
    return outageClasses.at(indexOf(kind));
}

std::vector<Reclassification> parseReclassifications(std::string_view text) {
    std::vector<Reclassification> all;
    for (const auto entry : markEntries(text)) {
        const auto [outage, name] = cutAtLast(entry, '=');
        const auto [node, when] = cutAtLast(outage, '@');
        const auto time = parseTime(when);
        const auto* kind = std::ranges::find(outageClasses, lower(name), &Term::key);
        if (node.empty() || !time || kind == outageClasses.end()) {
            fail("{}: '{}' must be like n1@2026-03-01T04:05:06Z=normal; the classes are internal, external, "
                 "normal and unknown",
                 setting::reclassified.key, trim(entry));
        }
        all.push_back({std::string(node), *time, idAt<OutageClass>(kind - outageClasses.begin())});
    }
    return all;
}

void setReclassifications(Settings& settings, const std::vector<Reclassification>& all) {
    std::vector<std::string> entries;
    entries.reserve(all.size());
    for (const auto& [node, time, kind] : all) {
        entries.push_back(fmt::format("{}@{}={}", node, formatTime(time), termOf(kind).key));
    }
    settings.set(setting::reclassified, join(entries, "; "));
}

std::vector<MaintenanceWindow> parseMaintenanceWindows(std::string_view text) {
    std::vector<MaintenanceWindow> all;
    for (const auto entry : markEntries(text)) {
        const auto [period, nodes] = cutAtLast(entry, '@');
        const auto [from, to] = cutAtLast(period, '/');
        const auto start = parseTime(from);
        const auto end = parseTime(to);
        if (!start || !end || end < start) {
            fail("{}: '{}' must be a start and a later end, like 2026-03-01T08:00Z/2026-03-01T14:00Z, with "
                 "@HOSTLIST after them if it was not for every node",
                 setting::maintenance.key, trim(entry));
        }
        all.push_back({{*start, *end}, expandHostlist(nodes)});
    }
    return all;
}

void setMaintenanceWindows(Settings& settings, const std::vector<MaintenanceWindow>& all) {
    std::vector<std::string> entries;
    entries.reserve(all.size());
    for (const auto& [period, nodes] : all) {
        entries.push_back(fmt::format("{}/{}{}{}", formatTime(period.start), formatTime(period.end),
                                      nodes.empty() ? "" : "@", compressHostlist(nodes)));
    }
    settings.set(setting::maintenance, join(entries, "; "));
}

void markMaintenance(Settings& settings, const Scope& scope, const Snapshot& snapshot) {
    auto windows = parseMaintenanceWindows(settings.text(setting::maintenance));
    auto& added = windows.emplace_back(MaintenanceWindow{{scope.since.value(), scope.until.value()}});
    const ScopeFilter filter(scope, snapshot);
    for (std::size_t node = 0; !filter.hasEveryNode() && node < snapshot.nodeCount(); ++node) {
        if (filter.has(idAt<NodeId>(node))) {
            added.nodes.push_back(snapshot.name(idAt<NodeId>(node)));
        }
    }
    if (!filter.hasEveryNode() && added.nodes.empty()) {
        fail("The selection holds no node of this case.");
    }
    setMaintenanceWindows(settings, windows);
}

} // namespace faultline
