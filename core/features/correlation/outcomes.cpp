#include "core/features/correlation/outcomes.h"

#include <fmt/format.h>

namespace faultline::correlation {

std::string noJobs() {
    return fmt::format(
        "There are no jobs with nodes, so nothing can be said of shared jobs. Export them with: {}",
        sacctCommand);
}

std::vector<Outcome> outcomesOf(const Correlation& correlation, const Significance* significance) {
    const Significance unknown{.spatial = std::vector<std::optional<double>>(correlation.spatial.size())};
    const auto& judged = significance != nullptr ? *significance : unknown;
    std::vector<Outcome> outcomes = {
        {"temporal", "", correlation.temporal.observed, correlation.temporal.expected, judged.temporal}};
    for (std::size_t level = 0; level < correlation.spatial.size(); ++level) {
        outcomes.push_back({"spatial", correlation.snapshot().topology().levels()[level],
                            correlation.spatial[level].observed, correlation.spatial[level].expected,
                            judged.spatial[level]});
    }
    outcomes.push_back({"logical", "", correlation.logical, judged.logicalExpected, judged.logical});
    return outcomes;
}

Phrase nameOfSpot(const Snapshot& snapshot, const Hotspot& spot) {
    return spot.subject.kind == Ref::Kind::node ? Phrase(snapshot.host(idAt<NodeId>(spot.subject.id)))
                                                : snapshot.topology().label(idAt<GroupId>(spot.subject.id));
}

std::string tooFewRemark(const Correlation& correlation) {
    if (correlation.reliability->cannotTell()) {
        return "Cannot tell whether failures come together: these files would not show most of them. Add "
               "syslog "
               "with cron's lines, slurmctld.log, or the output of: sacctmgr -P show event";
    }
    return correlation.failureCount() >= leastToJudge
               ? ""
               : fmt::format(
                     "Too few failures to judge whether they come together: there {} {}, and it takes {}.",
                     correlation.failureCount() == 1 ? "is" : "are", correlation.failureCount(),
                     leastToJudge);
}

std::string coarseRemark(const Correlation& correlation) {
    if (!correlation.timesAreTooCoarse()) {
        return {};
    }
    const bool days = correlation.reliability->grain > std::chrono::hours(1);
    return fmt::format("The failures are dated only to the {}, so whether they come within {} of each other "
                       "cannot be judged. Pairs are those of one {}.",
                       days ? "day" : "hour", displayDuration(correlation.window), days ? "day" : "hour");
}

} // namespace faultline::correlation
