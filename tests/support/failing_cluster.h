#pragma once

#include "core/features/correlation/correlation.h"

#include <map>

namespace faultline::testing {

/// So many minutes after 2026-03-02T00:00:00Z, a Monday.
Time atMinute(double minute);

/// The syslog of nodes that each log a heartbeat on a fixed beat, from minute 0.
class Syslog {
public:
    Syslog(std::string_view hostlist, int minutes, int beat = 10);

    Syslog& say(std::string_view hostlist, double minute, std::string_view message);
    /// Drops the heartbeats after `from` and up to `until`.
    Syslog& mute(std::string_view hostlist, double from, double until);
    /// Mutes, and boots at `until`.
    Syslog& crash(std::string_view hostlist, double from, double until);
    /// The same, after systemd's word that it is rebooting.
    Syslog& reboot(std::string_view hostlist, double from, double until);

    std::string text() const;

private:
    /// By minute and then node.
    std::multimap<std::pair<double, std::string>, std::string> lines_;
};

/// A topology table for n1, n2 and so on, in chassis c1... and racks r1...
std::string topologyTable(int nodes, int perChassis, int perRack);

/// Simulated records, in which nodes fail independently of each other and of their jobs.
struct NullCluster {
    std::size_t nodes = 144;
    std::size_t failures = 200;
    int days = 35;
    /// Each block of 16 neighbours runs one job of this length after another, in varying widths.
    int jobMinutes = 240;
    std::uint64_t seed = 1;

    failures::ActivityPtr survey() const;
};

} // namespace faultline::testing
