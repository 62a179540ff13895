#include "core/features/blackholes/holes.h"

#include "core/base/ranges.h"
#include "core/features/blackholes/scan.h"
#include "core/features/blackholes/settings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <ranges>

namespace faultline::blackholes {
namespace {

using namespace std::chrono_literals;

/// Repeatedly takes the node with the worst stretch and attributes those deaths to it. So a job on many nodes
/// counts against only one, and the neighbours of a black hole are not blamed.
class HoleFinder {
public:
    HoleFinder(Holes& holes, const health::Signs& signs, double level)
        : holes_(&holes), attempts_(holes.attempts.get()), signs_(&signs), scanner_(*attempts_),
          // A stretch may start at any job on any node. Each exceeds a score s with probability <= e^-s.
          logTests_(std::log(
              static_cast<double>(std::max<std::size_t>(attempts_->allocations, 1) * hypothesisCount))),
          threshold_(logTests_ - std::log(level)) {}

    void findAll() {
        std::priority_queue<std::pair<double, NodeId>> queue;
        for (std::size_t node = 0; node < holes_->records.size(); ++node) {
            queue.emplace(scanner_.bound(idAt<NodeId>(node)), idAt<NodeId>(node));
        }
        while (!queue.empty() && queue.top().first >= threshold_) {
            const auto node = queue.top().second;
            queue.pop();
            const auto stretch = scanner_.worst(node);
            if (stretch.score >= threshold_ && (queue.empty() || stretch.score >= queue.top().first)) {
                judge(stretch);
            }
            queue.emplace(stretch.score, node);
        }
    }

private:
    Period periodOf(const Stretch& stretch) const {
        Period period = attempts_->all[stretch.deaths.front()].period;
        std::ranges::for_each(stretch.deaths, [&](AttemptAt at) {
            period.end = std::max(period.end, attempts_->all[at].period.end);
        });
        return period;
    }

    /// The period in which to look for an illness. It starts with the last job that survived.
    Period illPeriodOf(const Stretch& stretch) const {
        auto period = periodOf(stretch);
        const auto& own = attempts_->on(stretch.node);
        const auto firstDeath = own.partitionPoint([&](AttemptAt at) { return at < stretch.deaths.front(); });
        const auto earlier = std::ranges::subrange(own.begin(), firstDeath) | std::views::reverse;
        const auto before =
            std::ranges::find_if(earlier, [&](AttemptAt at) { return !attempts_->all[at].died(); });
        period.start = std::max(period.start - 24h,
                                before == earlier.end() ? Time::min() : attempts_->all[*before].period.start);
        return {period.start - 1min, period.end + 5min};
    }

    /// Whether the stretch without its worst user's jobs scores under a third of the threshold.
    bool restsOnOneUser(const Stretch& stretch) const {
        const auto [score, user] = stretch.scoreOfUser[0];
        return !attempts_->users[user].empty() && stretch.score - score < threshold_ / 3;
    }

    /// For jobs that name no user. An illness at the time still blames the node, unless jobs ran through.
    bool mayRestOnOneUser(const Stretch& stretch) const {
        return stretch.cautiousScore < threshold_ &&
               (stretch.ranThrough > 0 ||
                diagnose(*signs_, stretch.node, illPeriodOf(stretch)).illness == nullptr);
    }

    /// The stretch itself, and those of the nodes that would explain its deaths nearly as well.
    std::vector<Stretch> alternativesTo(const Stretch& stretch) {
        constexpr double nearly = 2;
        std::map<NodeId, std::size_t> shared;
        for (const auto at : stretch.deaths) {
            std::ranges::for_each(attempts_->all[at].job->nodes, [&](NodeId node) { ++shared[node]; });
        }
        std::vector<Stretch> alternatives;
        for (const auto& [node, deaths] : shared) {
            if (deaths * 5 >= stretch.deaths.size() * 4) {
                if (auto alternative =
                        node == stretch.node ? stretch : scanner_.worst(node, periodOf(stretch));
                    alternative.score >= stretch.score - nearly && !alternative.deaths.empty()) {
                    alternatives.push_back(std::move(alternative));
                }
            }
        }
        return alternatives;
    }

    void addDoubt(Doubt doubt) {
        std::ranges::for_each(doubt.lost, [&](AttemptAt at) { scanner_.explain(at); });
        holes_->doubts.push_back(std::move(doubt));
    }

    void judge(const Stretch& stretch) {
        if (restsOnOneUser(stretch)) {
            const auto user = stretch.scoreOfUser[0].second;
            auto lost =
                filtered(stretch.deaths, [&](AttemptAt at) { return attempts_->all[at].user == user; });
            addDoubt({Doubt::Kind::oneUser, {stretch.node}, periodOf(stretch), std::move(lost), user});
            return;
        }
        if (mayRestOnOneUser(stretch)) {
            auto lost =
                filtered(stretch.deaths, [&](AttemptAt at) { return !attempts_->all[at].namesUser(); });
            addDoubt({.kind = Doubt::Kind::maybeOneUser,
                      .nodes = {stretch.node},
                      .period = periodOf(stretch),
                      .lost = std::move(lost),
                      .ranThrough = stretch.ranThrough});
            return;
        }
        const auto alternatives = alternativesTo(stretch);
        std::vector<std::pair<const Stretch*, Diagnosis>> blamed;
        std::vector<NodeId> nodes;
        for (const auto& alternative : alternatives) {
            nodes.push_back(alternative.node);
            if (auto diagnosis = diagnose(*signs_, alternative.node, illPeriodOf(alternative));
                diagnosis.illness != nullptr || alternatives.size() == 1) {
                blamed.emplace_back(&alternative, std::move(diagnosis));
            }
        }
        if (blamed.size() == 1) {
            addHole(*blamed[0].first, std::move(blamed[0].second));
        } else {
            addDoubt({Doubt::Kind::tied, std::move(nodes), periodOf(stretch), stretch.deaths});
        }
    }

    void addHole(const Stretch& stretch, Diagnosis diagnosis) {
        const auto found = std::ranges::find(holes_->all, stretch.node, &Hole::node);
        auto& hole = found != holes_->all.end() ? *found : holes_->all.emplace_back(Hole{stretch.node});
        hole.stretches.push_back(periodOf(stretch));
        hole.survivors += stretch.survivors;
        hole.expected += stretch.expected;
        const double score = stretch.cautiousScore >= threshold_ ? stretch.cautiousScore : stretch.score;
        hole.p = std::min(hole.p, std::exp(logTests_ - score));
        hole.nodeHours += secondsOf(hole.stretches.back().length()) / 3600;
        if (hole.diagnosis.illness == nullptr && !diagnosis.evidence.empty()) {
            hole.diagnosis = std::move(diagnosis);
        }
        for (const auto at : stretch.deaths) {
            const auto& attempt = attempts_->all[at];
            scanner_.explain(at);
            holes_->culprits[at] = stretch.node;
            hole.lost.push_back(at);
            hole.nodeHours += secondsOf(attempt.period.length()) / 3600 *
                              static_cast<double>(attempt.job->nodes.size() - 1);
        }
    }

    Holes* holes_;
    const Attempts* attempts_;
    const health::Signs* signs_;
    Scanner scanner_;
    double logTests_;
    double threshold_;
};

std::vector<NodeRecord> recordsOf(const Attempts& attempts) {
    std::vector<NodeRecord> records(attempts.snapshot->nodeCount());
    DeathModel model(attempts);
    for (std::size_t node = 0; node < records.size(); ++node) {
        model.selectNode(idAt<NodeId>(node));
        for (const auto at : attempts.on(idAt<NodeId>(node))) {
            ++records[node].jobs;
            records[node].died += attempts.all[at].died() ? 1 : 0;
            records[node].expected += model.usualChance(attempts.all[at], Attempt::End::diedLate);
        }
    }
    return records;
}

void conclude(Hole& hole, const Attempts& attempts) {
    std::ranges::sort(hole.lost);
    std::ranges::sort(hole.stretches, {}, &Period::start);
    auto users = mappedIfPresent(hole.lost, [&](AttemptAt at) {
        return attempts.all[at].namesUser() ? std::optional(attempts.all[at].user) : std::nullopt;
    });
    sortUnique(users);
    hole.users = users.size();
    hole.ongoing = std::ranges::none_of(attempts.on(hole.node), [&](AttemptAt at) {
        return at > hole.lost.back() && !attempts.all[at].died();
    });
}

} // namespace

const Hole* Holes::on(NodeId node) const {
    const auto found = std::ranges::find(all, node, &Hole::node);
    return found == all.end() ? nullptr : &*found;
}

std::vector<const Hole*> Holes::within(const Scope& scope) const {
    const ScopeFilter filter(scope, snapshot());
    std::vector<const Hole*> shown;
    for (const auto& hole : all) {
        if (filter.has(hole.node) && std::ranges::any_of(hole.stretches, [&](const Period& period) {
                return period.end >= scope.since.value_or(Time::min()) &&
                       period.start <= scope.until.value_or(Time::max());
            })) {
            shown.push_back(&hole);
        }
    }
    return shown;
}

Holes detect(AttemptsPtr attempts, const health::Signs& signs, const Settings& settings) {
    Holes holes{std::move(attempts)};
    holes.records = recordsOf(*holes.attempts);
    holes.culprits.assign(holes.attempts->all.size(), noNode);
    HoleFinder(holes, signs, settings.number(setting::blackHoleLevel)).findAll();
    std::ranges::for_each(holes.all, [&](Hole& hole) { conclude(hole, *holes.attempts); });
    std::ranges::stable_sort(holes.all, std::greater(), [](const Hole& hole) { return hole.lost.size(); });
    return holes;
}

} // namespace faultline::blackholes
