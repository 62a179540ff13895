#include "core/features/bisect/search.h"
#include "core/stats/random.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace faultline::testing {

class BisectSearchTest : public QObject {
    Q_OBJECT

    using Members = bisect::Members;
    using Strategy = bisect::Strategy;
    using Link = std::pair<std::size_t, std::size_t>;

    /// A simulated cluster: a test fails if it holds a bad node or both ends of the bad link.
    struct World {
        std::size_t nodes = 0;
        Members bad = {};
        std::optional<Link> link = {};
        /// The test of this number fails whatever it holds.
        std::size_t flake = SIZE_MAX;
        /// The test of this number passes whatever it holds.
        std::size_t fluke = SIZE_MAX;
    };
    struct Search {
        std::size_t rounds = 0;
        std::size_t tests = 0;
        /// It ended, verified, with exactly the planted faults, by tests of 2 or more that shared no node.
        bool right = true;
        Members convicted;
        std::size_t links = 0;
    };

    static Search search(const World& world, Strategy strategy) {
        const bisect::Problem problem{world.nodes, world.nodes, {}, {}, strategy};
        std::vector<bisect::TestResult> trials;
        Search result;
        for (auto round = planRound(problem, trials); !round.empty() && result.rounds < 60;
             round = planRound(problem, trials)) {
            ++result.rounds;
            std::set<std::size_t> busy;
            for (const auto& test : round) {
                const auto has = [&](std::size_t node) { return std::ranges::count(test, node) > 0; };
                const bool fails = result.tests++ == world.flake || std::ranges::any_of(world.bad, has) ||
                                   (world.link && has(world.link->first) && has(world.link->second));
                trials.push_back({test, !fails || result.tests == world.fluke + 1, result.rounds});
                result.right = result.right && test.size() >= 2 &&
                               std::ranges::all_of(test, [&](auto node) { return busy.insert(node).second; });
            }
        }
        const auto known = assess(problem, trials);
        result.links = known.links.size();
        result.convicted = known.with(bisect::Standing::bad, world.nodes);
        result.right = result.right && known.verified && result.convicted == world.bad &&
                       known.links == (world.link ? std::vector{*world.link} : std::vector<Link>());
        return result;
    }

    /// Every placement in 18 nodes, and 300 seeded ones in more.
    static std::vector<World> placements(std::size_t nodes, std::size_t faults) {
        std::vector<World> worlds;
        if (nodes > 18) {
            stats::Random random(nodes + faults);
            Members all(nodes);
            std::iota(all.begin(), all.end(), 0);
            while (worlds.size() < 300) {
                random.shuffle(all);
                std::ranges::sort(
                    worlds
                        .emplace_back(
                            World{nodes, {all.begin(), all.begin() + static_cast<std::ptrdiff_t>(faults)}})
                        .bad);
            }
            return worlds;
        }
        std::vector<bool> chosen(nodes);
        std::fill_n(chosen.begin(), faults, true);
        do {
            auto& world = worlds.emplace_back(World{nodes});
            for (std::size_t node = 0; node < nodes; ++node) {
                world.bad.insert(world.bad.end(), chosen[node] ? 1 : 0, node);
            }
        } while (std::prev_permutation(chosen.begin(), chosen.end()));
        return worlds;
    }

    static std::vector<World> linkPlacements(std::size_t nodes) {
        auto worlds = placements(nodes, 2);
        for (auto& world : worlds) {
            world = {nodes, {}, Link(world.bad[0], world.bad[1])};
        }
        return worlds;
    }

    /// The most rounds that any world takes, or 99 if one comes out wrong. Prints the figures that the docs
    /// give.
    static std::size_t worstRounds(const std::vector<World>& worlds, Strategy strategy,
                                   const std::string& what) {
        Search worst;
        for (const auto& world : worlds) {
            const auto result = search(world, strategy);
            worst.rounds = std::max(worst.rounds, result.right ? result.rounds : 99);
            worst.tests = std::max(worst.tests, result.tests);
        }
        qInfo("%s, %s: at most %zu rounds and %zu tests", what.c_str(),
              strategy == Strategy::fast ? "fast" : "halves", worst.rounds, worst.tests);
        return worst.rounds;
    }

private slots:

    void findsBadNodesWithinThePromisedRounds() {
        for (const auto& [nodes, faults, rounds] : {std::array<std::size_t, 3>{18, 0, 2},
                                                    {18, 1, 3},
                                                    {18, 2, 4},
                                                    {18, 3, 4},
                                                    {72, 1, 3},
                                                    {72, 2, 4},
                                                    {72, 3, 4},
                                                    {72, 4, 4}}) {
            const auto what = fmt::format("{} bad of {}", faults, nodes);
            QVERIFY2(worstRounds(placements(nodes, faults), Strategy::fast, what) <= rounds, what.c_str());
            QVERIFY2(worstRounds(placements(nodes, faults), Strategy::halves, what) < 99, what.c_str());
        }
    }

    void findsALoneLinkAndConvictsNobody() {
        QVERIFY(worstRounds(linkPlacements(18), Strategy::fast, "a link in 18") <= 12);
        QVERIFY(worstRounds(linkPlacements(18), Strategy::halves, "a link in 18") < 99);
        QVERIFY(worstRounds(linkPlacements(72), Strategy::fast, "a link in 72") < 99);
        QVERIFY(worstRounds(linkPlacements(72), Strategy::halves, "a link in 72") < 99);
    }

    void anyOneFlakyTestChangesNoAnswer() {
        for (const auto strategy : {Strategy::fast, Strategy::halves}) {
            for (const std::size_t nodes : {18, 72}) {
                std::vector<World> flaky;
                for (std::size_t faults = 0; faults <= 3; ++faults) {
                    auto worlds = placements(nodes, faults);
                    worlds.resize(nodes == 18 ? worlds.size() : (faults == 0 ? 1 : 30));
                    for (auto& world : worlds) {
                        const auto tests = search(world, strategy).tests;
                        for (world.flake = 0; world.flake < tests; ++world.flake) {
                            flaky.push_back(world);
                        }
                    }
                }
                QVERIFY(worstRounds(flaky, strategy,
                                    fmt::format("up to 3 bad of {} and a flake, {} cases", nodes,
                                                flaky.size())) < 99);
            }
        }
    }

    void aBadNodeThatPassesOnceIsNeverTakenForALink() {
        for (auto world : placements(18, 1)) {
            world.fluke = world.bad[0] / 3;
            const auto result = search(world, Strategy::fast);
            QVERIFY(result.rounds < 20 && result.links == 0 && result.convicted.empty());
        }
    }

    void findsANodeAndALinkTogether() {
        auto worlds = placements(18, 3);
        for (auto& world : worlds) {
            world = {18, {world.bad[1]}, Link(world.bad[0], world.bad[2])};
        }
        QVERIFY(worstRounds(worlds, Strategy::fast, "a node and a link in 18") < 99);
    }

    void smallAndHopelessGroupsEndWithoutAFalseConviction() {
        for (std::size_t nodes = 2; nodes <= 9; ++nodes) {
            for (std::size_t faults = 0; faults <= nodes; ++faults) {
                for (const auto& world : placements(nodes, faults)) {
                    for (const auto strategy : {Strategy::fast, Strategy::halves}) {
                        const auto result = search(world, strategy);
                        QVERIFY(result.rounds < 20 && std::ranges::includes(world.bad, result.convicted));
                        QVERIFY2(result.right || faults * 2 > nodes || nodes - faults < 2,
                                 fmt::format("{} of {}", faults, nodes).c_str());
                    }
                }
            }
        }
    }
};

FAULTLINE_TEST(BisectSearchTest)

} // namespace faultline::testing

#include "search_test.moc"
