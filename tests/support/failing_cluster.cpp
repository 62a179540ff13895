#include "tests/support/failing_cluster.h"

#include "core/cluster/hostlist.h"
#include "core/stats/random.h"

#include <fmt/format.h>

namespace faultline::testing {
namespace {

constexpr std::string_view heartbeatLine = "CRON[77]: (root) CMD (/usr/lib/sysstat/sa1 1 1)";

void addNullJobs(const NullCluster& cluster, stats::Random& random, Records& records) {
    constexpr std::size_t block = 16;
    for (std::size_t first = 0; first + block <= cluster.nodes; first += block) {
        for (double minute = 0; minute < cluster.days * 1440.0;) {
            const double end = minute + (cluster.jobMinutes * (0.5 + random.uniform()));
            const auto width = block >> random.below(3);
            for (auto node = first; node < first + block; ++node) {
                if ((node - first) % width == 0) {
                    records.jobs.push_back({.id = std::to_string(records.jobs.size() + 1),
                                            .user = fmt::format("user{}", random.below(30)),
                                            .state = "COMPLETED",
                                            .start = atMinute(minute),
                                            .end = atMinute(end)});
                }
                records.jobs.back().nodes.push_back(idAt<NodeId>(node));
            }
            minute = end + 1;
        }
    }
}

} // namespace

Time atMinute(double minute) {
    return std::chrono::sys_days(std::chrono::year(2026) / 3 / 2) + durationOfSeconds(minute * 60);
}

Syslog::Syslog(std::string_view hostlist, int minutes, int beat) {
    for (int minute = 0; minute <= minutes; minute += beat) {
        say(hostlist, minute, heartbeatLine);
    }
}

Syslog& Syslog::say(std::string_view hostlist, double minute, std::string_view message) {
    for (const auto& node : expandHostlist(hostlist)) {
        lines_.emplace(std::pair(minute, node), message);
    }
    return *this;
}

Syslog& Syslog::mute(std::string_view hostlist, double from, double until) {
    const auto nodes = expandHostlist(hostlist);
    for (auto line = lines_.lower_bound({from, ""}); line != lines_.end() && line->first.first <= until;) {
        const auto& [minute, node] = line->first;
        const bool muted =
            minute > from && std::ranges::count(nodes, node) > 0 && line->second == heartbeatLine;
        line = muted ? lines_.erase(line) : std::next(line);
    }
    return *this;
}

Syslog& Syslog::crash(std::string_view hostlist, double from, double until) {
    return mute(hostlist, from, until)
        .say(hostlist, until, "kernel: Linux version 6.1.0-18-amd64 (debian@build) #1 SMP");
}

Syslog& Syslog::reboot(std::string_view hostlist, double from, double until) {
    return say(hostlist, from, "systemd-logind[9]: System is rebooting.").crash(hostlist, from, until);
}

std::string Syslog::text() const {
    std::string text;
    for (const auto& [place, message] : lines_) {
        text += fmt::format("{} {} {}\n", formatTime(atMinute(place.first)), place.second, message);
    }
    return text;
}

std::string topologyTable(int nodes, int perChassis, int perRack) {
    std::string text = "node,chassis,rack\n";
    for (int node = 0; node < nodes; ++node) {
        text += fmt::format("n{},c{},r{}\n", node + 1, (node / perChassis) + 1, (node / perRack) + 1);
    }
    return text;
}

failures::ActivityPtr NullCluster::survey() const {
    stats::Random random(seed + 1'000'000);
    Records records;
    for (std::size_t node = 0; node < nodes; ++node) {
        records.hosts.push_back(fmt::format("n{}", node + 1));
        for (const auto& [level, size] : {std::pair("chassis", 6U), {"rack", 18U}, {"switch", 72U}}) {
            records.placements.push_back(
                {idAt<NodeId>(node), level, fmt::format("{}{}", level, node / size)});
        }
    }
    for (std::size_t failure = 0; failure < failures; ++failure) {
        const double minute = random.uniform() * days * 1440;
        records.downtimes.push_back({.node = idAt<NodeId>(random.below(nodes)),
                                     .start = atMinute(minute),
                                     .end = atMinute(minute + 60),
                                     .origin = Downtime::Origin::table,
                                     .evidence = {{}, failure + 1}});
    }
    addNullJobs(*this, random, records);
    auto log = std::make_shared<const Log>(std::make_shared<const Snapshot>(
        std::vector{Source{.path = "simulated"}}, std::move(records), Settings()));
    return std::make_shared<const failures::Activity>(failures::activityOf(std::move(log)));
}

} // namespace faultline::testing
