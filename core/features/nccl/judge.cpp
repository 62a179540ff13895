#include "core/features/nccl/judge.h"

#include "core/base/number.h"
#include "core/cluster/case_settings.h"
#include "core/features/nccl/settings.h"
#include "core/stats/summary.h"

#include <algorithm>
#include <map>

namespace faultline::nccl {
namespace {

JudgedRun measured(const NcclRun& run, RunId id) {
    const auto* row = run.finished ? run.judgedRow() : nullptr;
    JudgedRun judged{.id = id,
                     .nodes = run.nodes(),
                     .evidence = {run.evidence.source, row != nullptr ? row->line : run.lastLine}};
    if (row != nullptr) {
        judged.busbw = row->busbw();
    } else {
        judged.status = Status::incomplete;
        judged.evidence.line = run.failures.empty() ? run.lastLine : run.failures.front().line;
    }
    // For a run that died before it listed its ranks, the nodes are those that reported errors.
    for (const auto& failure :
         run.devices.empty() ? std::span(run.failures) : std::span<const NcclRun::Failure>()) {
        if (std::ranges::count(judged.nodes, failure.node) == 0) {
            judged.nodes.insert(std::ranges::lower_bound(judged.nodes, failure.node), failure.node);
        }
    }
    if (run.wrong().value_or(0) > 0) {
        const auto bad =
            std::ranges::find_if(run.rows, [](const auto& each) { return each.wrong.value_or(0) > 0; });
        judged.status = Status::wrong;
        judged.evidence.line = bad != run.rows.end() ? bad->line : run.lastLine;
    }
    judged.counts = !judged.nodes.empty() && run.ranks != 1;
    return judged;
}

void setLines(Cohort& cohort, std::span<const double> speeds, std::size_t mostNodes, const Settings& settings,
              const std::optional<catalog::Baseline>& baseline) {
    const double slowShare = 1 - (settings.number(setting::slowPercent) / 100);
    const auto test = testIdOf(cohort.runClass);
    const auto* stated = baseline ? limitsFor(cohort.runClass, mostNodes, *baseline) : nullptr;
    auto limits = stated != nullptr ? *stated : catalog::Limits();
    if (const auto expected = settings.find(setting::expected, test)) {
        limits = {expected};
    }
    if (const auto moved = settings.find(setting::warnLine, test)) {
        limits.warn = moved;
    }
    cohort.byBaseline = limits != catalog::Limits();
    cohort.reference = limits.expected;
    // The upper quartile, since on real clusters half the runs may be slow, and the median with them.
    if (!cohort.reference && (speeds.size() > 1 || (cohort.byBaseline && !speeds.empty()))) {
        cohort.reference = stats::quantile({speeds.begin(), speeds.end()}, 0.75);
    }
    cohort.slowLine = limits.warn ? limits.warn : limits.ghr;
    if (!limits.warn && cohort.reference && (limits.expected || !limits.ghr)) {
        cohort.slowLine = *cohort.reference * slowShare;
    }
}

} // namespace

std::string displayBusbw(double busbw) {
    return formatNumber(busbw, decimalsFor(busbw, 3)) + " GB/s";
}

Term termOf(Status status) {
    static constexpr std::array<Term, 4> terms = {{{"wrong", "wrong values", Tone::bad},
                                                   {"slow", "slow", Tone::bad},
                                                   {"incomplete", "incomplete", Tone::warning},
                                                   {"ok", "ok", Tone::good}}};
    return terms.at(indexOf(status));
}

const JudgedRun* Judgement::find(RunId id) const {
    const auto found = std::ranges::lower_bound(runs, id, {}, &JudgedRun::id);
    return found != runs.end() && found->id == id ? &*found : nullptr;
}

std::optional<double> Judgement::shareOf(const JudgedRun& run) const {
    const auto reference = cohorts[run.cohort].reference;
    return run.busbw && reference > 0.0 ? std::optional(*run.busbw / *reference) : std::nullopt;
}

Judgement judge(std::shared_ptr<const Snapshot> snapshot, const Scope& scope, const Settings& settings) {
    Judgement judgement{std::move(snapshot)};
    const ScopeFilter filter(scope, *judgement.snapshot);
    const auto& all = judgement.snapshot->records().ncclRuns;
    const auto baseline = catalog::baselineOf(settings);
    // The baseline's entry is part of the key: with no topology, a run's size decides which applies.
    std::map<std::tuple<RunClass, bool, const catalog::Limits*>, std::vector<std::size_t>> alike;
    for (std::size_t id = 0; id < all.size(); ++id) {
        if (filter.has(all[id].time)) {
            const auto& run = judgement.runs.emplace_back(measured(all[id], idAt<RunId>(id)));
            const auto runClass = nccl::classOf(all[id], *judgement.snapshot);
            alike[{runClass, all[id].ranks == 1,
                   baseline ? limitsFor(runClass, run.nodes.size(), *baseline) : nullptr}]
                .push_back(judgement.runs.size() - 1);
        }
    }
    for (const auto& [key, members] : alike) {
        auto& cohort = judgement.cohorts.emplace_back(Cohort{std::get<RunClass>(key)});
        std::vector<double> speeds;
        for (const auto at : members) {
            cohort.runs.push_back(judgement.runs[at].id);
            if (const auto speed = judgement.runs[at].busbw) {
                speeds.push_back(*speed);
            }
        }
        if (!std::get<bool>(key)) {
            setLines(cohort, speeds, judgement.runs[members[0]].nodes.size(), settings, baseline);
        }
        for (const auto at : members) {
            auto& run = judgement.runs[at];
            run.cohort = judgement.cohorts.size() - 1;
            if (run.status == Status::ok) {
                run.status = cohort.slowLine && run.busbw < cohort.slowLine ? Status::slow : Status::ok;
                run.counts = run.counts && cohort.slowLine;
            }
        }
    }
    return judgement;
}

} // namespace faultline::nccl
