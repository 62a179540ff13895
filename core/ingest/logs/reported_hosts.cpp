#include "core/ingest/logs/reported_hosts.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/logs/scanner.h"

#include <algorithm>

namespace faultline::ingest {

std::vector<std::string> hostsReportedDown(const LogLine& line) {
    const auto message = line.message;
    const bool ofSlurm = line.program == "slurmctld" && contains(message, "not responding, setting DOWN");
    const bool ofCray = message.starts_with("<node") && contains(message, ") is down");
    if (line.host.empty() || (!ofSlurm && !ofCray)) {
        return {};
    }
    const auto all = words(message);
    const auto before =
        std::ranges::find_if(all, [](auto word) { return word == "Node" || word == "Nodes"; });
    try {
        auto hosts = all.end() - before > 1 ? expandHostlist(before[1]) : std::vector<std::string>();
        std::erase_if(hosts, [](const std::string& host) { return !isHostName(host); });
        return hosts;
    } catch (const Error&) {
        // A list that syslog cut short names no node for certain.
        return {};
    }
}

} // namespace faultline::ingest
