#include "core/demo/telemetry.h"

#include "core/base/number.h"
#include "core/base/period.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/demo/story.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace faultline::demo {
namespace {

constexpr double pollInterval = 15 * minute;
constexpr auto polls = static_cast<std::size_t>(loggedSpan / pollInterval);

/// GPU load by node and then poll, from 0 to 1. Each job has a constant load.
std::vector<std::vector<double>> loadsOf(std::string_view sacct, stats::Random& random) {
    std::vector loads(nodeCount + 1, std::vector<double>(polls));
    const auto lines = split(trim(sacct), '\n');
    const auto lineOfHeader = std::ranges::find_if(lines, [](auto line) { return !line.starts_with('#'); });
    const auto header = split(*lineOfHeader, '|');
    const auto origin = parseTime(firstRound).value();
    for (const auto line : std::span(lineOfHeader + 1, lines.end())) {
        const auto cells = split(line, '|');
        const auto cell = [&](std::string_view name) {
            return cells.at(std::ranges::find(header, name) - header.begin());
        };
        const auto pollAt = [&](std::string_view name) {
            const double seconds = secondsOf(parseTime(cell(name)).value_or(origin) - origin);
            return std::min(polls, static_cast<std::size_t>(std::ceil(seconds / pollInterval)));
        };
        const auto first = pollAt("Start");
        const auto end = std::max(first, pollAt("End"));
        const double effort = 0.55 + (0.4 * random.uniform());
        for (const auto& host : first < end ? expandHostlist(cell("NodeList")) : std::vector<std::string>()) {
            auto& own = loads.at(static_cast<std::size_t>(parseInteger(host.substr(2)).value()));
            std::fill_n(own.begin() + static_cast<std::ptrdiff_t>(first), end - first, effort);
        }
    }
    return loads;
}

/// One node's sensors, poll after poll.
class SensedNode {
public:
    SensedNode(int node, const std::vector<Outage>& outages, stats::Random& random)
        : node_(node), host_(hostOf(node)), efficiency_(random.normal(1, 0.008)),
          warmth_(random.normal(0, 0.6)) {
        outages_ = filtered(outages, [&](const Outage& outage) { return outage.node == node; });
        warmth_ += (node == overheatingNode ? 13 : 0) + (rackOf(node) == warmRack ? 1.5 : 0);
    }

    /// Adds the node's row unless the node is down, and returns its power.
    double poll(std::string& table, const std::string& stamp, double time, double load,
                stats::Random& random) {
        double fever = 0;
        for (const auto& outage : outages_) {
            if (outage.from <= time && time < outage.to) {
                lastWatts_ = 0;
                return 0;
            }
            if (node_ >= hotChassisStart && node_ < hotChassisStart + nodesPerChassis &&
                outage.kind == Outage::Kind::silent && time < outage.from) {
                fever = std::max(fever, 24 * (1 - ((outage.from - time) / (2 * hour))));
            }
        }
        const auto noise = [&] { return random.uniform() - 0.5; };
        const double busy = load > 0 ? load + (0.08 * noise()) : 0;
        const double watts =
            (efficiency_ * (1100 + ((node_ == cappedNode ? 3500 : 4600) * busy))) + (80 * noise());
        const double room = 24 + std::sin(2 * std::numbers::pi * time / day);
        // Heat follows power one poll later.
        const double degrees = room + warmth_ + fever + (std::exchange(lastWatts_, watts) / 125) + noise();
        table += fmt::format("{},{},{},{},{}\n", stamp, host_, std::lround(watts), std::lround(degrees),
                             std::lround(busy * 100));
        return watts;
    }

private:
    int node_;
    std::string host_;
    double efficiency_;
    double warmth_;
    double lastWatts_ = 1100;
    std::vector<Outage> outages_;
};

} // namespace

std::vector<std::pair<std::string, std::string>> telemetryFiles(const std::vector<Outage>& outages,
                                                                std::string_view sacct, std::uint64_t seed) {
    stats::Random random(seed);
    const auto loads = loadsOf(sacct, random);
    std::vector<std::pair<int, SensedNode>> nodes;
    for (int rack = 1; rack <= racks; ++rack) {
        for (const int node : nodesOfRack(rack)) {
            nodes.emplace_back(node, SensedNode(node, outages, random));
        }
    }
    std::string ofNodes = "time,node,power (W),gpu_temp (C),gpu_util (%)\n";
    std::string ofRacks = "time,component,metric,value,unit\n";
    for (std::size_t poll = 0; poll < polls; ++poll) {
        const double time = static_cast<double>(poll) * pollInterval;
        const auto stamp = stampAt("%Y-%m-%dT%H:%M:%SZ", time);
        std::vector<double> watts(racks + 1);
        for (auto& [node, sensed] : nodes) {
            watts[rackOf(node)] += sensed.poll(ofNodes, stamp, time, loads[node][poll], random);
        }
        for (int rack = 1; rack <= racks; ++rack) {
            ofRacks +=
                fmt::format("{},rack{}-cdu,coolant_temp,{:.1f},C\n", stamp, rack,
                            (rack == warmRack ? 35 : 30) + (watts[rack] / 9000) + random.normal(0, 0.2));
        }
    }
    return {{"nodes.csv", std::move(ofNodes)}, {"cooling.csv", std::move(ofRacks)}};
}

} // namespace faultline::demo
