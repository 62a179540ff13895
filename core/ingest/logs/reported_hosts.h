#pragma once

#include "core/ingest/logs/log_line.h"

namespace faultline::ingest {

/// The hosts that Slurm's controller or Cray's node health checker calls down in a line of syslog or of a
/// console. Quick for any other line.
std::vector<std::string> hostsReportedDown(const LogLine& line);

} // namespace faultline::ingest
