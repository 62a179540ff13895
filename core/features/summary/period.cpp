#include "core/features/summary/period.h"

#include "core/features/failures/feature.h"
#include "core/features/telemetry/feature.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::summary {

std::optional<Period> periodCovered(const Request& request) {
    // The outages' span leaves out the stray dates that logs and jobs have, such as those of a clock unset.
    auto span = failures::outagesFor(request)->span;
    const auto add = [&](std::optional<Time> time) {
        if (time) {
            widen(span, {*time, *time});
        }
    };
    const auto& records = request.snapshot->records();
    if (!span) {
        span = logFor(request)->period();
        for (const auto& job : records.jobs) {
            add(job.start);
            add(job.end);
        }
        std::ranges::for_each(records.downtimes, add, &Downtime::start);
    }
    for (const auto& series : records.measurements) {
        std::ranges::for_each(series.readings, add, &Reading::time);
    }
    std::ranges::for_each(records.ncclRuns, add, &NcclRun::time);
    std::ranges::for_each(records.checks, add, &CheckResult::time);
    if (!records.telemetry.empty()) {
        for (const auto frame = telemetry::frameFor(request); const auto& signal : frame->metrics) {
            if (signal.gauge != nullptr) {
                widen(span, signal.covered);
            }
        }
    }
    if (!span) {
        return std::nullopt;
    }
    span = {std::max(span->start, request.scope.since.value_or(Time::min())),
            std::min(span->end, request.scope.until.value_or(Time::max()))};
    return span->start <= span->end ? span : std::nullopt;
}

std::string describe(const std::optional<Period>& period) {
    if (!period) {
        return "not known, since no evidence here has a date";
    }
    return period->length() < std::chrono::seconds(1)
               ? displayTime(period->start)
               : fmt::format("{} to {} ({})", displayTime(period->start), displayTime(period->end),
                             displayDuration(period->length()));
}

} // namespace faultline::summary
