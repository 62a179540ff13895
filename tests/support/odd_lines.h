#pragma once

#include "core/stats/random.h"

#include <string>

namespace faultline::testing {

/// A syslog whose lines come from a few statements, with variables that are hard to store: leading zeros,
/// huge numbers, hashes, odd bytes, carriage returns, and lines without a time. Its first lines are ordinary.
std::string oddSyslog(stats::Random& random, std::size_t lines);

} // namespace faultline::testing
