#pragma once

#include "core/ingest/logs/log_line.h"

namespace faultline::ingest {

/// The hosts that a syslog or console line of slurmctld, or of Cray's node health checker, reports as down.
/// It returns quickly for any other line.
std::vector<std::string> hostsReportedDown(const LogLine& line);

} // namespace faultline::ingest
