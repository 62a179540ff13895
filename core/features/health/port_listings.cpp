#include "core/features/health/port_listings.h"

#include "core/base/ranges.h"
#include "core/cluster/port_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace faultline::health {
namespace {

/// One run of ibstat or ibstatus on one node.
struct PortListing {
    CheckResult* inventory = nullptr;
    CheckResult* rate = nullptr;
    std::vector<CheckResult*> problems = {};

    NodeId node() const { return inventory->node; }
    double up() const { return inventory->value.value_or(0); }
    bool isSound() const {
        return std::ranges::none_of(problems, [](const CheckResult* each) {
            return each->outcome >= CheckResult::Outcome::incomplete;
        });
    }
};

std::vector<PortListing> portListingsIn(std::span<CheckResult* const> results) {
    using Place = std::tuple<NodeId, SourceId, std::string_view, LineNumber>;
    const auto placeOf = [](const CheckResult* each) {
        return Place(each->node, each->evidence.source, each->tool, each->evidence.line);
    };
    std::map<Place, PortListing> byStart;
    for (auto* result : results) {
        if (result->check == portInventory) {
            byStart.try_emplace(placeOf(result), PortListing{result});
        }
    }
    for (auto* result : results) {
        if (!listsPorts(result->tool) || result->check == portInventory) {
            continue;
        }
        const auto isOwn = [&](const auto& entry) {
            const auto* inventory = entry.second.inventory;
            return inventory->node == result->node && inventory->evidence.source == result->evidence.source &&
                   inventory->tool == result->tool;
        };
        // A result belongs to the listing before it, or else the next: stderr may have been written first.
        auto listing = byStart.upper_bound(placeOf(result));
        listing = listing != byStart.begin() && isOwn(*std::prev(listing)) ? std::prev(listing) : listing;
        if (listing == byStart.end() || !isOwn(*listing)) {
            continue;
        }
        if (result->check == portRate) {
            listing->second.rate = result;
        } else {
            listing->second.problems.push_back(result);
        }
    }
    return valuesOf(std::move(byStart));
}

/// The highest value that more than half of at least three nodes reach; 0 with fewer nodes.
double reachedByMost(const std::map<NodeId, double>& ofNode) {
    auto values = valuesOf(ofNode);
    std::ranges::sort(values, std::greater());
    return values.size() < 3 ? 0 : values[values.size() / 2];
}

bool isFailedPort(const CheckResult* result) {
    return result->outcome == CheckResult::Outcome::failed && result->part.kind == Part::Kind::port;
}

void noteAsSpare(CheckResult& result, std::string_view why) {
    result.outcome = CheckResult::Outcome::noted;
    result.detail += fmt::format("; {}", why);
}

void notePortsAsBuilt(std::span<const PortListing> listings, std::size_t leastNodes) {
    std::map<std::pair<Part, std::string_view>, std::vector<CheckResult*>> failures;
    std::set<NodeId> nodes;
    for (const auto& listing : listings) {
        // If some node has no working port at all, the ports that are down are not spares.
        if (listing.inventory->value == 0.0) {
            return;
        }
        nodes.insert(listing.node());
        for (auto* problem : listing.problems) {
            if (isFailedPort(problem)) {
                failures[{problem->part, problem->fault}].push_back(problem);
            }
        }
    }
    const auto whole =
        std::ranges::count_if(listings, [](const auto& each) { return each.inventory->value.has_value(); });
    for (const auto& [port, results] : failures) {
        // A port is a spare only if it failed in every listing.
        if (nodes.size() >= leastNodes && std::ssize(results) >= std::max<std::ptrdiff_t>(whole, 2)) {
            std::ranges::for_each(results,
                                  [](CheckResult* each) { noteAsSpare(*each, "all like nodes are so"); });
        }
    }
}

/// A port that is down is a spare if the node has as many at full rate as it needs.
void notePortsBeyondNeed(std::span<const PortListing> listings, std::optional<std::size_t> stated) {
    std::map<NodeId, double> mostOf;
    std::map<double, std::set<NodeId>> soundWith;
    double most = 0;
    for (const auto& listing : listings) {
        mostOf[listing.node()] = std::max(mostOf[listing.node()], listing.up());
        most = std::max(most, listing.up());
        if (listing.isSound()) {
            soundWith[listing.up()].insert(listing.node());
        }
    }
    const auto usual = reachedByMost(mostOf);
    for (const auto& listing : listings) {
        const auto slow = std::ranges::count(listing.problems, "slow_port", &CheckResult::fault);
        const auto good = listing.up() - static_cast<double>(slow);
        const auto& sound = soundWith[good];
        const auto likeNodes = sound.size() - sound.count(listing.node());
        // One other node is enough only for 4, 8 or 16 ports, since it may itself have lost an adapter.
        const bool isWholeSet = good >= 4 && std::has_single_bit(static_cast<std::size_t>(good));
        const bool hasEnough = stated ? good >= std::max(static_cast<double>(*stated), usual)
                                      : good > 0 && good >= most && likeNodes >= (isWholeSet ? 1U : 2U);
        for (auto* problem : listing.problems) {
            if (hasEnough && good >= mostOf[listing.node()] - static_cast<double>(slow) &&
                isFailedPort(problem) && problem->check == portCheck) {
                noteAsSpare(*problem, stated ? fmt::format("the baseline asks for {}", *stated)
                                             : std::string("like nodes have no more"));
            }
        }
    }
}

void judgePortRates(std::span<PortListing> listings, std::optional<std::size_t> stated) {
    std::map<NodeId, double> topOf;
    for (const auto& listing : listings) {
        if (listing.rate != nullptr) {
            topOf[listing.node()] = std::max(topOf[listing.node()], listing.rate->value.value_or(0));
        }
    }
    const auto usual = reachedByMost(topOf);
    for (auto& listing : listings) {
        if (listing.rate == nullptr) {
            continue;
        }
        const auto rate = listing.rate->value.value_or(0);
        for (const auto& [expected, who] :
             {std::pair(usual, "those of like nodes run"),
              {static_cast<double>(stated.value_or(0)), "those of the baseline run"},
              {listing.node() == noNode ? 0 : topOf[listing.node()],
               "in another of its listings they run"}}) {
            if (rate < expected) {
                listing.rate->outcome = CheckResult::Outcome::failed;
                listing.rate->fault = "slow_port";
                listing.rate->detail =
                    fmt::format("its fabric ports run at {} Gb/s, where {} at {}", rate, who, expected);
                listing.problems.push_back(listing.rate);
                break;
            }
        }
    }
}

} // namespace

void judgePortListings(std::span<CheckResult* const> results, const PortExpectation& expected) {
    auto listings = portListingsIn(results);
    notePortsAsBuilt(listings, expected.leastAlike);
    notePortsBeyondNeed(listings, expected.ports);
    judgePortRates(listings, expected.gbps);
    for (const auto& listing : listings) {
        listing.inventory->outcome =
            listing.isSound() ? CheckResult::Outcome::passed : CheckResult::Outcome::noted;
    }
}

} // namespace faultline::health
