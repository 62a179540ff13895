#include "core/cluster/component_names.h"

#include "core/base/text.h"
#include "core/cluster/topology.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline {
namespace {

constexpr const char* componentSeparators = "-_/:. ";

/// "rack" of "row1-rack12"; empty unless the name ends with a word for something that holds nodes.
std::string levelAtEnd(std::string_view name) {
    static const RE2 level(R"((?i)(?:^|[-_/:. ])(row|rack|cabinet|chassis|midplane)[-_ ]?(?:\d+|[a-z]\d*)$)");
    std::string word;
    return RE2::PartialMatch(name, level, &word) ? lower(word) : "";
}

bool namesEquipment(std::string_view name) {
    static const RE2 equipment(
        R"((?i)(?:^|[-_/:. ])(?:pdu|psu|bpm|pm|cdu|ups|crac|crah|chiller|pump|feed|meter|module)[-_ ]?[a-z]?\d*$)");
    // BlueGene's racks, midplanes, node boards and bulk power modules; Cray's cabinets and chassis.
    static const RE2 location(R"(R[0-9A-Z]{2}(?:-M[01](?:-N[0-9A-F]{1,2})?|(?:-M[01])?(?:-[BP]\d+)+)?|)"
                              R"(c\d+-\d+(?:c\d)?|x\d{4}(?:c\d)?)");
    return RE2::PartialMatch(name, equipment) || RE2::FullMatch(name, location) || !levelAtEnd(name).empty();
}

class ComponentSorter {
public:
    ComponentSorter(const Records& records, std::string_view pattern) {
        for (const auto& host : records.hosts) {
            hosts_.insert(lower(host));
        }
        for (const auto& placement : records.placements) {
            listedGroups_.insert(lower(placement.group));
            listedGroups_.insert(lower(placement.level + placement.group));
        }
        if (!pattern.empty()) {
            std::set<std::string> names(records.hosts.begin(), records.hosts.end());
            for (const auto& sensor : records.telemetry.others) {
                names.insert(sensor.component);
            }
            for (const auto& placement : placeByPattern(pattern, std::vector(names.begin(), names.end()))) {
                patternGroups_.insert(lower(placement.group));
            }
        }
    }

    struct Owner {
        /// Empty if the component is not a node or a part of one.
        std::string host;
        std::string gpu = {};
        std::string part = {};
    };

    Owner ownerOf(const std::string& name) const {
        if (hosts_.contains(lower(name))) {
            return {name};
        }
        if (name.empty() || namesWholeSystem(name) || isGroup(name)) {
            return {};
        }
        static const RE2 gpuOfNode(R"((?i)(.*\d.*?)(?:[/:]gpu[-_]?(\d+)|[-_.]gpu(\d)))");
        static const RE2 partOfNode(R"((?i)(.+)[-_/:.]((?:cpu|socket|psu|dimm|fan)\d*))");
        std::string host;
        std::string first;
        std::string second;
        if (RE2::FullMatch(name, gpuOfNode, &host, &first, &second) && !isGroup(host) &&
            !namesEquipment(host)) {
            return {host, first + second};
        }
        if (RE2::FullMatch(name, partOfNode, &host, &first) && hosts_.contains(lower(host))) {
            return {host, "", first};
        }
        // Not a node: the topology file that lists this group's nodes would have listed it.
        const bool inListedGroup = std::ranges::any_of(
            startsOfName(name), [&](std::string_view start) { return listedGroups_.contains(lower(start)); });
        return {inListedGroup || namesEquipment(name) ? "" : name};
    }

private:
    bool isGroup(const std::string& name) const {
        return listedGroups_.contains(lower(name)) || patternGroups_.contains(lower(name));
    }

    std::set<std::string> hosts_;
    std::set<std::string> listedGroups_;
    std::set<std::string> patternGroups_;
};

} // namespace

void findSensorNodes(Records& records, std::string_view pattern) {
    if (records.telemetry.others.empty()) {
        return;
    }
    const ComponentSorter sorter(records, pattern);
    std::map<std::string, std::pair<ComponentSorter::Owner, NodeId>> owners;
    for (auto& sensor : std::exchange(records.telemetry.others, {})) {
        const auto [entry, added] = owners.try_emplace(sensor.component);
        auto& [owner, node] = entry->second;
        // A component that is one of its own places came from a column such as "rack", and is not a node.
        if (added && !std::ranges::any_of(sensor.places, [&](const auto& place) {
                return place.second == sensor.component;
            })) {
            owner = sorter.ownerOf(sensor.component);
        }
        if (owner.host.empty()) {
            records.telemetry.others.push_back(std::move(sensor));
            continue;
        }
        if (added) {
            node = idAt<NodeId>(records.hosts.size());
            records.hosts.push_back(owner.host);
            for (const auto& [level, group] : sensor.places) {
                records.placements.push_back({node, level, group, sensor.evidence});
            }
        }
        sensor.node = node;
        sensor.gpu = owner.gpu.empty() ? sensor.gpu : owner.gpu;
        sensor.part = owner.part + sensor.part;
        sensor.component.clear();
        sensor.places.clear();
        records.telemetry.sensors.push_back(std::move(sensor));
    }
}

std::vector<std::string_view> startsOfName(std::string_view name) {
    std::vector<std::string_view> starts;
    for (auto end = name.size(); end != std::string_view::npos && end > 0;
         end = name.find_last_of(componentSeparators, end - 1)) {
        starts.push_back(name.substr(0, end));
    }
    return starts;
}

std::map<std::string, std::string> placesInName(std::string_view name) {
    static const std::array<std::pair<std::string_view, RE2>, 5> locations = {{
        {"rack", "R[0-9A-Z]{2}"},
        {"midplane", "R[0-9A-Z]{2}-M[01]"},
        {"nodecard", "R[0-9A-Z]{2}-M[01]-N[0-9A-F]{1,2}"},
        {"cabinet", R"(c\d+-\d+|x\d{4})"},
        {"chassis", R"(x\d{4}c\d)"},
    }};
    std::map<std::string, std::string> places;
    for (const auto start : startsOfName(name)) {
        if (const auto level = levelAtEnd(start); !level.empty()) {
            places.emplace(level, start);
        }
        for (const auto& [level, location] : locations) {
            if (RE2::FullMatch(start, location)) {
                places.emplace(level, start);
            }
        }
    }
    return places;
}

bool namesWholeSystem(std::string_view name) {
    return std::ranges::count(words("system cluster total all facility site machine"), lower(name)) > 0;
}

} // namespace faultline
