#include "core/base/ranges.h"
#include "core/features/bisect/search.h"

#include <algorithm>
#include <array>
#include <utility>

namespace faultline::bisect {
namespace {

/// For two indexes into the failing set: whether those nodes have never passed a test together.
using UntestedPairs = std::vector<std::vector<bool>>;

UntestedPairs untestedPairs(const Members& failing, std::span<const TestResult> results) {
    UntestedPairs untested(failing.size(), std::vector(failing.size(), true));
    for (std::size_t at = 0; at < failing.size(); ++at) {
        untested[at][at] = false;
    }
    for (const auto& result : results) {
        const auto inside = indexesWhere(result.passed ? failing.size() : 0,
                                         [&](std::size_t at) { return holds(result.members, failing[at]); });
        for (const auto a : inside) {
            for (const auto b : inside) {
                untested[a][b] = false;
            }
        }
    }
    return untested;
}

std::vector<Members> connectedGroups(const UntestedPairs& untested) {
    std::vector<Members> found;
    std::vector<bool> seen(untested.size());
    for (std::size_t start = 0; start < untested.size(); ++start) {
        if (seen[start]) {
            continue;
        }
        Members group{start};
        seen[start] = true;
        for (std::size_t next = 0; next < group.size(); ++next) {
            for (std::size_t other = 0; other < untested.size(); ++other) {
                if (untested[group[next]][other] && !seen[other]) {
                    seen[other] = true;
                    group.push_back(other);
                }
            }
        }
        if (group.size() > 1) {
            found.push_back(std::move(group));
        }
    }
    return found;
}

/// Splits a group into two halves, swapping nodes to get as many untested pairs as possible inside them.
std::array<Members, 2> halve(const Members& group, const UntestedPairs& untested) {
    std::array<Members, 2> halves;
    for (std::size_t at = 0; at < group.size(); ++at) {
        halves.at(at % 2).push_back(group[at]);
    }
    const auto pull = [&](std::size_t node, std::size_t side) {
        const auto ties = [&](const Members& half) {
            return std::ranges::count_if(half, [&](auto other) { return untested[node][other]; });
        };
        return ties(halves.at(1 - side)) - ties(halves.at(side));
    };
    for (bool improved = true; std::exchange(improved, false);) {
        const auto pulls = mapped(halves[1], [&](auto node) { return pull(node, 1); });
        for (std::size_t i = 0; i < halves[0].size() && !improved; ++i) {
            const auto own = pull(halves[0][i], 0);
            for (std::size_t j = 0; j < halves[1].size() && !improved; ++j) {
                improved = own + pulls[j] > (untested[halves[0][i]][halves[1][j]] ? 2 : 0);
                if (improved) {
                    std::swap(halves[0][i], halves[1][j]);
                }
            }
        }
    }
    return halves;
}

} // namespace

std::vector<Members> planLinkSearch(const Members& failing, std::span<const TestResult> results) {
    const auto untested = untestedPairs(failing, results);
    std::vector<Members> tests;
    for (const auto& group : connectedGroups(untested)) {
        for (const auto& half : group.size() == 2 ? std::array<Members, 2>{group} : halve(group, untested)) {
            Members test;
            for (const auto at : half) {
                if (std::ranges::any_of(half, [&](auto other) { return untested[at][other]; })) {
                    test.push_back(failing[at]);
                }
            }
            std::ranges::sort(test);
            if (!test.empty()) {
                tests.push_back(std::move(test));
            }
        }
    }
    return tests;
}

} // namespace faultline::bisect
