// The log of Slurm's controller: "[2026-03-01T04:05:06.789] message".
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/log_line.h"
#include "core/ingest/slurm/controller_log.h"
#include "core/ingest/slurm/words.h"

#include <algorithm>

namespace faultline::ingest {
namespace slurmctld_log {
namespace {

struct Entry {
    std::string_view time;
    std::string_view message;
};

std::optional<Entry> entryOf(std::string_view line) {
    const auto close = line.starts_with('[') ? line.find(']') : std::string_view::npos;
    if (close == std::string_view::npos) {
        return std::nullopt;
    }
    return Entry{line.substr(1, close - 1), trim(line.substr(close + 1))};
}

bool detect(const Sample& sample) {
    // slurmd and slurmdbd write their lines alike, but none of these.
    static constexpr std::array<std::string_view, 19> ownWords = {
        "slurmctld version",    "primary controller",     "] _slurm_rpc_",
        "sched: Allocate",      "sched: _slurm_rpc_",     "backfill: ",
        "job_complete: Job",    "] update_node: ",        "] drain_nodes: ",
        "error: Nodes ",        " now responding",        " returned to service",
        "Time limit exhausted", " unexpectedly rebooted", "not responding, setting DOWN",
        "] Killing JobId=",     "] requeue job JobId=",   "] Requeuing JobId=",
        "error: Setting node "};
    const auto first = firstOf(sample.lines(), 20);
    const auto stamped = std::ranges::count_if(first, [](const std::string& line) {
        const auto entry = entryOf(line);
        // dmesg -T also brackets its times, and starts them with the weekday.
        return entry && entry->time.size() > 8 && contains(entry->time, ":") &&
               words(entry->time).size() < 4 && slurm::mayBeTime(entry->time);
    });
    return stamped * 2 > std::ranges::count_if(first, [](const auto& line) { return !trim(line).empty(); }) &&
           std::ranges::any_of(ownWords, [&](auto own) { return contains(sample.text(), own); });
}

/// The fraction is parsed separately, since the rest then takes parseTime()'s fast path.
std::optional<Time> timeOf(std::string_view text, const TimeContext& clock) {
    constexpr std::size_t seconds = std::string_view("2026-03-01T04:05:06").size();
    const auto millis = text.size() == seconds + 4 && text[seconds] == '.'
                            ? parseInteger(text.substr(seconds + 1))
                            : std::nullopt;
    const auto time = slurm::readTime(millis ? text.substr(0, seconds) : text, clock);
    return time ? std::optional(*time + std::chrono::milliseconds(millis.value_or(0))) : std::nullopt;
}

void parse(Parse& file) {
    const auto clock = file.options().timeContext();
    slurm::ControllerLog log(file);
    while (const auto line = file.lines().next()) {
        const auto entry = entryOf(line->text);
        if (!entry || !slurm::ControllerLog::mayConcern(entry->message)) {
            continue;
        }
        file.skipOnError(line->number, [&] {
            if (const auto time = timeOf(entry->time, clock)) {
                log.read(*time, entry->message, line->number);
            }
        });
    }
}

} // namespace
} // namespace slurmctld_log

const Format slurmctldFormat{.name = "slurmctld",
                             .title = "the log of Slurm's controller",
                             .detect = slurmctld_log::detect,
                             .parse = slurmctld_log::parse,
                             .log = {fixedParser<readSlurmLine>, false}};

} // namespace faultline::ingest
