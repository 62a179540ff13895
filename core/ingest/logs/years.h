#pragma once

#include "core/cluster/log_clock.h"
#include "core/cluster/source.h"

#include <span>

// Which year a log is from, when its lines do not say.
namespace faultline::ingest {

/// A day and a time in some year, counted from the year of a file's first line.
struct YearlessTime {
    int years = 0;
    std::int64_t micros = 0;

    auto operator<=>(const YearlessTime&) const = default;
    Time from(int firstYear) const { return inYear(micros, firstYear + years); }
};

/// What a file's stamps say of its dates, gathered line by line.
struct Dates {
    void add(const LogColumns& columns);

    /// Of the lines with a year.
    std::optional<std::pair<Time, Time>> dated;
    /// Of those without.
    struct Yearless {
        std::int64_t first = 0;
        YearlessTime earliest;
        YearlessTime latest;
        /// The year that has a 29 February.
        std::optional<int> leapYears;
    };
    std::optional<Yearless> yearless;
    bool lacksZone = false;
    bool hasUptimes = false;
    /// As in a file of several boots.
    bool uptimeRestarts = false;
    /// Some lines lie months from those on both sides of them. They do not count as its earliest or latest.
    bool hasStrays = false;

private:
    void addYearless(std::int64_t micros);

    NewYears newYears_;
    std::optional<Yearless> beforeLeap_;
    std::int64_t lastUptime_ = 0;
};

struct UndatedLog {
    const Source* source = nullptr;
    Dates::Yearless span;
};

struct YearGuess {
    /// That of the file's first line.
    int year = 0;
    /// Empty if the user gave the year and nothing speaks against it.
    std::string note;
};

/// One for each log. Rotated files are dated as one log, and a log keeps a year that it has been given.
/// `dated` are the spans of whatever else the case holds.
std::vector<YearGuess> settleYears(std::span<const UndatedLog> logs,
                                   std::span<const std::pair<Time, Time>> dated, Time today);

} // namespace faultline::ingest
