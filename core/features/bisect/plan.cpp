#include "core/features/bisect/search.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::bisect {
namespace {

/// A failed test of more nodes than this says too little about any one of them.
constexpr std::size_t smallTrial = 4;

Members pairOf(std::size_t a, std::size_t b) {
    return {std::min(a, b), std::max(a, b)};
}

/// Adds `parts` tests of neighbouring nodes, as equal in size as possible.
void splitInto(const Members& nodes, std::size_t parts, std::vector<Members>& tests) {
    for (std::size_t part = 0; part < parts; ++part) {
        const auto edge = [&](std::size_t at) {
            return nodes.begin() + static_cast<std::ptrdiff_t>(nodes.size() * at / parts);
        };
        auto& test = tests.emplace_back(edge(part), edge(part + 1));
        std::ranges::sort(test);
    }
}

/// Plans one round of tests that narrow down the suspects.
class NodeRound {
public:
    NodeRound(const Problem& problem, std::span<const Trial> trials, const Knowledge& known)
        : problem_(&problem), trials_(trials), free_(known.with(Standing::good, problem.total)) {
        for (const auto& trial : trials) {
            if (trial.members.size() == 2) {
                pairsTried_.insert(trial.members);
            }
        }
    }

    std::vector<Members> plan(Members suspects) {
        std::ranges::stable_partition(suspects, [&](auto node) { return holds(problem_->hinted, node); });
        // Suspects that failed together, keyed by the smallest test in which they did.
        std::map<std::pair<std::size_t, const Trial*>, Members> blocks;
        for (const auto node : suspects) {
            const auto* trial = smallestFailure(node);
            blocks[{trial != nullptr ? trial->members.size() : SIZE_MAX, trial}].push_back(node);
        }
        Members singles;
        for (const auto& [key, block] : blocks) {
            if (const auto parts = partsFor(block.size(), key.first); parts > 1) {
                splitInto(block, parts, tests_);
            } else {
                singles.insert(singles.end(), block.begin(), block.end());
            }
        }
        std::ranges::stable_partition(singles, [&](auto node) { return holds(problem_->hinted, node); });
        std::erase_if(singles, [&](auto node) { return pairWithGoodNode(node); });
        pairWithEachOther(singles);
        return std::move(tests_);
    }

private:
    const Trial* smallestFailure(std::size_t node) const {
        const Trial* smallest = nullptr;
        for (const auto& trial : trials_) {
            if (!trial.passed && holds(trial.members, node) &&
                (smallest == nullptr || trial.members.size() < smallest->members.size())) {
                smallest = &trial;
            }
        }
        return smallest;
    }

    std::size_t partsFor(std::size_t suspects, std::size_t failedAmong) const {
        if (suspects <= 3) {
            return 1;
        }
        if (problem_->strategy == Strategy::halves) {
            return 2;
        }
        // Groups of three leave a rack of 18 enough good partners for three faults. In larger sets, groups of
        // four save tests.
        return failedAmong <= smallTrial
                   ? 1
                   : std::max<std::size_t>(2, suspects >= 36 ? (suspects + 3) / 4 : suspects / 3);
    }

    bool pairWithGoodNode(std::size_t suspect) {
        const auto untried = [&](std::size_t good) { return !pairsTried_.contains(pairOf(suspect, good)); };
        // A partner from the suspect's own failed group cannot tell a bad node from a bad link.
        const auto stranger = [&](std::size_t good) {
            return untried(good) && std::ranges::none_of(trials_, [&](const Trial& trial) {
                       return !trial.passed && trial.members.size() <= smallTrial &&
                              holds(trial.members, suspect) && holds(trial.members, good);
                   });
        };
        auto partner = std::ranges::find_if(free_, stranger);
        partner = partner != free_.end() ? partner : std::ranges::find_if(free_, untried);
        if (partner == free_.end()) {
            return false;
        }
        tests_.push_back(pairOf(suspect, *partner));
        free_.erase(partner);
        return true;
    }

    /// Pairs up the suspects that got no good partner. A pair that passes gives two more good nodes.
    void pairWithEachOther(Members waiting) {
        // Among a few nodes every pair can be tried. Among many, a node is given up after three pairs, since
        // the fault is then probably not one node's.
        const auto patience = problem_->searched <= 6 ? 5 : 3;
        std::erase_if(waiting, [&](auto node) {
            return std::ranges::count_if(pairsTried_,
                                         [&](const Members& pair) { return holds(pair, node); }) >= patience;
        });
        while (waiting.size() > 1) {
            const auto node = waiting.front();
            waiting.erase(waiting.begin());
            // Search from the far end, since neighbours have already failed together.
            const auto other = std::find_if(waiting.rbegin(), waiting.rend(), [&](auto far) {
                return !pairsTried_.contains(pairOf(node, far));
            });
            if (other != waiting.rend()) {
                tests_.push_back(pairOf(node, *other));
                waiting.erase(std::next(other).base());
            }
        }
    }

    const Problem* problem_;
    std::span<const Trial> trials_;
    Members free_;
    std::set<Members> pairsTried_;
    std::vector<Members> tests_;
};

std::size_t failuresOf(const Members& members, const Knowledge& known) {
    return static_cast<std::size_t>(std::ranges::count_if(known.unexplained, [&](const Trial* trial) {
        return trial->round > 0 && trial->members == members;
    }));
}

/// A bad node that passed once by luck fails with every partner, and would look like the end of a link. So
/// each end must pass again, with another partner, after the link's first failure.
std::vector<Members> retestLinkEnds(std::span<const Trial> trials, const Knowledge& known) {
    std::vector<Members> tests;
    std::set<std::size_t> busy;
    for (const auto& [a, b] : known.links) {
        busy.insert({a, b});
    }
    for (const auto& [a, b] : known.links) {
        const std::span since(std::ranges::find(trials, Members{a, b}, &Trial::members), trials.end());
        for (const auto end : {a, b}) {
            const auto untried = [&](std::size_t other) {
                return !busy.contains(other) &&
                       std::ranges::count(since, pairOf(end, other), &Trial::members) == 0;
            };
            const auto partner = std::ranges::find_if(known.remaining, untried);
            const bool proven = std::ranges::any_of(
                since, [&](const Trial& trial) { return trial.passed && holds(trial.members, end); });
            if (!proven && partner != known.remaining.end() &&
                std::ranges::none_of(tests, [&](const Members& test) { return holds(test, end); })) {
                tests.push_back(pairOf(end, *partner));
                busy.insert(*partner);
            }
        }
    }
    return tests;
}

/// Once every node has passed a test: tests them all together, and if that fails, looks for a bad link.
std::vector<Members> planAmongGoodNodes(const Problem& problem, std::span<const Trial> trials,
                                        const Knowledge& known) {
    if (known.verified || known.remaining.size() < 2) {
        return {};
    }
    if (auto tests = retestLinkEnds(trials, known); !tests.empty()) {
        return tests;
    }
    const auto failures = failuresOf(known.remaining, known);
    // With a fault already found, one more failure is likelier a flake than a second fault.
    if (failures < (known.remaining.size() < problem.searched ? 2U : 1U)) {
        return {known.remaining};
    }
    auto failing = known.unexplained;
    std::erase_if(
        failing, [&](const Trial* trial) { return !std::ranges::includes(known.remaining, trial->members); });
    std::ranges::stable_sort(failing, {}, [](const Trial* trial) { return trial->members.size(); });
    for (const auto* trial : failing) {
        if (auto tests = planLinkHunt(trial->members, trials); !tests.empty()) {
            return tests;
        }
    }
    return failures < 2 ? std::vector<Members>(1, known.remaining) : std::vector<Members>();
}

} // namespace

std::vector<Members> planRound(const Problem& problem, std::span<const Trial> trials) {
    const auto known = assess(problem, trials);
    const auto suspects = known.with(Standing::suspect, problem.searched);
    if (suspects.empty()) {
        return planAmongGoodNodes(problem, trials, known);
    }
    // If even the tests with good partners all fail, a control test of two good nodes shows whether any test
    // can pass.
    const auto& vouched = problem.vouched;
    const auto hasVouched = [&](const Trial& trial) {
        return trial.round > 0 &&
               std::ranges::any_of(vouched, [&](auto node) { return holds(trial.members, node); });
    };
    if (vouched.size() >= 2 && std::ranges::none_of(trials, &Trial::passed) &&
        std::ranges::any_of(trials, hasVouched)) {
        const Members control{vouched[0], vouched[1]};
        return std::vector<Members>(std::ranges::count(trials, control, &Trial::members) < 2 ? 1 : 0,
                                    control);
    }
    // Earlier runs may have found the fault already. If nothing else has failed, one test can clear the rest.
    const bool faultFound = known.remaining.size() < problem.searched && known.unexplained.empty();
    const bool neverFailedClosely = std::ranges::none_of(trials, [&](const Trial& trial) {
        return !trial.passed && trial.round > 0 &&
               std::ranges::any_of(suspects, [&](auto node) { return holds(trial.members, node); });
    });
    if (faultFound && neverFailedClosely && known.remaining.size() >= 2) {
        return {known.remaining};
    }
    return NodeRound(problem, trials, known).plan(suspects);
}

} // namespace faultline::bisect
