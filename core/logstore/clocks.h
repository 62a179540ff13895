#pragma once

#include "core/cluster/log_clock.h"
#include "core/cluster/snapshot.h"

// Which clock each log has under the user's settings, and what to say of them.
namespace faultline {

/// The value, among those of Settings::each(), that is for this file. Of several, the longest name counts.
std::string settingFor(const Source& source, std::span<const std::pair<std::string, std::string>> chosen);

/// One for each of the snapshot's logs.
std::vector<LogClock> clocksOf(const Snapshot& snapshot, const Settings& settings);

/// What was assumed, what was shifted, and which settings name no log.
std::vector<Remark> remarksOnClocks(const Snapshot& snapshot, const Settings& settings,
                                    std::span<const ClockCounts> counts);

} // namespace faultline
