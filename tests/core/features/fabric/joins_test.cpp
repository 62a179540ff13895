#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/dead_jobs.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class FabricJoinsTest : public QObject {
    Q_OBJECT

    /// NCCL on every pair of the first three hosts of each of three groups.
    static Files pairs(const std::function<bool(int, int)>& isSlow) {
        constexpr std::array hosts = {1, 2, 3, 7, 8, 9, 13, 14, 15};
        Files files;
        for (const int a : hosts) {
            for (const int b : hosts) {
                if (a < b) {
                    files.emplace_back(
                        fmt::format("{}nccl_{}_{}.out", folderOfDay(0), a, b),
                        NcclSample{fmt::format("n[{},{}]", a, b), isSlow(a, b) ? 450.0 : 937.0}.text());
                }
            }
        }
        return files;
    }
    static bool leavesFirstGroup(int a, int b) { return a < 7 && b >= 7; }

    /// n1's rank cannot reach the adapter with this LID.
    static Files jobThatLost(std::size_t lid) {
        return {{"slurm-81.out", startOfJob() +
                                     fmt::format("0: [n1:77 :0:77] ib_mlx5_log.c:179  Transport retry count "
                                                 "exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)\n"
                                                 "0: [n1:77 :0:77] ib_mlx5_log.c:179  DCI QP 0xa1 wqe[9]: "
                                                 "SEND s-e [rqpn 0xb2 rlid {}] [inl len 10]\n",
                                                 lid) +
                                     exitOf(0, "Aborted")}};
    }

private slots:
    void slowPairsNameTheBadTrunkThatTheyShare() {
        auto fabric = smallFabric(3, 1);
        fabric.count("leaf1", 7, "SymbolErrorCounter") = 55'000;
        const auto files = withCollection(fabric, 0, pairs(leavesFirstGroup));
        Imported input(files);
        COMPARE_TEXT(workIn(fabricOf(input)), "leaf1[7] - spine1[1]: retest cable_errors\n");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "18 of 18 slow NCCL runs cross the trunks of leaf1");
        VERIFY_CONTAINS(wordsIn(fabricOf(input)), "They share the bad cable leaf1 port 7");
        COMPARE_TEXT(suspectsIn(files), "");
    }

    void withoutCountersTheyNameTheSwitch() {
        COMPARE_TEXT(workOn(withCollection(smallFabric(3, 1), 0, pairs(leavesFirstGroup))),
                     "leaf1: retest cable_slow_runs\n");
    }

    void oneSlowHostBlamesNoSwitch() {
        const auto files =
            withCollection(smallFabric(3, 1), 0, pairs([](int a, int b) { return a == 8 || b == 8; }));
        COMPARE_TEXT(workOn(files), "");
        COMPARE_TEXT(suspectsIn(files), "n8=drain");
    }

    void aLidInAJobsErrorIsItsHost() {
        auto fabric = smallFabric();
        const auto job = jobThatLost(fabric.lidOf("n3 mlx5_0"));
        Imported input(withCollection(fabric, 0, job));
        VERIFY_CONTAINS(toJson(postmortemOf(input)), "LID 4 is mlx5_0 of n3.");
        // A sound cable at either end leaves the failure to neither.
        COMPARE_TEXT(answersOf(withCollection(fabric, 0, job)), "network ranks=0");
        fabric.count("leaf1", 3, "SymbolErrorCounter") = 55'000;
        VERIFY_CONTAINS(answersOf(withCollection(fabric, 0, job)), "blame=n3");
    }
};

FAULTLINE_TEST(FabricJoinsTest)

} // namespace faultline::testing

#include "joins_test.moc"
