#include "core/base/ranges.h"
#include "core/features/bisect/search.h"

#include <algorithm>
#include <map>

namespace faultline::bisect {
namespace {

/// A node is bad if it failed two tests whose other nodes have all passed. The tests must not all share a
/// second node, or the fault could be the link to that one. For wrong values, passes are ignored.
bool isProvenBad(std::size_t node, std::span<const TestResult> results, const std::vector<bool>& passed) {
    std::optional<Members> shared;
    for (const auto& result : results) {
        if (result.passed || (passed[node] && !result.corrupted) || !holds(result.members, node) ||
            !std::ranges::all_of(result.members, [&](auto other) {
                return other == node || passed[other] || result.corrupted;
            })) {
            continue;
        }
        Members common;
        std::ranges::set_intersection(shared.value_or(result.members), result.members,
                                      std::back_inserter(common));
        shared = std::move(common);
    }
    return shared && shared->size() == 1;
}

bool passedLater(const TestResult& failure, std::span<const TestResult> results) {
    return std::any_of(&failure, results.data() + results.size(), [&](const TestResult& later) {
        return later.passed && std::ranges::includes(later.members, failure.members);
    });
}

/// Judges failing pairs of good nodes. A pair that fails twice is a bad link; a node in three is erratic.
void judgePairs(Assessment& known, std::span<const TestResult> results) {
    std::map<std::pair<std::size_t, std::size_t>, int> failures;
    for (const auto& result : results) {
        const auto& pair = result.members;
        if (!result.passed && pair.size() == 2 && known.standing[pair[0]] == Standing::good &&
            known.standing[pair[1]] == Standing::good && !passedLater(result, results)) {
            ++failures[{pair[0], pair[1]}];
        }
    }
    std::map<std::size_t, int> partners;
    for (const auto& [pair, count] : failures) {
        ++partners[pair.first];
        ++partners[pair.second];
    }
    for (const auto& [node, count] : partners) {
        known.standing[node] = count >= 3 ? Standing::erratic : Standing::good;
    }
    for (const auto& [pair, count] : failures) {
        if (count >= 2 && partners[pair.first] < 3 && partners[pair.second] < 3) {
            known.links.push_back(pair);
        }
    }
}

} // namespace

bool holds(const Members& members, std::size_t node) {
    return std::ranges::binary_search(members, node);
}

Members Assessment::with(Standing wanted, std::size_t below) const {
    return indexesWhere(below, [&](std::size_t node) { return standing[node] == wanted; });
}

Assessment assess(const Problem& problem, std::span<const TestResult> results) {
    std::vector<bool> passed(problem.total);
    for (const auto node : problem.vouched) {
        passed[node] = true;
    }
    for (const auto& result : results) {
        for (const auto node : result.members) {
            passed[node] = passed[node] || result.passed;
        }
    }
    // Until something passes, the fault may be in the command, whoever was vouched for.
    const bool anyPassed = std::ranges::any_of(results, &TestResult::passed);
    const bool anyCorrupted = std::ranges::any_of(results, &TestResult::corrupted);
    Assessment known;
    for (std::size_t node = 0; node < problem.total; ++node) {
        const bool bad = (anyCorrupted || (anyPassed && !passed[node])) && isProvenBad(node, results, passed);
        known.standing.push_back(bad ? Standing::bad : (passed[node] ? Standing::good : Standing::suspect));
    }
    judgePairs(known, results);

    const auto isOut = [&](std::size_t node) {
        return known.standing[node] == Standing::bad || known.standing[node] == Standing::erratic;
    };
    const auto holdsLink = [&](const Members& members) {
        return std::ranges::any_of(known.links, [&](const auto& link) {
            return holds(members, link.first) && holds(members, link.second);
        });
    };
    for (std::size_t node = 0; node < problem.searched; ++node) {
        known.remaining.push_back(node);
        if (isOut(node) || holdsLink(known.remaining)) {
            known.remaining.pop_back();
        }
    }
    for (const auto& result : results) {
        const bool explained = std::ranges::any_of(result.members, isOut) || holdsLink(result.members);
        if (result.passed && std::ranges::includes(result.members, known.remaining)) {
            known.verified = true;
        } else if (!result.passed && !explained && !passedLater(result, results)) {
            known.unexplained.push_back(&result);
            known.verified = known.verified && !std::ranges::includes(known.remaining, result.members);
        }
    }
    return known;
}

} // namespace faultline::bisect
