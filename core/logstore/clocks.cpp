#include "core/logstore/clocks.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"

#include <fmt/ranges.h>

#include <set>

namespace faultline {
namespace {

void tellOfSettings(const Snapshot& snapshot, const ClockSettings& settings, std::vector<Remark>& remarks) {
    for (const auto& [setting, chosen] : {std::pair(&setting::clockShift, &settings.shifts),
                                          std::pair(&setting::bootTime, &settings.bootTimes)}) {
        for (const auto& entry : *chosen) {
            const auto named = countIf(snapshot.records().logs, [&](const LogFile& log) {
                return snapshot.source(log.source).isNamedBy(entry.first);
            });
            if (named == 0) {
                remarks.push_back({Tone::warning, fmt::format("The setting {} names no log.",
                                                              setting->keyFor(entry.first))});
            } else if (setting == &setting::clockShift) {
                remarks.push_back({Tone::notice, fmt::format("The times of {} are shifted by {}.",
                                                             entry.first, entry.second)});
            }
        }
    }
}

} // namespace

ClockSettings::ClockSettings(const Settings& settings)
    : shifts(settings.each(setting::clockShift)), bootTimes(settings.each(setting::bootTime)) {}

std::string settingFor(const Source& source, const ClockSettings::ByFile& chosen) {
    const std::pair<std::string, std::string>* best = nullptr;
    for (const auto& entry : chosen) {
        if (source.isNamedBy(entry.first) && (best == nullptr || entry.first.size() > best->first.size())) {
            best = &entry;
        }
    }
    return best != nullptr ? best->second : "";
}

std::vector<LogClock> clocksOf(const Snapshot& snapshot, const ClockSettings& settings) {
    std::vector<LogClock> clocks;
    for (const auto& log : snapshot.records().logs) {
        const auto& source = snapshot.source(log.source);
        const auto boot = settingFor(source, settings.bootTimes);
        clocks.push_back(
            {Zone(source.options.zone), log.year,
             parseDuration(settingFor(source, settings.shifts)).value_or(std::chrono::seconds(0)),
             boot.empty() ? source.options.boot : parseTime(boot)});
    }
    return clocks;
}

std::vector<Remark> remarksOnClocks(const Snapshot& snapshot, const ClockSettings& settings,
                                    std::span<const ClockCounts> counts) {
    std::vector<Phrase> withoutZone;
    std::vector<Phrase> withoutYear;
    std::set<int> years;
    std::size_t repeated = 0;
    for (std::size_t at = 0; at < counts.size(); ++at) {
        const auto& log = snapshot.records().logs[at];
        const auto& source = snapshot.source(log.source);
        if (counts[at].withoutZone > 0 && source.options.zone.empty()) {
            withoutZone.emplace_back(std::string(source.name()));
        }
        if (counts[at].withoutYear > 0 && !source.options.year) {
            withoutYear.emplace_back(std::string(source.name()));
            years.insert(log.year);
        }
        repeated += counts[at].inRepeatedHour;
    }
    std::vector<Remark> remarks;
    if (!withoutZone.empty()) {
        remarks.push_back({Tone::notice, "UTC was assumed for " + listed(withoutZone, 2) + "."});
    }
    if (!withoutYear.empty()) {
        remarks.push_back(
            {Tone::notice, fmt::format("The year {} was inferred for ", fmt::join(years, " or ")) +
                               listed(withoutYear, 2) + "."});
    }
    if (repeated > 0) {
        remarks.push_back(
            {Tone::notice,
             fmt::format("The hour that daylight saving repeats holds {}, placed by their order in the file.",
                         counted(repeated, "line"))});
    }
    tellOfSettings(snapshot, settings, remarks);
    return remarks;
}

} // namespace faultline
