#pragma once

#include "core/features/failures/marked.h"
#include "core/features/logs/selection.h"
#include "core/features/verdicts/verdicts.h"

// What the window's one axis of time spans, the strip above the pages, and the flags on the axis.
namespace faultline {

/// The dated records of a case other than its logs and outages.
struct DatedRecords {
    /// Sorted times. Each stands for `weight` records, as when many sensors are polled together.
    struct Times {
        std::shared_ptr<const std::vector<Time>> times;
        std::uint32_t weight = 1;
        /// For sensors: each counts once in every bin that lies within this long after a reading.
        std::optional<Duration> holds = {};
    };

    /// One for each kind of record.
    std::vector<Period> spans;
    /// The rest is of one kind: the jobs, or else the sensors, or else the results of tests and checks.
    std::string_view title;
    std::string_view noun;
    std::vector<Times> all;
    std::vector<Times> failed;
};
using DatedRecordsPtr = std::shared_ptr<const DatedRecords>;

/// It reads the sensors only if the verdicts have.
DatedRecordsPtr datedRecordsOf(const verdicts::Verdicts& verdicts);

/// Each of its pointers may be null.
struct CaseTime {
    logs::SelectionPtr lines;
    failures::OutagesPtr outages;
    DatedRecordsPtr records;
    Scope scope;

    /// Absent if the case has fewer than two moments. Offsets from an unknown day count only if nothing has a
    /// date.
    std::optional<Period> span() const;
    /// The lines or, with none, the other records; and the failures. The selected time is marked. The case
    /// must have a span.
    Figure overview() const;
};

struct CaseFlags {
    /// What a click on a flag puts in focus: outages, or else a node.
    struct Target {
        std::string node;
        std::vector<failures::OutageName> outages = {};
    };
    std::vector<AxisFlag> flags;
    /// One for each flag.
    std::vector<Target> targets;
};

/// The notes on a time, the incidents, and the faults that ask for an action.
CaseFlags flagsOf(const verdicts::VerdictsPtr& verdicts);

} // namespace faultline
