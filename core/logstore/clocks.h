#pragma once

#include "core/cluster/log_clock.h"
#include "core/cluster/snapshot.h"

// Which clock each log has under the user's settings, and what to say of them.
namespace faultline {

/// The user's corrections to the clocks of logs.
struct ClockSettings {
    /// Each is a file's name and a value, as from Settings::each().
    using ByFile = std::vector<std::pair<std::string, std::string>>;

    explicit ClockSettings(const Settings& settings);
    bool operator==(const ClockSettings&) const = default;

    ByFile shifts;
    ByFile bootTimes;
};

/// The value for this file, or "". If several names match the file, the longest counts.
std::string settingFor(const Source& source, const ClockSettings::ByFile& chosen);

/// One for each of the snapshot's logs.
std::vector<LogClock> clocksOf(const Snapshot& snapshot, const ClockSettings& settings);

/// What was assumed, what was shifted, and which settings name no log.
std::vector<Remark> remarksOnClocks(const Snapshot& snapshot, const ClockSettings& settings,
                                    std::span<const ClockCounts> counts);

} // namespace faultline
