#include "core/features/bisect/runs.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::bisect {
namespace {

using nccl::JudgedRun;
using nccl::Judgement;
using NamedRuns = std::vector<std::pair<const JudgedRun*, Hosts>>;

NamedRuns runsWithin(const Bisection& bisection, const Judgement& judgement) {
    const auto& snapshot = *judgement.snapshot;
    const auto ourName = bisection.spellingsOf(snapshot.records().hosts);
    NamedRuns found;
    for (const auto& run : judgement.runs) {
        if (run.nodes.size() >= 2 && !snapshot.run(run.id).devices.empty() &&
            std::ranges::all_of(run.nodes, [&](NodeId n) { return !ourName[indexOf(n)].empty(); })) {
            auto hosts = mapped(run.nodes, [&](NodeId node) { return ourName[indexOf(node)]; });
            std::ranges::sort(hosts, naturalLess);
            found.emplace_back(&run, std::move(hosts));
        }
    }
    return found;
}

/// The range of speeds among runs of any number of nodes. Without a baseline, tests are judged by it.
class SpeedRanges {
public:
    SpeedRanges(const NamedRuns& runs, const Judgement& judgement) : judgement_(&judgement) {
        for (const auto& [run, hosts] : runs) {
            if (const auto speed = run->busbw) {
                auto& [slowest, fastest] = ranges_.try_emplace(kindOf(*run), *speed, *speed).first->second;
                slowest = std::min(slowest, *speed);
                fastest = std::max(fastest, *speed);
            }
        }
    }

    /// Absent if no run is clearly slower than the fastest, since they could all be fast or all be slow.
    std::optional<bool> passed(const JudgedRun& run, double slowPercent) const {
        const auto& cohort = judgement_->cohorts[run.cohort];
        if (!run.busbw || run.status == nccl::Status::wrong || cohort.byBaseline) {
            return run.status == nccl::Status::ok;
        }
        // Most of a bisection's tests may fail, so even their upper quartile may be too slow a reference.
        const auto [slowest, fastest] = ranges_.at(kindOf(run));
        const double line = std::max(fastest, cohort.reference.value_or(0)) * (1 - (slowPercent / 100));
        return slowest < line ? std::optional(*run.busbw >= line) : std::nullopt;
    }

private:
    using Kind = std::tuple<std::uint64_t, std::size_t, nccl::RunClass::Reach>;

    Kind kindOf(const JudgedRun& run) const {
        const auto& runClass = judgement_->classOf(run);
        return {runClass.bytes, runClass.gpusPerNode, runClass.reach};
    }

    const Judgement* judgement_;
    std::map<Kind, std::pair<double, double>> ranges_;
};

void adoptKindOfRun(Bisection& bisection, const Judgement& judgement) {
    const auto runs = bisection.collective.empty() ? runsWithin(bisection, judgement) : NamedRuns();
    const auto weight = [&](const auto& entry) {
        return std::tuple(entry.first->fails(), entry.second.size(),
                          judgement.classOf(*entry.first).gpusPerNode);
    };
    if (!runs.empty()) {
        const auto& runClass = judgement.classOf(*std::ranges::max_element(runs, {}, weight)->first);
        bisection.collective = runClass.collective;
        bisection.gpusPerNode = runClass.gpusPerNode;
    }
}

} // namespace

std::vector<MatchedRun> matchRuns(const Bisection& bisection, const Judgement& judgement,
                                  double slowPercent) {
    auto runs = runsWithin(bisection, judgement);
    std::erase_if(runs, [&](const auto& entry) {
        return !bisection.collective.empty() &&
               judgement.classOf(*entry.first).collective != bisection.collective;
    });
    const SpeedRanges speeds(runs, judgement);
    std::vector<MatchedRun> matched;
    std::map<std::string, std::size_t> places;
    for (const auto& [run, hosts] : runs) {
        const auto passed = speeds.passed(*run, slowPercent);
        if (passed == true && judgement.classOf(*run).gpusPerNode < bisection.gpusPerNode) {
            continue;
        }
        const auto& source = judgement.snapshot->source(run->evidence.source);
        auto key = fmt::format("{} {}{}", source.hash, compressHostlist(hosts),
                               source.date ? " " + formatTime(*source.date) : "");
        // Within one file, a retry replaces the run before it.
        const auto [place, added] = places.try_emplace(key, matched.size());
        matched.resize(matched.size() + (added ? 1 : 0));
        matched[place->second] = {std::move(key), hosts, run->id, passed, run->status == nccl::Status::wrong};
    }
    return matched;
}

void begin(Bisection& bisection, const Judgement& judgement, double slowPercent) {
    adoptKindOfRun(bisection, judgement);
    auto runs = matchRuns(bisection, judgement, slowPercent);
    const auto timeOf = [&](const MatchedRun& run) { return judgement.snapshot->run(run.id).time; };
    // Of runs with no known order, failures come last, so that a pass cannot end the search at once.
    std::ranges::stable_sort(
        runs, {}, [&](const MatchedRun& run) { return std::pair(timeOf(run), run.passed != true); });
    const auto lastFailure =
        std::find_if(runs.rbegin(), runs.rend(), [](const MatchedRun& run) { return run.passed == false; });
    for (const auto& run : runs) {
        const bool stale = lastFailure != runs.rend() && timeOf(run) && timeOf(*lastFailure) &&
                           *timeOf(run) < *timeOf(*lastFailure) - std::chrono::days(1);
        if (stale) {
            bisection.dismissed.insert(run.key);
        } else if (run.passed) {
            bisection.add(run.outcome(), 0);
        } else {
            bisection.earlier.insert(run.key);
        }
    }
    bisection.advance();
}

void catchUp(Bisection& bisection, const Judgement& judgement, double slowPercent) {
    adoptKindOfRun(bisection, judgement);
    std::map<std::string, std::size_t> taken;
    for (std::size_t at = 0; at < bisection.outcomes.size(); ++at) {
        taken[bisection.outcomes[at].run] = at;
    }
    std::vector<Outcome> fromBefore;
    std::vector<MatchedRun> fresh;
    for (auto& run : matchRuns(bisection, judgement, slowPercent)) {
        if (!run.passed || bisection.dismissed.contains(run.key)) {
            continue;
        }
        if (const auto known = taken.find(run.key); known != taken.end()) {
            bisection.outcomes[known->second].passed = *run.passed;
        } else if (bisection.earlier.erase(run.key) > 0) {
            fromBefore.push_back(run.outcome());
        } else {
            fresh.push_back(std::move(run));
        }
    }
    bisection.outcomes.insert(bisection.outcomes.begin(), fromBefore.begin(), fromBefore.end());
    // The files of several rounds may be imported at once, so each round takes its open tests first.
    bisection.advance();
    while (!fresh.empty()) {
        const auto open = bisection.openTests();
        auto next = std::ranges::find_if(
            fresh, [&](const MatchedRun& run) { return std::ranges::count(open, run.hosts) > 0; });
        next = next == fresh.end() ? fresh.begin() : next;
        bisection.add(next->outcome(), bisection.lastStep() + 1);
        fresh.erase(next);
        bisection.advance();
    }
}

} // namespace faultline::bisect
