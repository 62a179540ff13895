#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/nccl/feature.h"
#include "core/features/nccl/present/describe.h"
#include "core/features/outliers/feature.h"
#include "core/stats/fisher.h"
#include "core/stats/hitting_set.h"
#include "core/workbench/inspection.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <bit>

namespace faultline::testing {

class NcclBlameTest : public QObject {
    Q_OBJECT

    static Value diagnose(const std::vector<NcclSample>& runs,
                          const std::vector<std::string>& settings = {"sku=gb300"}, Files files = {}) {
        for (const auto& run : runs) {
            // A line of its own keeps equal runs from counting as duplicates.
            files.emplace_back(fmt::format("run{}", files.size()),
                               fmt::format("job {}\n{}", files.size(), run.text()));
        }
        Imported input(files);
        const auto request = input.ask(settings);
        return nccl::toValue(nccl::diagnosisFor(request), nccl::gemmLookup(*outliers::gradesFor(request)));
    }
    static std::string blameOf(const Value& result) {
        return fmt::format("bad[{}] unresolved[{}] links[{}]", result["bad"].text(),
                           result["unresolved"].text(), result["links"].text());
    }
    template <typename Speed>
    static std::vector<NcclSample> allPairs(int nodes, Speed speedOf) {
        std::vector<NcclSample> runs;
        for (int a = 1; a <= nodes; ++a) {
            for (int b = a + 1; b <= nodes; ++b) {
                runs.push_back({fmt::format("n{},n{}", a, b), static_cast<double>(speedOf(a, b))});
            }
        }
        return runs;
    }

private slots:

    void theNodeInEveryFailingPairIsBad() {
        auto runs = allPairs(7, [](int a, int b) { return a == 3 || b == 3 ? 460 : 940; });
        runs.push_back({"n[1-12]", 470});
        const auto result = diagnose(runs);
        COMPARE_TEXT(blameOf(result), "bad[n3] unresolved[] links[]");
        COMPARE_TEXT(result["common"].items().at(0)["trait"].text(), "the node n3");
        VERIFY_CONTAINS(result["remarks"].text(), "about half speed");
    }

    void aFailingPairOfClearedNodesIsALinkThatExplainsItsRack() {
        auto runs = allPairs(4, [](int a, int b) { return a == 1 && b == 2 ? 460 : 940; });
        runs.push_back({"n[1-12]", 700});
        const auto result = diagnose(runs);
        COMPARE_TEXT(blameOf(result), "bad[] unresolved[] links[n1; n2]");
        VERIFY_CONTAINS(result["remarks"].text(), "No single node is at fault");
    }

    void aTieLeavesSuspectsWithTheTestThatWouldDecide() {
        const auto result = diagnose({{"n[1-2]", 400}, {"n[3-4]"}});
        COMPARE_TEXT(blameOf(result), "bad[] unresolved[n1; n2] links[]");
        COMPARE_TEXT(entryOf(result["reasons"], "node", "n1")["test"].text() + " | " +
                         entryOf(result["reasons"], "node", "n2")["test"].text(),
                     "n1; n3 | n2; n4");
    }

    void aPassClearsOnlyItsOwnCollective() {
        COMPARE_TEXT(blameOf(diagnose({{"n[1-2]", 400},
                                       {"n[2-3]"},
                                       {.hostlist = "n1,n3", .program = "alltoall_perf"},
                                       {.hostlist = "n1,n2", .program = "alltoall_perf"}})),
                     "bad[n1] unresolved[] links[]");
    }

    void aNodeThatFailsOnlyWithSomeGpusIsNeverBad() {
        const auto result =
            diagnose({{"n[1-2]", 400}, {"n1,n3", 400}, {"n[2-3]"}, {"n1,n2", 90, 1}, {"n2,n3", 90, 1}});
        COMPARE_TEXT(blameOf(result), "bad[] unresolved[n1] links[]");
        VERIFY_CONTAINS(result["reasons"].text(), "fails only with 0000:20:00, 0000:30:00 and 0000:40:00");
    }

    void oneGpuThatFailsWithEveryPartnerIsNoSetOfLinks() {
        std::vector<NcclSample> runs;
        for (const auto* pair : {"n1,n2", "n1,n3", "n2,n3", "n2,n4", "n3,n4", "n1,n4"}) {
            runs.push_back({pair, 40, 1});
            runs.push_back(
                {.hostlist = pair, .busbw = pair[1] == '1' ? 2.0 : 40, .gpusPerNode = 1, .firstGpu = 2});
        }
        const auto result = diagnose(runs, {});
        COMPARE_TEXT(blameOf(result), "bad[] unresolved[n1] links[]");
        VERIFY_CONTAINS(result["reasons"].text(), "fails only with 0000:30:00");
    }

    void noPassClearsWrongValues() {
        COMPARE_TEXT(blameOf(diagnose(
                         {{"n[1-3]"}, {.hostlist = "n1,n2", .wrong = 1}, {.hostlist = "n1,n3", .wrong = 1}})),
                     "bad[n1] unresolved[] links[]");
    }

    void theNodeThatReportsAnErrorIsBlamedAndNotItsWitness() {
        const auto died =
            NcclSample{.hostlist = "n[1-3]", .finishes = false}.text() +
            "n1: Test NCCL failure a.cu:1 'remote process exited'\nn2: Test CUDA failure a.cu:1 'ECC'\n";
        COMPARE_TEXT(blameOf(diagnose({}, {}, {{"died", died}})), "bad[n2] unresolved[] links[]");
        COMPARE_TEXT(blameOf(diagnose({{.hostlist = "n[1-2]", .finishes = false}, {"n[2-3]"}})),
                     "bad[] unresolved[n1] links[]");
    }

    void deathsThatTheJobMayHaveCausedConvictNobody() {
        const NcclSample died{.hostlist = "n[1-2]", .finishes = false};
        COMPARE_TEXT(blameOf(diagnose(
                         {}, {}, {{"a", died.text() + "n1: Test CUDA failure a.cu:1 'out of memory'\n"}})),
                     "bad[] unresolved[n1] links[]");
        COMPARE_TEXT(blameOf(diagnose({died, {.hostlist = "n1,n3", .finishes = false}})),
                     "bad[] unresolved[n1] links[]");
    }

    void aSmokeTestClearsNoFailureAtFullSize() {
        COMPARE_TEXT(blameOf(diagnose({{"n1,n2", 450},
                                       {"n1,n3", 450},
                                       {"n2,n3"},
                                       {.hostlist = "n1,n2", .bytes = 1U << 20U},
                                       {.hostlist = "n1,n4", .bytes = 1U << 20U}})),
                     "bad[n1] unresolved[] links[]");
    }

    void warnsWhenEvenTheUpperQuartileIsSlow() {
        VERIFY_CONTAINS(
            diagnose(allPairs(8, [](int a, int) { return a <= 4 ? 450 : 940; }), {})["remarks"].text(),
            "most of those may be slow");
    }

    void manyBadLinksBecomeGroupsEvenWhenTheMedianIsBroken() {
        const auto result = diagnose(
            allPairs(10, [](int a, int b) { return a % 2 == b % 2 || (a == 1 && b == 2) ? 200 : 50; }), {});
        COMPARE_TEXT(blameOf(result), "bad[] unresolved[] links[]");
        COMPARE_TEXT(result["groups"].text(), "n1; n3; n5; n7; n9; n2; n4; n6; n8; n10");
        QCOMPARE(result["groups"].items().size(), 2U);
    }

    void contradictionsAndTotalFailureConvictNobody() {
        const auto unstable = diagnose({{"n[1-2]", 400}, {"n[1-2]"}, {"n[2-3]"}});
        COMPARE_TEXT(blameOf(unstable), "bad[] unresolved[n1; n2] links[]");
        VERIFY_CONTAINS(unstable["remarks"].text(), "Contradictory results");
        VERIFY_CONTAINS(unstable["remarks"].text(), "between repeats");

        const auto hopeless = diagnose(allPairs(4, [](int, int) { return 9; }));
        COMPARE_TEXT(blameOf(hopeless), "bad[] unresolved[n1; n2; n3; n4] links[]");
        VERIFY_CONTAINS(hopeless["remarks"].text(), "No NCCL run passed");
        VERIFY_CONTAINS(hopeless["remarks"].text(), "near zero");
    }

    void aOneRankRunBlamesNobody() {
        COMPARE_TEXT(blameOf(diagnose({{"n1", 0, 1}, {"n2", 900, 1}, {"n3", 900, 1}})),
                     "bad[] unresolved[] links[]");
    }

    void anOldPassDoesNotClearANewFailure() {
        COMPARE_TEXT(blameOf(diagnose({}, {"sku=gb300"},
                                      {{"2026-01-01/a", NcclSample{"n[1-3]"}.text()},
                                       {"2026-03-01/a", NcclSample{"n[1-2]", 400}.text()},
                                       {"2026-03-01/b", NcclSample{"n[2-3]"}.text()}})),
                     "bad[n1] unresolved[] links[]");
    }

    void gemmTellsAGpuFaultFromANetworkFault() {
        const auto result = diagnose({{"n1,n3", 400}, {"n2,n4", 400}, {"n[3-4]"}}, {"sku=gb300"},
                                     {{"g", gemmTable({1700, 1850, 1850, 1850})}});
        COMPARE_TEXT(entryOf(result["reasons"], "node", "n1")["fault"].text() + " " +
                         entryOf(result["reasons"], "node", "n2")["fault"].text(),
                     "gpu network");
    }

    void saysWhatRackPatternsSuggest() {
        const Files racks = {{"t.csv", rackTable(2, 4)}};
        VERIFY_CONTAINS(diagnose({{"n[1-4]", 500}, {"n[5-8]", 500}}, {"sku=gb300"}, racks)["remarks"].text(),
                        "Every rack is slow");
        VERIFY_CONTAINS(diagnose({{"n[1-4]", 500}, {"n[5-8]"}}, {"sku=gb300"}, racks)["remarks"].text(),
                        "1 of 2 racks is slow (r1)");
        auto collapsing = NcclSample{"n[1-4]", 100}.text();
        collapsing.replace(collapsing.find(" 90.00"), 6, "900.00");
        VERIFY_CONTAINS(diagnose({}, {}, {{"a", collapsing}})["remarks"].text(), "collapsed at large sizes");
    }

    void fisherMatchesTheTeaTastingLady() {
        VERIFY_NEAR(stats::fisherExact(4, 4, 4, 8), 1.0 / 70, 1e-12);
        VERIFY_NEAR(stats::fisherExact(3, 4, 4, 8), 17.0 / 70, 1e-12);
    }

    void hittingSetsAgreeWithBruteForce() {
        constexpr unsigned elements = 8;
        const auto maskOf = [](const std::vector<std::uint32_t>& set) {
            return std::accumulate(set.begin(), set.end(), 0U,
                                   [](unsigned mask, unsigned element) { return mask | (1U << element); });
        };
        const auto property = [&] {
            std::vector<std::vector<std::uint32_t>> sets(1 + anyBelow(7));
            for (auto& set : sets) {
                set = {0, 1, 2, 3, 4, 5, 6, 7};
                shuffleAnyhow(set);
                set.resize(1 + anyBelow(4));
            }
            std::map<int, std::pair<unsigned, unsigned>> allAndAnyBySize;
            for (unsigned chosen = 0; chosen < 1U << elements; ++chosen) {
                if (std::ranges::all_of(sets, [&](const auto& set) { return (maskOf(set) & chosen) != 0; })) {
                    auto& [all, any] =
                        allAndAnyBySize.try_emplace(std::popcount(chosen), chosen, chosen).first->second;
                    all &= chosen;
                    any |= chosen;
                }
            }
            const auto [all, any] = allAndAnyBySize.begin()->second;
            const auto found = stats::smallestHittingSets(sets);
            RC_ASSERT(maskOf(found.certain) == all);
            RC_ASSERT(maskOf(found.possible) == (any & ~all));
        };
        QVERIFY(holds(400, property));
    }
};

FAULTLINE_TEST(NcclBlameTest)

} // namespace faultline::testing

#include "blame_test.moc"
