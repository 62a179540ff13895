#include "core/features/bisect/search.h"

#include <algorithm>
#include <array>
#include <utility>

namespace faultline::bisect {
namespace {

/// For two indexes into the failing set: whether those nodes have never passed a test together.
using Doubts = std::vector<std::vector<bool>>;

Doubts doubtfulPairs(const Members& failing, std::span<const Trial> trials) {
    Doubts doubts(failing.size(), std::vector(failing.size(), true));
    for (std::size_t at = 0; at < failing.size(); ++at) {
        doubts[at][at] = false;
    }
    for (const auto& trial : trials) {
        Members inside;
        for (std::size_t at = 0; trial.passed && at < failing.size(); ++at) {
            if (holds(trial.members, failing[at])) {
                inside.push_back(at);
            }
        }
        for (const auto a : inside) {
            for (const auto b : inside) {
                doubts[a][b] = false;
            }
        }
    }
    return doubts;
}

std::vector<Members> tangles(const Doubts& doubts) {
    std::vector<Members> found;
    std::vector<bool> seen(doubts.size());
    for (std::size_t start = 0; start < doubts.size(); ++start) {
        if (seen[start]) {
            continue;
        }
        Members tangle{start};
        seen[start] = true;
        for (std::size_t next = 0; next < tangle.size(); ++next) {
            for (std::size_t other = 0; other < doubts.size(); ++other) {
                if (doubts[tangle[next]][other] && !seen[other]) {
                    seen[other] = true;
                    tangle.push_back(other);
                }
            }
        }
        if (tangle.size() > 1) {
            found.push_back(std::move(tangle));
        }
    }
    return found;
}

/// Splits a group into two halves, swapping nodes to get as many untested pairs as possible inside them.
std::array<Members, 2> halve(const Members& tangle, const Doubts& doubts) {
    std::array<Members, 2> halves;
    for (std::size_t at = 0; at < tangle.size(); ++at) {
        halves.at(at % 2).push_back(tangle[at]);
    }
    const auto pull = [&](std::size_t node, std::size_t side) {
        const auto ties = [&](const Members& half) {
            return std::ranges::count_if(half, [&](auto other) { return doubts[node][other]; });
        };
        return ties(halves.at(1 - side)) - ties(halves.at(side));
    };
    for (bool improved = true; std::exchange(improved, false);) {
        std::vector<std::ptrdiff_t> pulls;
        std::ranges::transform(halves[1], std::back_inserter(pulls),
                               [&](auto node) { return pull(node, 1); });
        for (std::size_t i = 0; i < halves[0].size() && !improved; ++i) {
            const auto own = pull(halves[0][i], 0);
            for (std::size_t j = 0; j < halves[1].size() && !improved; ++j) {
                improved = own + pulls[j] > (doubts[halves[0][i]][halves[1][j]] ? 2 : 0);
                if (improved) {
                    std::swap(halves[0][i], halves[1][j]);
                }
            }
        }
    }
    return halves;
}

} // namespace

std::vector<Members> planLinkHunt(const Members& failing, std::span<const Trial> trials) {
    const auto doubts = doubtfulPairs(failing, trials);
    std::vector<Members> tests;
    for (const auto& tangle : tangles(doubts)) {
        for (const auto& half : tangle.size() == 2 ? std::array<Members, 2>{tangle} : halve(tangle, doubts)) {
            Members test;
            for (const auto at : half) {
                if (std::ranges::any_of(half, [&](auto other) { return doubts[at][other]; })) {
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
