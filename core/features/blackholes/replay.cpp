#include "core/features/blackholes/replay.h"

#include "core/base/ranges.h"
#include "core/features/blackholes/settings.h"

#include <algorithm>

namespace faultline::blackholes {
namespace {

/// One node's current streak of quick failures.
class FailureStreak {
public:
    /// Takes the node's next attempt, and returns whether the rule fires.
    bool see(const Attempt& attempt, const Rule& rule, bool knowsUsers) {
        if (attempt.end != Attempt::End::diedQuickly) {
            failures_.clear();
            return false;
        }
        std::erase_if(failures_, [&](const Failure& failure) {
            return attempt.period.end - failure.last > rule.window;
        });
        // Repeated failures of one user share an entry, so that a huge failing job array stays cheap.
        if (failures_.empty() || failures_.back().user != attempt.user || failures_.size() < rule.failures) {
            failures_.push_back({attempt.period.end, attempt.user});
        }
        failures_.back().last = attempt.period.end;
        if (failures_.size() < rule.failures) {
            return false;
        }
        auto users = mapped(failures_, &Failure::user);
        sortUnique(users);
        return !knowsUsers || users.size() >= rule.users;
    }

    void forget() { failures_.clear(); }

private:
    struct Failure {
        Time last;
        std::uint32_t user = 0;
    };
    std::vector<Failure> failures_;
};

void account(RuleResult& replayed, const Holes& holes, Time recordsEnd) {
    for (auto& drain : replayed.drains) {
        drain.period.end = std::min(drain.period.end, std::max(recordsEnd, drain.period.start));
        auto healthy = drain.period.length();
        if (const auto* hole = holes.on(drain.node)) {
            for (auto stretch : hole->stretches) {
                stretch.end = hole->ongoing && stretch.end == hole->period().end ? recordsEnd : stretch.end;
                drain.deserved = drain.deserved || stretch.has(drain.period.start) ||
                                 stretch.overlap(drain.period) > Duration();
                healthy -= stretch.overlap(drain.period);
            }
        }
        drain.healthyHours = std::max(secondsOf(healthy), 0.0) / 3600;
        replayed.healthyHours += drain.healthyHours;
        replayed.saved += drain.saved;
    }
}

} // namespace

Rule::Rule(const Settings& settings)
    : failures(static_cast<std::size_t>(settings.number(setting::replayFailures))),
      users(static_cast<std::size_t>(settings.number(setting::replayUsers))),
      window(durationOfSeconds(settings.number(setting::replayWindow) * 60)),
      drainedFor(durationOfSeconds(settings.number(setting::replayRepair) * 3600)) {}

RuleResult replay(const Holes& holes, const Scope& scope, const Rule& rule) {
    const auto& attempts = *holes.attempts;
    const ScopeFilter filter(scope, holes.snapshot());
    RuleResult replayed{rule};
    std::vector<FailureStreak> streaks(holes.records.size());
    // For each node, 1 + the index of its last drain, or 0 if it has none.
    std::vector<std::size_t> lastDrain(streaks.size());
    Time recordsEnd = Time::min();
    for (AttemptAt at = 0; at < attempts.all.size(); ++at) {
        const auto& attempt = attempts.all[at];
        if (!filter.has(attempt.period.start)) {
            continue;
        }
        recordsEnd = std::max(recordsEnd, attempt.period.end);
        const auto drainMet = [&](NodeId node) {
            auto* drain =
                lastDrain[indexOf(node)] == 0 ? nullptr : &replayed.drains[lastDrain[indexOf(node)] - 1];
            return drain != nullptr && drain->period.has(attempt.period.start) ? drain : nullptr;
        };
        const auto culprit = holes.culprits[at];
        if (culprit != noNode && filter.has(culprit)) {
            ++replayed.lost;
            if (auto* drain = drainMet(culprit)) {
                ++drain->saved;
            }
        }
        // A killed job is avoided only by draining the black hole itself, not another of the job's nodes.
        const auto& nodes = attempt.job->nodes;
        if (culprit != noNode ? drainMet(culprit) != nullptr : std::ranges::any_of(nodes, drainMet)) {
            continue;
        }
        for (const auto node : nodes) {
            const bool isOut =
                lastDrain[indexOf(node)] > 0 &&
                replayed.drains[lastDrain[indexOf(node)] - 1].period.end >= attempt.period.start;
            if (filter.has(node) && !isOut &&
                streaks[indexOf(node)].see(attempt, rule, attempts.knowsUsers)) {
                streaks[indexOf(node)].forget();
                replayed.drains.push_back({node, {attempt.period.end, attempt.period.end + rule.drainedFor}});
                lastDrain[indexOf(node)] = replayed.drains.size();
            }
        }
    }
    account(replayed, holes, recordsEnd);
    return replayed;
}

} // namespace faultline::blackholes
