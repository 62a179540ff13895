#include "core/base/ranges.h"
#include "core/features/bisect/search.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::bisect {
namespace {

/// A failed test of more nodes than this says too little about any one of them.
constexpr std::size_t smallTest = 4;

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
class RoundPlanner {
public:
    RoundPlanner(const Problem& problem, std::span<const TestResult> results, const Assessment& known)
        : problem_(&problem), results_(results), free_(known.with(Standing::good, problem.total)) {
        for (const auto& result : results) {
            if (result.members.size() == 2) {
                pairsTried_.insert(result.members);
            }
        }
    }

    std::vector<Members> plan(Members suspects) {
        std::ranges::stable_partition(suspects, [&](auto node) { return holds(problem_->hinted, node); });
        // Suspects that failed together, keyed by the smallest test in which they did.
        std::map<std::pair<std::size_t, const TestResult*>, Members> blocks;
        for (const auto node : suspects) {
            const auto* result = smallestFailure(node);
            blocks[{result != nullptr ? result->members.size() : SIZE_MAX, result}].push_back(node);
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
    const TestResult* smallestFailure(std::size_t node) const {
        const TestResult* smallest = nullptr;
        for (const auto& result : results_) {
            if (!result.passed && holds(result.members, node) &&
                (smallest == nullptr || result.members.size() < smallest->members.size())) {
                smallest = &result;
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
        return failedAmong <= smallTest
                   ? 1
                   : std::max<std::size_t>(2, suspects >= 36 ? (suspects + 3) / 4 : suspects / 3);
    }

    bool pairWithGoodNode(std::size_t suspect) {
        const auto untried = [&](std::size_t good) { return !pairsTried_.contains(pairOf(suspect, good)); };
        // A partner from the suspect's own failed group cannot tell a bad node from a bad link.
        const auto unrelated = [&](std::size_t good) {
            return untried(good) && std::ranges::none_of(results_, [&](const TestResult& result) {
                       return !result.passed && result.members.size() <= smallTest &&
                              holds(result.members, suspect) && holds(result.members, good);
                   });
        };
        auto partner = std::ranges::find_if(free_, unrelated);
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
        const auto mostPairsEach = problem_->searched <= 6 ? 5 : 3;
        std::erase_if(waiting, [&](auto node) {
            return std::ranges::count_if(
                       pairsTried_, [&](const Members& pair) { return holds(pair, node); }) >= mostPairsEach;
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
    std::span<const TestResult> results_;
    Members free_;
    std::set<Members> pairsTried_;
    std::vector<Members> tests_;
};

std::size_t failuresOf(const Members& members, const Assessment& known) {
    return countIf(known.unexplained,
                   [&](const TestResult* result) { return result->round > 0 && result->members == members; });
}

/// A bad node that passed once by luck fails with every partner, and would look like the end of a link. So
/// each end must pass again, with another partner, after the link's first failure.
std::vector<Members> retestLinkEnds(std::span<const TestResult> results, const Assessment& known) {
    std::vector<Members> tests;
    std::set<std::size_t> busy;
    for (const auto& [a, b] : known.links) {
        busy.insert({a, b});
    }
    for (const auto& [a, b] : known.links) {
        const std::span since(std::ranges::find(results, Members{a, b}, &TestResult::members), results.end());
        for (const auto end : {a, b}) {
            const auto untried = [&](std::size_t other) {
                return !busy.contains(other) &&
                       std::ranges::count(since, pairOf(end, other), &TestResult::members) == 0;
            };
            const auto partner = std::ranges::find_if(known.remaining, untried);
            const bool proven = std::ranges::any_of(
                since, [&](const TestResult& result) { return result.passed && holds(result.members, end); });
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
std::vector<Members> planAmongGoodNodes(const Problem& problem, std::span<const TestResult> results,
                                        const Assessment& known) {
    if (known.verified || known.remaining.size() < 2) {
        return {};
    }
    if (auto tests = retestLinkEnds(results, known); !tests.empty()) {
        return tests;
    }
    const auto failures = failuresOf(known.remaining, known);
    // With a fault already found, one more failure is likelier a flake than a second fault.
    if (failures < (known.remaining.size() < problem.searched ? 2U : 1U)) {
        return {known.remaining};
    }
    auto failing = known.unexplained;
    std::erase_if(failing, [&](const TestResult* result) {
        return !std::ranges::includes(known.remaining, result->members);
    });
    std::ranges::stable_sort(failing, {}, [](const TestResult* result) { return result->members.size(); });
    for (const auto* result : failing) {
        if (auto tests = planLinkSearch(result->members, results); !tests.empty()) {
            return tests;
        }
    }
    return failures < 2 ? std::vector<Members>(1, known.remaining) : std::vector<Members>();
}

} // namespace

std::vector<Members> planRound(const Problem& problem, std::span<const TestResult> results) {
    const auto known = assess(problem, results);
    const auto suspects = known.with(Standing::suspect, problem.searched);
    if (suspects.empty()) {
        return planAmongGoodNodes(problem, results, known);
    }
    // If even the tests with good partners all fail, a control test of two good nodes shows whether any test
    // can pass.
    const auto& vouched = problem.vouched;
    const auto hasVouched = [&](const TestResult& result) {
        return result.round > 0 &&
               std::ranges::any_of(vouched, [&](auto node) { return holds(result.members, node); });
    };
    if (vouched.size() >= 2 && std::ranges::none_of(results, &TestResult::passed) &&
        std::ranges::any_of(results, hasVouched)) {
        const Members control{vouched[0], vouched[1]};
        return std::vector<Members>(std::ranges::count(results, control, &TestResult::members) < 2 ? 1 : 0,
                                    control);
    }
    // Earlier runs may have found the fault already. If nothing else has failed, one test can clear the rest.
    const bool faultFound = known.remaining.size() < problem.searched && known.unexplained.empty();
    const bool neverFailedClosely = std::ranges::none_of(results, [&](const TestResult& result) {
        return !result.passed && result.round > 0 &&
               std::ranges::any_of(suspects, [&](auto node) { return holds(result.members, node); });
    });
    if (faultFound && neverFailedClosely && known.remaining.size() >= 2) {
        return {known.remaining};
    }
    return RoundPlanner(problem, results, known).plan(suspects);
}

} // namespace faultline::bisect
