#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/component_names.h"
#include "core/cluster/sensor_names.h"
#include "core/ingest/sensors/sensor_columns.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace {

struct HeadingCut {
    char separator = '|';
    /// Which of the separators, from 1; from the end if negative.
    int which = 1;
    bool metricFirst = false;
};

bool couldNameNode(const std::string& name) {
    static const RE2 host(R"([A-Za-z0-9][\w.-]*)");
    static const RE2 inner(
        R"((?i)(?:cpu|gpu|psu|dimm|socket|core|mem|ib|eth|nic|disk|zone|phase|sensor|[a-z]?)[-_ ]?\d)");
    // "n1" is a node, though "t1" and "gpu1" are more likely within one.
    const bool isInner = RE2::FullMatch(name, inner) && name[0] != 'n';
    return std::ranges::any_of(name, isDigit) && RE2::FullMatch(name, host) && !isInner &&
           sensorKindOf(name) == SensorKind::other;
}

std::optional<WideHeading> cutHeading(const std::string& heading, const HeadingCut& cut) {
    // A unit at the end belongs to the metric, on whichever side that stands.
    const auto name = trim(std::string_view(heading).substr(0, heading.find_first_of("([")));
    const auto parts = split(name, cut.separator);
    const auto before = cut.which > 0 ? cut.which : std::ssize(parts) + cut.which;
    if (before < 1 || before >= std::ssize(parts)) {
        return std::nullopt;
    }
    const auto at = static_cast<std::size_t>(parts[static_cast<std::size_t>(before)].data() - name.data());
    WideHeading found{std::string(trim(name.substr(0, at - 1))), std::string(trim(name.substr(at)))};
    if (cut.metricFirst) {
        std::swap(found.component, found.metric);
    }
    if (found.component.empty() || found.metric.empty() || !isLetter(found.metric[0])) {
        return std::nullopt;
    }
    found.metric += heading.substr(name.size());
    return found;
}

/// How many distinct names this split leaves, the fewer the better. Absent if it does not fit the headings.
std::optional<std::size_t> namesLeftBy(std::span<const std::string> headings, const HeadingCut& cut) {
    std::map<std::string, bool> components;
    std::set<std::string> metrics;
    std::size_t misfits = 0;
    const bool explicitCut = cut.separator == '|';
    for (const auto& heading : headings) {
        const auto parts = cutHeading(heading, cut);
        if (parts && !components.contains(parts->component)) {
            components[parts->component] = explicitCut ? sensorKindOf(parts->component) == SensorKind::other
                                                       : couldNameNode(parts->component);
        }
        if (parts && components[parts->component]) {
            metrics.insert(parts->metric);
        } else if (++misfits * 4 > headings.size()) {
            return std::nullopt;
        }
    }
    const auto count = countIf(components, [](const auto& entry) { return entry.second; });
    // A real split gives nodes that have their metrics in common.
    const bool likeGrid = count > 1 && count * metrics.size() <= 2 * headings.size();
    return explicitCut || likeGrid ? std::optional(count + metrics.size() + misfits) : std::nullopt;
}

std::optional<HeadingCut> bestCut(std::span<const std::string> headings) {
    std::optional<std::pair<std::size_t, HeadingCut>> best;
    for (const char separator : std::string_view("|/:@ -_.")) {
        for (const bool metricFirst : {false, true}) {
            for (const int which : {1, 2, 3, 4, -1, -2, -3}) {
                const HeadingCut cut{separator, which, metricFirst};
                if (const auto names = namesLeftBy(headings, cut); names && (!best || *names < best->first)) {
                    best = {*names, cut};
                }
            }
        }
        if (best && separator == '|') {
            break;
        }
    }
    return best ? std::optional(best->second) : std::nullopt;
}

} // namespace

std::optional<std::vector<WideHeading>> splitWideHeader(std::span<const std::string> headings) {
    const auto cut = bestCut(headings);
    const auto namesMetric = [&](const std::string& heading) {
        const auto parts = cutHeading(heading, *cut);
        return parts && sensorKindOf(parts->metric) != SensorKind::other;
    };
    // "r1-n1" is a node, and not the metric n1 of r1.
    const bool onlyNodes =
        headings.size() > 1 && std::ranges::all_of(headings, couldNameNode) &&
        std::ranges::all_of(headings, [](const auto& name) { return isDigit(name.back()); });
    if (onlyNodes && (!cut || std::ranges::none_of(headings, namesMetric))) {
        return mapped(headings, [](const std::string& heading) { return WideHeading{heading, ""}; });
    }
    if (!cut) {
        return std::nullopt;
    }
    return mapped(headings, [&](const std::string& heading) {
        const auto parts = cutHeading(heading, *cut);
        const bool fits = parts && (cut->separator == '|' || namesWholeSystem(parts->component) ||
                                    couldNameNode(parts->component));
        return fits ? *parts : WideHeading{"", heading};
    });
}

} // namespace faultline::ingest
