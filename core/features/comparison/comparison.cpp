#include "core/features/comparison/comparison.h"

#include "core/features/outliers/feature.h"
#include "core/features/verdicts/describe.h"

#include <algorithm>
#include <set>

namespace faultline::comparison {
namespace {

using findings::Episode;
using verdicts::Verdicts;
using Change = Comparison::Change;

Term termOfChange(Change change) {
    static constexpr std::array<Term, 4> terms = {{{"still_bad", "Still bad", Tone::bad},
                                                   {"newly_bad", "Newly bad", Tone::warning},
                                                   {"not_retested", "Not retested", Tone::unknown},
                                                   {"repaired", "Repaired", Tone::good}}};
    return terms.at(indexOf(change));
}

bool isBad(const Verdict* verdict) {
    return verdict != nullptr && verdict->found <= NodeAction::retest;
}

const Verdict* counterpart(const Verdicts& side, const Host& host) {
    const auto node = side.snapshot().findNode(host.name);
    return node ? &side.of(*node) : nullptr;
}

bool asksForAction(const Verdict& verdict, const Episode& episode) {
    return verdict.isReason(episode) && episode.action <= NodeAction::retest;
}

/// The later side's ledger, with the earlier side's open faults in it. So it is one set of rules that closes
/// a fault, within a case and from case to case.
VerdictsPtr withFaultsCarriedOver(const Verdicts& earlier, const Verdicts& later) {
    const bool oneCase = &earlier.snapshot() == &later.snapshot();
    std::vector<findings::Observation> faults;
    for (const auto at : earlier.shown) {
        const auto& was = earlier.all[at];
        const auto* now = counterpart(later, earlier.hostOf(was));
        for (const auto& episode : now != nullptr ? was.history : std::span<const Episode>()) {
            if (asksForAction(was, episode)) {
                auto& carried = faults.emplace_back(episode.last());
                carried.subject.node = now->node;
                carried.when.beforeAll = !oneCase;
            }
        }
    }
    return verdicts::decide(later.request, std::move(faults));
}

bool hasCarriedFaultOpen(const Verdicts& carrying, NodeId node) {
    const auto& carried = carrying.carried;
    return std::ranges::any_of(carrying.of(node).history, [&](const Episode& episode) {
        return episode.isOpen() &&
               std::ranges::any_of(episode.sightings, [&](const findings::Observation* each) {
                   return !std::less()(each, carried.data()) &&
                          std::less()(each, carried.data() + carried.size());
               });
    });
}

/// Undated results lie on both sides of a split.
bool failedSince(const Verdict& verdict, std::optional<Time> split) {
    return std::ranges::any_of(verdict.history, [&](const Episode& episode) {
        const auto& when = episode.last().when;
        return asksForAction(verdict, episode) && (!when.time || when.end() >= split);
    });
}

/// The node's figure in the test that the row is about, unless it is from before `since`.
Value figureOf(const Comparison::Row& row, const outliers::Result& grades, const Verdict* verdict,
               std::optional<Time> since) {
    for (const auto* reason : verdict != nullptr ? (isBad(row.before) ? row.before : row.after)->reasons()
                                                 : std::vector<const Episode*>()) {
        const auto test = grades.find(reason->last().account().test);
        if (const auto at = test && !test->fleet->isOutcome() ? test->placeOf(verdict->node) : std::nullopt) {
            const auto& subject = test->fleet->subjects[*at];
            return !subject.time || subject.time >= since ? Value(subject.value) : Value();
        }
    }
    return {};
}

} // namespace

std::vector<Time> roundsOf(const Snapshot& snapshot) {
    std::set<std::optional<Time>> times;
    for (const auto& series : snapshot.records().measurements) {
        std::ranges::for_each(series.readings, [&](const Reading& reading) { times.insert(reading.time); });
    }
    std::ranges::for_each(snapshot.records().ncclRuns, [&](const NcclRun& run) { times.insert(run.time); });
    std::ranges::for_each(snapshot.records().checks, [&](const CheckResult& result) {
        // The health script runs before every job, which makes no round.
        times.insert(result.action.empty() && result.tool != "nhc" ? result.time : std::nullopt);
    });
    std::vector<Time> starts;
    std::optional<Time> last;
    for (const auto& time : times) {
        if (time && (!last || *time - *last > gapBetweenRounds)) {
            starts.push_back(*time);
        }
        last = time;
    }
    return starts;
}

Comparison compare(VerdictsPtr before, VerdictsPtr after, std::optional<Time> split) {
    Comparison comparison{std::move(before), std::move(after), split};
    const auto& earlier = *comparison.before;
    const auto& later = *comparison.after;
    comparison.gradesBefore = outliers::gradesFor(earlier.request);
    comparison.gradesAfter = outliers::gradesFor(later.request);
    const auto carrying = withFaultsCarriedOver(earlier, later);
    for (const auto at : earlier.shown) {
        if (const auto& was = earlier.all[at]; isBad(&was)) {
            const auto* now = counterpart(later, earlier.hostOf(was));
            const auto otherwise = now != nullptr && !isBad(now) && !hasCarriedFaultOpen(*carrying, now->node)
                                       ? Change::repaired
                                       : Change::notRetested;
            comparison.rows.push_back(
                {isBad(now) && failedSince(*now, split) ? Change::stillBad : otherwise, &was, now});
        }
    }
    for (const auto at : later.shown) {
        const auto& now = later.all[at];
        if (const auto* was = isBad(&now) ? counterpart(earlier, later.hostOf(now)) : nullptr;
            isBad(&now) && !isBad(was)) {
            comparison.rows.push_back({Change::newlyBad, was, &now});
        }
    }
    std::ranges::stable_sort(comparison.rows, {}, &Comparison::Row::change);
    return comparison;
}

Table changeTable(const ComparisonPtr& comparison, const VerdictsPtr& shown) {
    using R = const Comparison::Row&;
    const auto* before = comparison->before.get();
    const auto* after = comparison->after.get();
    const auto of = [comparison](const auto& cell) {
        return [comparison, cell](std::size_t row) -> Value { return cell(comparison->rows[row]); };
    };
    const auto hostOf = [before, after](R r) {
        return r.after != nullptr ? after->hostOf(*r.after) : before->hostOf(*r.before);
    };
    const auto actionOf = [](const Verdict* verdict) {
        return verdict != nullptr ? Value(termOf(verdict->found)) : Value();
    };
    return {"Nodes that were bad on either side",
            comparison->rows.size(),
            {{"node", "Node", of(hostOf)},
             {"change", "Change", of([](R r) { return termOfChange(r.change); })},
             {"before", "Before", of([actionOf](R r) { return actionOf(r.before); })},
             {"after", "After", of([actionOf](R r) { return actionOf(r.after); })},
             {"value_before", "Read",
              of([grades = comparison->gradesBefore](R r) { return figureOf(r, *grades, r.before, {}); }), 1},
             {"value_after", "Reads", of([grades = comparison->gradesAfter, split = comparison->split](R r) {
                  return figureOf(r, *grades, r.after, split);
              }),
              1},
             {"summary",
              "Why it is or was bad",
              of([before, after](R r) {
                  return isBad(r.after) ? summaryOf(*after, *r.after) : summaryOf(*before, *r.before);
              }),
              0,
              Audience::everyone,
              {},
              Column::Look::stretched}},
            [comparison, shown, hostOf](std::size_t row) {
                const auto node =
                    shown ? shown->snapshot().findNode(hostOf(comparison->rows[row]).name) : std::nullopt;
                return node ? Ref(*node) : Ref();
            }};
}

Tally tallyOf(const Comparison& comparison) {
    Tally tally;
    for (const auto change : {Change::repaired, Change::stillBad, Change::newlyBad, Change::notRetested}) {
        tally.counts.push_back(
            {std::string(termOfChange(change).label),
             std::to_string(std::ranges::count(comparison.rows, change, &Comparison::Row::change)),
             termOfChange(change).tone});
    }
    return tally;
}

Section describe(const ComparisonPtr& comparison, std::string title) {
    return {std::move(title), {tallyOf(*comparison), changeTable(comparison)}};
}

} // namespace faultline::comparison
