#include "core/features/telemetry/sites.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/component_names.h"

#include <algorithm>
#include <set>

namespace faultline::telemetry {
namespace {

/// Prefixes repeated group names with their parent's: every rack may have its own midplane "M0".
void qualifyRepeatedPlaces(std::vector<Site>& sites) {
    const auto tiers = words("rack cabinet midplane chassis board nodeboard node_board nodecard card");
    const auto parentOf = [&](const Site& site, std::size_t tier) {
        while (tier-- > 0) {
            if (const auto found = site.places.find(std::string(tiers[tier])); found != site.places.end()) {
                return found->second;
            }
        }
        return std::string();
    };
    for (std::size_t tier = 1; tier < tiers.size(); ++tier) {
        const std::string level(tiers[tier]);
        std::map<std::string, std::set<std::string>> parents;
        for (const auto& site : sites) {
            if (site.places.contains(level) && !parentOf(site, tier).empty()) {
                parents[site.places.at(level)].insert(parentOf(site, tier));
            }
        }
        if (std::ranges::none_of(parents, [](const auto& entry) { return entry.second.size() > 1; })) {
            continue;
        }
        for (auto& site : sites) {
            if (site.places.contains(level) && !parentOf(site, tier).empty()) {
                site.places[level] = parentOf(site, tier) + "-" + site.places[level];
                site.name = site.ownLevel == level ? site.places[level] : site.name;
            }
        }
    }
}

class SitePlacer {
public:
    explicit SitePlacer(const Topology& topology) : topology_(&topology) {
        for (const auto& group : topology.groups()) {
            byName_.emplace(lower(group.name), &group);
            byName_.emplace(lower(topology.levels()[group.level] + group.name), &group);
        }
    }

    void place(Site& site) const {
        for (const auto start : startsOfName(site.ownLevel.empty() ? site.name : std::string_view())) {
            if (const auto found = byName_.find(lower(start)); found != byName_.end()) {
                const auto& level = topology_->levels()[found->second->level];
                site.places.emplace(level, found->second->name);
                site.ownLevel = start == site.name ? level : site.ownLevel;
            }
        }
        site.places.merge(placesInName(site.name));
        for (const auto& [level, name] : site.places) {
            site.ownLevel = site.ownLevel.empty() && name == site.name ? level : site.ownLevel;
            if (const auto group = topology_->find(level, name)) {
                const auto& nodes = topology_->group(*group).nodes;
                site.nodes = site.nodes.empty() || nodes.size() < site.nodes.size() ? nodes : site.nodes;
            }
        }
        addGroupsAround(site);
    }

private:
    void addGroupsAround(Site& site) const {
        for (std::size_t level = 0; !site.nodes.empty() && level < topology_->levels().size(); ++level) {
            const auto group = topology_->groupOf(site.nodes[0], level);
            if (group && std::ranges::all_of(site.nodes, [&](NodeId node) {
                    return topology_->groupOf(node, level) == group;
                })) {
                site.places.emplace(topology_->levels()[level], topology_->group(*group).name);
            }
        }
    }

    const Topology* topology_;
    std::map<std::string, const Group*> byName_;
};

void addPatternPlaces(std::vector<Site>& sites, std::string_view pattern) {
    const auto names = mapped(sites, &Site::name);
    for (const auto& placement : placeByPattern(pattern, names)) {
        sites[indexOf(placement.node)].places.emplace(placement.level, placement.group);
    }
}

/// Adds the groups to repeated names of equipment: every rack may have its own "pdu1".
void qualifyRepeatedNames(std::vector<Site>& sites) {
    std::map<std::string, std::set<std::map<std::string, std::string>>> places;
    for (const auto& site : sites) {
        places[site.name].insert(site.places);
    }
    for (auto& site : sites) {
        if (site.ownLevel.empty() && places[site.name].size() > 1) {
            for (const auto& [level, group] : site.places) {
                site.name += " " + group;
            }
        }
    }
}

} // namespace

Sites placeSites(const Snapshot& snapshot, std::string_view pattern) {
    std::vector<Site> spelt;
    std::map<std::pair<std::string, std::map<std::string, std::string>>, std::size_t> known;
    Sites sites;
    for (const auto& sensor : snapshot.records().telemetry.others) {
        const auto [entry, added] = known.try_emplace({sensor.component, sensor.places}, spelt.size());
        sites.ofSensor.push_back(entry->second);
        if (added) {
            auto& site = spelt.emplace_back(Site{sensor.component, sensor.places});
            site.isWholeSystem = site.places.empty() && (site.name.empty() || namesWholeSystem(site.name));
            site.name = site.isWholeSystem ? "system" : site.name;
            for (const auto& [level, group] : site.places) {
                site.ownLevel = group == site.name ? level : site.ownLevel;
            }
        }
    }
    qualifyRepeatedPlaces(spelt);
    if (!pattern.empty()) {
        addPatternPlaces(spelt, pattern);
    }
    const SitePlacer placer(snapshot.topology());
    std::ranges::for_each(spelt, [&](Site& site) { placer.place(site); });
    qualifyRepeatedNames(spelt);

    // Two files may place one site in two ways, so sites with equal names are merged.
    std::map<std::pair<std::string, std::string>, std::size_t> byName;
    for (auto& at : sites.ofSensor) {
        const auto [entry, added] =
            byName.try_emplace({spelt[at].name, spelt[at].ownLevel}, sites.all.size());
        if (added) {
            sites.all.push_back(spelt[at]);
        }
        at = entry->second;
    }
    return sites;
}

} // namespace faultline::telemetry
