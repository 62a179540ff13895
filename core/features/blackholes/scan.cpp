#include "core/features/blackholes/scan.h"

#include "core/base/ranges.h"
#include "core/features/blackholes/submitters.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace faultline::blackholes {
namespace {

/// The hypotheses for the share of its jobs that a black hole kills.
constexpr std::array killRates = {0.3, 0.6, 0.97};
constexpr std::array waysToDie = {Attempt::End::diedQuickly, Attempt::End::diedLate};
static_assert(killRates.size() * waysToDie.size() == hypothesisCount);

double logRatio(double chance, double kills) {
    return std::log(chance == 0 ? 1 - kills : (kills / chance) + 1 - kills);
}

} // namespace

Scanner::Scanner(const Attempts& attempts)
    : attempts_(&attempts), model_(attempts), explained_(attempts.all.size()) {}

/// When a file system fails, jobs die everywhere and no node is to blame. Returns the share of other nodes on
/// which the job that started nearest in time died too, or 0 unless that is most of them.
double Scanner::deathsAround(AttemptAt at, NodeId node, Attempt::End least) const {
    constexpr std::size_t mostNodesAsked = 12;
    constexpr std::size_t farthest = 300;
    constexpr std::chrono::hours longest(1);
    const auto& all = attempts_->all;
    const auto isNear = [&](std::size_t other) {
        // An index before the first attempt wraps around, and so fails the size check.
        return other < all.size() && abs(all[other].period.start - all[at].period.start) <= longest;
    };
    std::vector<NodeId> asked;
    std::set<std::uint32_t> usersHit;
    bool hitUnnamed = false;
    std::size_t died = 0;
    for (std::size_t step = 2; step < 2 * farthest && asked.size() < mostNodesAsked; ++step) {
        const auto later = at + (step / 2);
        const auto earlier = at - (step / 2);
        if (!isNear(later) && !isNear(earlier)) {
            break;
        }
        const auto other = step % 2 == 0 ? later : earlier;
        if (!isNear(other) || explained_[other]) {
            continue;
        }
        const auto& nodes = all[other].job->nodes;
        const bool mayBeBrokenArray = all[other].array != Attempt::noArray && all[other].streak > 0;
        if (!mayBeBrokenArray && std::ranges::count(asked, nodes[0]) == 0 &&
            !std::ranges::binary_search(nodes, node)) {
            asked.push_back(nodes[0]);
            if (all[other].end >= least) {
                ++died;
                usersHit.insert(all[other].user);
                hitUnnamed = hitUnnamed || !all[other].namesUser();
            }
        }
    }
    const bool widespread = died >= 4 && died * 3 >= asked.size() * 2 && (usersHit.size() >= 2 || hitUnnamed);
    return widespread ? static_cast<double>(died) / static_cast<double>(asked.size()) : 0;
}

std::vector<Scanner::Step> Scanner::stepsOf(NodeId node, Attempt::End least, bool lookAround,
                                            std::optional<Period> within) const {
    std::vector<Step> steps;
    std::set<std::pair<std::uint32_t, bool>> arraysSeen;
    for (const auto at : attempts_->on(node)) {
        const auto& attempt = attempts_->all[at];
        const bool died = attempt.end >= least;
        if (explained_[at] || (within && !within->has(attempt.period.start))) {
            continue;
        }
        // A job array counts at most once against a node, and once in its favour.
        if (attempt.array != Attempt::noArray && !arraysSeen.emplace(attempt.array, died).second) {
            if (died) {
                steps.push_back({at, 1});
            }
            continue;
        }
        steps.push_back({at, died ? std::max(model_.chance(attempt, least),
                                             lookAround ? deathsAround(at, node, least) : 0)
                                  : 0});
    }
    return steps;
}

Scanner::Run Scanner::bestRun(std::span<const Step> steps) {
    Run best;
    for (const double kills : killRates) {
        const double survival = logRatio(0, kills);
        Run run{.kills = kills};
        for (std::size_t at = 0; at < steps.size(); ++at) {
            run.score += steps[at].chance == 0 ? survival : logRatio(steps[at].chance, kills);
            run.last = at;
            if (run.score < 0) {
                run = {.first = at + 1, .kills = kills};
            } else if (steps[at].chance > 0 && run.score >= best.score) {
                best = run;
            }
        }
    }
    return best;
}

Stretch Scanner::describe(NodeId node, Attempt::End least, std::span<const Step> steps,
                          const Run& run) const {
    Stretch stretch{node, run.score, least};
    std::map<std::uint32_t, double> ofUser;
    for (const auto& step : steps.subspan(run.first, run.last + 1 - run.first)) {
        const auto& attempt = attempts_->all[step.at];
        ofUser[attempt.user] += logRatio(step.chance, run.kills);
        stretch.expected += model_.usualChance(attempt, least);
        if (step.chance > 0) {
            stretch.deaths.push_back(step.at);
        } else {
            ++stretch.survivors;
        }
    }
    for (const auto& [user, score] : ofUser) {
        stretch.scoreOfUser.emplace_back(score, user);
    }
    std::ranges::sort(stretch.scoreOfUser, std::greater());
    stretch.cautiousScore = stretch.score;
    if (!std::ranges::all_of(stretch.deaths, [&](AttemptAt at) { return attempts_->all[at].namesUser(); })) {
        allowForUnnamedUsers(stretch, steps.subspan(run.first, run.last + 1 - run.first));
    }
    return stretch;
}

void Scanner::allowForUnnamedUsers(Stretch& stretch, std::span<const Step> steps) const {
    const auto& all = attempts_->all;
    const auto tries = earlierTries(*attempts_, stretch.deaths);
    std::vector<Step> cautious(steps.begin(), steps.end());
    std::size_t death = 0;
    for (auto& step : cautious) {
        if (step.chance > 0) {
            step.chance = std::max(step.chance, chanceAfterDeaths(tries[death++]));
        }
    }
    stretch.ranThrough = countIf(attempts_->on(stretch.node), [&](AttemptAt at) {
        return at < stretch.deaths.front() && all[at].period.end > all[stretch.deaths.back()].period.end &&
               all[at].job->state == "COMPLETED" && !all[at].died();
    });
    const auto run = bestRun(cautious);
    stretch.cautiousScore = run.score + (static_cast<double>(stretch.ranThrough) * logRatio(0, run.kills));
}

double Scanner::bound(NodeId node) {
    model_.selectNode(node);
    return maxOf(waysToDie, [&](Attempt::End least) {
        return bestRun(stepsOf(node, least, false, std::nullopt)).score;
    });
}

Stretch Scanner::worst(NodeId node, std::optional<Period> within) {
    model_.selectNode(node);
    Stretch worst{node};
    for (const auto least : waysToDie) {
        const auto steps = stepsOf(node, least, true, within);
        if (const auto run = bestRun(steps); run.score > worst.score) {
            worst = describe(node, least, steps, run);
        }
    }
    return worst;
}

} // namespace faultline::blackholes
