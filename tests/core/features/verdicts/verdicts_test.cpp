#include "core/base/text.h"
#include "core/features/comparison/feature.h"
#include "core/features/notes/notes.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/workbench/inspection.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/fault_samples.h"
#include "tests/support/job_history.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// The gb300 baseline expects 1,850 TFlops, warns under 1,785 and drains under 1,720.
class VerdictsTest : public QObject {
    Q_OBJECT

    static std::string underGb300(const Files& files) { return unhealthy(files, {"sku=gb300"}); }

    /// One pdsh transcript of these nodes.
    static std::string ofEach(std::string_view prefix, int first, int last, const std::string& text) {
        std::string all;
        for (int node = first; node <= last; ++node) {
            all += asPdshPrints(fmt::format("{}{}", prefix, node), text);
        }
        return all;
    }

    static std::string changesIn(const comparison::ComparisonPtr& comparison) {
        const auto rows = comparison::changeTable(comparison).records();
        std::string changes;
        for (const auto& row : rows.items()) {
            changes += fmt::format("{} {} {}>{}, ", row["node"].text(), row["change"].text(),
                                   row["value_before"].text(), row["value_after"].text());
        }
        return changes;
    }

private slots:
    void linesDrainAndWarnAndANameAloneIsNotTested() {
        COMPARE_TEXT(
            underGb300({{"g", gemmFleet({{1, 1700}, {2, 1770}, {3, 0}})}, {"racks.csv", rackTable(1, 41)}}),
            "n1=drain n2=retest n3=drain n41=not_tested");
    }

    void aPeerFlagCountsOnlyFromTwoPercentUnlessItsLineWasMoved() {
        COMPARE_TEXT(underGb300({{"g", gemmFleet({{1, 1825}})}}), "");
        COMPARE_TEXT(underGb300({{"g", gemmFleet({{1, 1805}})}}), "n1=retest");
        COMPARE_TEXT(unhealthy({{"g", gemmFleet({{1, 1825}})}}, {"outliers.z=-2.5", "outliers.method=z"}),
                     "n1=retest");
        COMPARE_TEXT(unhealthy({{"g", gemmFleet({{1, 1805}})}}, {"outliers.z=-9", "outliers.method=z"}), "");
    }

    void aLesserFlagCountsWhenItRecurs() {
        // From 97 to 103 with a deviation of 2, so 95 is a flag on the page and well within chance.
        const auto withFirst = [](double first) {
            std::vector<double> values{first};
            for (int node = 1; node < 36; ++node) {
                values.push_back(97.01 + (node % 7));
            }
            return metricTable("score", values);
        };
        COMPARE_TEXT(unhealthy({{"2026-03-01/s", withFirst(100)}, {"2026-03-08/s", withFirst(94.5)}}), "");
        COMPARE_TEXT(unhealthy({{"2026-03-01/s", withFirst(94.6)}, {"2026-03-08/s", withFirst(100)}}), "");
        COMPARE_TEXT(unhealthy({{"2026-03-01/s", withFirst(94.6)}, {"2026-03-08/s", withFirst(94.5)}}),
                     "n1=retest");
    }

    void theDrainTierDrainsOnlyOnTheSecondRun() {
        const auto low = gemmFleet({{1, 1800}});
        COMPARE_TEXT(underGb300({{"2026-03-01/g", gemmFleet()}, {"2026-03-08/g", low}}), "n1=retest");
        COMPARE_TEXT(underGb300({{"2026-03-01/g", low}, {"2026-03-08/g", low}}), "n1=drain");
    }

    void aFleetThatGotFasterHadNoFaultBefore() {
        COMPARE_TEXT(unhealthy({{"2026-03-01/g", gemmTable(std::vector(40, 1700.0), 1700)},
                                {"2026-03-03/g", gemmFleet()}}),
                     "");
    }

    void countsOfErrorsAndLastDigitsAreNoSpeeds() {
        std::vector values(20, 0.0);
        values[0] = 500;
        COMPARE_TEXT(unhealthy({{"e", metricTable("crc_errors", values)}}), "n1=monitor");
        values.assign(20, 0.02);
        values[0] = 0.03;
        COMPARE_TEXT(unhealthy({{"l", metricTable("latency_ms", values)}}), "");
    }

    void jobNumbersOrderRunsAndNoMedianHidesARunPastTheGhrLine() {
        const auto bad = gemmFleet({{1, 1600}});
        const auto good = gemmFleet();
        COMPARE_TEXT(underGb300({{"g.98.out", bad}, {"g.401.out", good}}), "n1=monitor");
        COMPARE_TEXT(underGb300({{"g.98.out", good}, {"g.401.out", bad}}), "n1=drain");
        COMPARE_TEXT(underGb300({{"a", good}, {"b", bad}, {"c", gemmFleet({{2, 1852}})}}), "n1=drain");
    }

    void aGpuThatFailsAgainAfterAPassIsWornOut() {
        const auto bad = gemmFleet({{1, 1600}});
        COMPARE_TEXT(underGb300({{"2026-03-01/g", bad}, {"2026-03-08/g", gemmFleet()}}), "n1=monitor");
        COMPARE_TEXT(underGb300({{"2026-03-01/g", bad},
                                 {"2026-03-02/g", gemmFleet()},
                                 {"2026-03-03/g", bad},
                                 {"2026-03-08/g", gemmFleet()}}),
                     "n1=drain");
    }

    void aLowRackIsOneFindingAndOnlyItsWorstNodeIsDrained() {
        Imported input({{"g", gemmFleet({{1, 1760}, {2, 1761}, {3, 1762}, {4, 1759}, {5, 1600}})},
                        {"racks.csv", rackTable(8, 5)}});
        const auto decided = verdictsOf(input, {"sku=gb300"});
        COMPARE_TEXT(unhealthyIn(*decided), "n1=monitor n2=monitor n3=monitor n4=monitor n5=drain");
        VERIFY_CONTAINS(findingsIn(*decided), "r1 is off in GEMM");
    }

    void aFaultOfManyNodesDrainsThemAllAndIsOneMoreFinding() {
        std::string log;
        for (int node = 1; node <= 30; ++node) {
            log += xidLine(9, fmt::format("n{}", node), 74);
        }
        Imported input({{"g", gemmFleet()}, {"messages", log}});
        QCOMPARE(verdictsOf(input)->count(NodeAction::drain), 30U);
        VERIFY_CONTAINS(findingsIn(*verdictsOf(input)), "“Xid 74: NVLink error” is open on 30 of 40 nodes");
    }

    void aCheckThatFailsAlikeOnMostNodesIsACommonCauseOfThatCheckAlone() {
        const auto pcie = dcgmTable({"pcie|Fail", "memory|Pass"});
        const auto good = dcgmTable({"pcie|Pass", "memory|Pass"});
        COMPARE_TEXT(unhealthy({{"d", ofEach("n", 1, 3, pcie) +
                                          asPdshPrints("n4", dcgmTable({"pcie|Fail", "memory|Fail"})) +
                                          ofEach("n", 5, 6, good)}}),
                     "n1=monitor n2=monitor n3=monitor n4=drain");
        COMPARE_TEXT(unhealthy({{"d", ofEach("n", 1, 4, pcie) + ofEach("n", 5, 8, good)}}),
                     "n1=drain n2=drain n3=drain n4=drain");
    }

    void nodesAreComparedWithTheirOwnKind() {
        const Files::value_type ports{"i", ofEach("gpu", 1, 7, portListing("uuuu")) +
                                               ofEach("gpu", 8, 8, portListing("uuu")) +
                                               ofEach("login", 1, 2, portListing("u"))};
        COMPARE_TEXT(unhealthy({ports}), "gpu8=drain");
        COMPARE_TEXT(underGb300({ports}), "gpu8=drain");

        std::vector<double> scores(12, 100);
        scores[10] = scores[11] = 60;
        const Files::value_type results{"s", metricTable("score", scores)};
        COMPARE_TEXT(unhealthy({results}), "n11=retest n12=retest");
        COMPARE_TEXT(unhealthy({results,
                                {"q", ofEach("n", 1, 10, gpuListing({"1"}, "", "NVIDIA H100")) +
                                          ofEach("n", 11, 12, gpuListing({"2"}, "", "NVIDIA A100"))}}),
                     "");
    }

    void aPortThatIsDownOnAllLikeNodesIsASpare() {
        const auto spare = ofEach("n", 1, 4, portListing("uuud"));
        COMPARE_TEXT(unhealthy({{"i", spare + asPdshPrints("n5", portListing("duud"))}}), "n5=drain");
        COMPARE_TEXT(unhealthy({{"i", spare + asPdshPrints("n5", portListing("uuuu"))}}),
                     "n1=drain n2=drain n3=drain n4=drain");
    }

    void aGpuMissingOnHalfTheNodesIsStillMissing() {
        COMPARE_TEXT(unhealthy({{"q", ofEach("n", 1, 3, gpuListing({"1", "2", "3", "4"})) +
                                          ofEach("n", 4, 6, gpuListing({"1", "2", "3"}))}}),
                     "n4=drain n5=drain n6=drain");
    }

    void healthySaysWhatItRestsOnAndALackingTestIsNamed() {
        Imported input({{"g", gemmTable({1850, 1851, 1852})},
                        {"i", ofEach("n", 1, 4, portListing("uu"))},
                        {"messages", routineLines(4, 2)}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n4=not_tested");
        COMPARE_TEXT(verdictOn(input, "n1")["summary"].text(),
                     "It passed GEMM and ibstat; it has 3 lines of log on 3 days, the last 2026-03-04.");
        VERIFY_CONTAINS(verdictOn(input, "n4")["summary"].text(),
                        "no current result in GEMM, which its like nodes have");
        COMPARE_TEXT(unhealthy({{"g", gemmTable({1850})}, {"messages", routineLines(4, 2)}}), "");
    }

    void sharingASlowRunWithABadNodeDrainsNobodyElse() {
        COMPARE_TEXT(underGb300({{"rack", NcclSample{"n[1-4]", 450}.text()},
                                 {"a", NcclSample{"n[1-2]", 450}.text()},
                                 {"b", NcclSample{"n[1,3]", 450}.text()},
                                 {"c", NcclSample{"n[2-3]"}.text()}}),
                     "n1=drain n4=retest");
    }

    void aConvictionByNcclThatALaterRunLiftsStaysInTheHistory() {
        Imported input({{"2026-03-01/a", NcclSample{"n[1-2]", 450}.text()},
                        {"2026-03-01/b", NcclSample{"n[1,3]", 450}.text()},
                        {"2026-03-01/c", NcclSample{"n[2-3]"}.text()},
                        {"2026-03-04/a", NcclSample{"n[1-2]"}.text()},
                        {"2026-03-04/b", NcclSample{"n[1,3]"}.text()}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input, {"sku=gb300"})), "n1=monitor");
        VERIFY_CONTAINS(verdictOn(input, "n1", {"sku=gb300"})["summary"].text(),
                        "Closed by a later pass: an NCCL run (2026-03-04)");
    }

    void onePassReturnsANodeThatFailedWithManyPartners() {
        const Files::value_type sweep{"2026-03-01T10:00/sweep",
                                      NcclSample{"n[1-2]", 450}.text() + NcclSample{"n[1,3]", 450}.text() +
                                          NcclSample{"n[1,4]", 450}.text() + NcclSample{"n[2-3]"}.text() +
                                          NcclSample{"n[4-5]"}.text()};
        COMPARE_TEXT(underGb300({sweep}), "n1=drain");
        COMPARE_TEXT(underGb300({sweep, {"2026-03-01T11:00/again", NcclSample{"n[1-2]"}.text()}}),
                     "n1=monitor");
        COMPARE_TEXT(underGb300({sweep, {"2026-03-03T11:00/again", NcclSample{"n[1,5]"}.text()}}),
                     "n1=monitor");
        // Within the round, a pass with a new partner may only show that it fails with some.
        COMPARE_TEXT(underGb300({sweep, {"2026-03-01T11:00/more", NcclSample{"n[1,5]"}.text()}}),
                     "n1=retest");
    }

    void aDryRunOfTheHealthScriptFailsEvenInALineThatWasCut() {
        COMPARE_TEXT(unhealthy({{"dry", "n1: pass  scratch\nn1: pass  clock\nn2: pass  scratch\nn2: FAIL  "
                                        "clock: it is 5 s off (action: drain)\n"
                                        "n3: pass  scratch\nn3: FAIL  clock: it is"}}),
                     "n2=drain n3=drain");
    }

    void shortWordsInNamesTellKindsApart() {
        COMPARE_TEXT(unhealthy({{"i", ofEach("hpc-cn-", 1, 7, portListing("uuuu")) +
                                          ofEach("hpc-io-", 1, 2, portListing("u"))}}),
                     "");
    }

    void aBlackHoleIsDrainedUntilItHasWorkedAgain() {
        const Files::value_type jobs{"sacct", JobHistory().kill("n3", 20).text()};
        COMPARE_TEXT(unhealthy({jobs}), "n3=drain");
        COMPARE_TEXT(unhealthy({jobs, {"later", completedJobs("n3", 3, 30)}}), "n3=monitor");
        COMPARE_TEXT(unhealthy({jobs, {"later", completedJobs("n3", 3, 300)}}), "");
    }

    void aNodeThatTheSchedulerHoldsIsNotHealthy() {
        const std::string drain =
            "[2026-03-02T10:00:00.000] update_node: node n1 reason set to: ticket 4411\n"
            "[2026-03-02T10:00:00.000] update_node: node n1 state set to DRAINED\n";
        const Files::value_type log{"messages", routineLines(2, 2)};
        COMPARE_TEXT(unhealthy({log, {"slurmctld.log", drain}}), "n1=monitor");
        COMPARE_TEXT(
            unhealthy({log,
                       {"slurmctld.log",
                        drain + "[2026-03-03T10:00:00.000] update_node: node n1 state set to IDLE\n"}}),
            "");
    }

    void onlyAnExplicitRequestJudgesOnPartOfTheTime() {
        Imported input({{"messages", xidLine(1.5, "n1", 79) + xidLine(6.5, "n2", 79)},
                        {folderOfDay(4) + "g", gemmFleet()}});
        const Scope early{.until = atMinute(3 * 1440)};
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input, {}, early)), "n1=monitor n2=drain");
        auto request = input.ask({}, {.nodes = {"n1", "n2"}});
        request.judged = early;
        const auto then = verdicts::verdictsFor(request);
        COMPARE_TEXT(unhealthyIn(*then), "n1=drain n2=not_tested");
        VERIFY_CONTAINS(verdicts::conclusionOf(*then).text.text(), "as of 2026-03-05 00:00:00 UTC");
    }

    void anOverruleOutlivesAnImportAndBothVerdictsShow() {
        Imported input({{"g", gemmFleet({{2, 1700}})}});
        VERIFY_REFUSES(
            keepNote(input.workbench.documents(), {now(), {.nodes = {"n2"}}, " ", NodeAction::healthy}),
            "needs a note");
        keepNote(input.workbench.documents(), {now(), {.nodes = {"n2"}}, "GPU swapped", NodeAction::healthy});
        input.add({{"other.csv", "node,rack\na1,r1\n"}});
        const auto row = verdictOn(input, "n2", {"sku=gb300"});
        COMPARE_TEXT(row["action"].text() + " " + row["found"].text() + " " + row["note"].text(),
                     "healthy drain GPU swapped");
    }

    void anOverruleCoversALineThatComesAgainInALongerLogAndNoNewFault() {
        const auto log = routineLines(1, 1) + xidLine(1.5, "n1", 79);
        Imported input({{"a/messages", log}});
        keepNote(input.workbench.documents(), {now(), {.nodes = {"n1"}}, "reseated", NodeAction::healthy});
        input.add({{"b/messages", log + kernelLine(2.5, "n1", "usb 1-1: new device")}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "");
        input.add({{"c/messages", xidLine(3.5, "n1", 48)}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=drain");
        COMPARE_TEXT(verdictOn(input, "n1")["fault"].text(), "xid-48");
    }

    void aNoteAndThenAPassReturnAWornOutNodeToService() {
        Imported input({{"messages", xidLine(1.5, "n1", 64)}, {folderOfDay(2) + "g", gemmFleet()}});
        keepNote(input.workbench.documents(), {now(), {.nodes = {"n1"}}, "GPU swapped", NodeAction::retest});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=retest");
        input.add({{folderOfDay(4) + "g", gemmFleet()}});
        QVERIFY(verdictsOf(input)->with(NodeAction::retest).empty());
        COMPARE_TEXT(verdictOn(input, "n1")["history"].items().at(0)["closed"].text(),
                     "2026-03-06T00:00:00Z");
    }

    void aRepairCountsOnlyIfTheFaultWasClosed() {
        const auto before = gemmFleet({{1, 1600}, {2, 1600}, {40, 1600}});
        const auto after = gemmTable({1850, 1610, 1500, 1851});
        const std::string expected =
            "n2 still_bad 1600>1610, n3 newly_bad 1851>1500, n40 not_retested 1600>, n1 repaired 1600>1850, ";
        Imported input({{"2026-03-01/g", before}, {"2026-03-08/g", after}});
        const auto rounds = comparison::roundsOf(input.snapshot());
        QCOMPARE(rounds.size(), 2U);
        COMPARE_TEXT(changesIn(comparison::compareRounds(input.ask({"sku=gb300"}), rounds[1])), expected);

        Imported earlier({{"g", before}});
        Imported later({{"g", after}, {"i", asPdshPrints("n40", portListing("uuuu"))}});
        COMPARE_TEXT(changesIn(std::make_shared<comparison::Comparison>(comparison::compare(
                         verdictsOf(earlier, {"sku=gb300"}), verdictsOf(later, {"sku=gb300"})))),
                     expected);
    }

    void aHealthReportHasItsCategoryAndTheSerialOfTheGpuAtFault() {
        Imported input(
            {{"g", gemmFleet({{1, 0}, {2, 1600}})},
             {"messages", xidLine(7.5, "n3", 79, "3d") + xidLine(7.5, "n4", 79, "3d")},
             {"q", ofEach("n", 2, 3, gpuListing({"111", "222", "333", "444"}))},
             {folderOfDay(14) + "q", ofEach("n", 4, 4, gpuListing({"111", "222", "777", "444"}))}});
        std::string drafts;
        for (const auto& draft : verdicts::actionsFor(*verdictsOf(input, {"sku=gb300"}), {}).healthReports) {
            drafts += fmt::format("{} {} {}\n", draft.node, draft.category,
                                  draft.body["properties"]["additionalProperties"]["SerialNumber"].text());
        }
        COMPARE_TEXT(drafts, "n1 Resource.Hpc.Unhealthy.HpcMissingGpu \n"
                             "n2 Resource.Hpc.Unhealthy.HpcGenericFailure 222\n"
                             "n3 Resource.Hpc.Unhealthy.XID79FallenOffBus 333\n"
                             "n4 Resource.Hpc.Unhealthy.XID79FallenOffBus \n");
    }

    void aSiteGivesItsOwnCommandsAndNeedsNoAzure() {
        Imported input({{"g", gemmFleet({{1, 1600}})}});
        const auto actions = verdicts::actionsFor(
            *verdictsOf(
                input,
                {"sku=gb300",
                 "verdicts.faults=site = { provider = 'none', drain = 'pbsnodes -o -C {reason} {node}' }\n"
                 "tests.gemm.command = 'our-gemm {hostlist}'"}),
            {});
        QVERIFY(actions.drains.at(0).text.starts_with("pbsnodes -o -C 'GEMM 1,600") &&
                actions.healthReports.empty());
        COMPARE_TEXT(actions.afterRepair.at(0).text, "our-gemm n1");
        for (const auto& [change, complaint] :
             Files{{"faults.xid.class = 'awful'", "its class must be"},
                   {"faults.xid.tset = 'gemm'", "'tset' is not one of its keys"},
                   {"faults.xid.closed_by = ['luck']", "no test 'luck'"},
                   {"faults.mine.like = 'mine'", "leads back to itself"}}) {
            VERIFY_REFUSES(verdictsOf(input, {"verdicts.faults=" + change}), complaint);
        }
    }

    void aDmesgWithAWrongClockIsJudgedByTheSyslogsAndSaidToDiffer() {
        const auto* first = "NVRM: GPU at PCI:0000:3b:00: GPU-1a2b";
        const auto* second = "NVRM: Xid (PCI:0000:3b:00): 119, pid=41, name=python, Timeout waiting for RPC";
        Imported input({{"messages", kernelLine(1.5, "n1", first) + kernelLine(1.5, "n1", second)},
                        {folderOfDay(2) + "g", gemmFleet()}});
        input.add({{"dmesg", fmt::format("[Thu Mar  5 03:00:00 2026] {}\n[Thu Mar  5 03:00:00 2026] {}\n",
                                         first, second)}},
                  {.host = "n1"});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=monitor");
        VERIFY_CONTAINS(findingsIn(*verdictsOf(input)), "shift it by -140400s");
    }

    void oneXidInDmesgAndInSyslogIsOneFault() {
        const std::string xid = "NVRM: Xid (PCI:0000:3b:00): 48, pid=41, name=python, DBE";
        const auto with = [&](const std::string& dmesg) {
            Imported input({{"messages", kernelLine(1.5, "n1", xid)}, {folderOfDay(2) + "g", gemmFleet()}});
            input.add({{"dmesg", dmesg + "\n"}}, {.host = "n1"});
            return unhealthyIn(*verdictsOf(input));
        };
        COMPARE_TEXT(with("[Thu Mar  5 03:00:00 2026] " + xid), "n1=monitor");
        COMPARE_TEXT(with("[ 3600.123456] " + xid), "n1=monitor");
        COMPARE_TEXT(
            with("[Thu Mar  5 03:00:00 2026] NVRM: Xid (PCI:0000:3b:00): 48, pid=77, name=python, DBE"),
            "n1=drain");
    }

    void aBrokenPartIsNoCommonCauseWhileLikeNodesAreWhole() {
        const auto nhc = [](const std::string& message, int failing) {
            return unhealthy(
                {{"h", ofEach("n", 1, failing, "ERROR:  nhc:  Health check failed:  " + message) +
                           ofEach("n", failing + 1, 5, "Node Health Check completed successfully (1s).")}});
        };
        const auto* port = "check_hw_ib:  No IB port mlx5_3:1 is ACTIVE (LinkUp 400 Gb/sec).";
        COMPARE_TEXT(nhc(port, 4), "n1=drain n2=drain n3=drain n4=drain");
        COMPARE_TEXT(nhc(port, 5), "n1=monitor n2=monitor n3=monitor n4=monitor n5=monitor");
        COMPARE_TEXT(nhc("check_gpu_count: Expected to see 8 but found 7. FaultCode: NHC2009", 5),
                     "n1=drain n2=drain n3=drain n4=drain n5=drain");
    }

    void aThermalTestThatFailsOnMostNodesIsToBeRunAgain() {
        COMPARE_TEXT(unhealthy({{"t", "THERMAL TEST FAILED on n1\nTHERMAL TEST FAILED on n2\nTHERMAL TEST "
                                      "FAILED on n3\nTHERMAL TEST FAILED on n4\n"}}),
                     "n1=retest n2=retest n3=retest n4=retest");
    }

    void aTestWhoseFaultWorkClosedIsNotSaidToBePassed() {
        Imported input({{folderOfDay(0) + "i", asPdshPrints("n1", portListing("uuud"))},
                        {"sacct", completedJobs("n1", 2, 300)}});
        VERIFY_CONTAINS(verdictOn(input, "n1")["summary"].text(), "It has results of ibstat;");
    }

    void twoLoginNodesMayShareASparePort() {
        COMPARE_TEXT(unhealthy({{"i", ofEach("gpu", 1, 4, portListing("uuuu")) +
                                          ofEach("login", 1, 2, portListing("ud"))}}),
                     "");
        COMPARE_TEXT(unhealthy({{"i", ofEach("gpu", 1, 2, portListing("uuud"))}}), "gpu1=drain gpu2=drain");
    }

    void aStateWithoutATimeIsNotHealthy() {
        COMPARE_TEXT(
            unhealthy(
                {{"g", gemmTable({1850, 1851, 1850})},
                 {"sinfo",
                  "NODELIST NODES PARTITION STATE\nn1 1 gpu down*\nn2 1 gpu drained\nn3 1 gpu idle\n"}}),
            "n1=retest n2=monitor");
    }

    void aRunThatWaitedInVainLeavesTheNodeUntested() {
        const Files::value_type cut{folderOfDay(9) + "g",
                                    "=== GPU GEMM (ubergemm) performance test ===\n  Nodes         : 5\n\n" +
                                        gemmTable({1850, 1851})};
        COMPARE_TEXT(unhealthy({cut, {"i", ofEach("n", 1, 5, portListing("u"))}}),
                     "n3=not_tested n4=not_tested n5=not_tested");
        COMPARE_TEXT(unhealthy({cut, {folderOfDay(0) + "g", gemmTable({1850, 1851, 1850})}}),
                     "n3=not_tested");
    }

    void verySlowNodesHideNoSlowOneAmongEight() {
        COMPARE_TEXT(unhealthy({{"s", metricTable("triad", {401, 202, 178, 398, 404, 340, 396, 402})}}),
                     "n2=retest n3=retest n6=retest");
    }

    void oneVerySlowGpuInASlowFleetIsThatGpusFault() {
        Imported input({{"g", gemmTable({1750, 1751, 1750, 900, 1751, 1750, 1751, 1750}, 1755)}});
        COMPARE_TEXT(verdictOn(input, "n4", {"sku=gb300"})["fault"].text(), "slow_gpu");
    }

    void anOverruleCoversNoUndatedRunThatCameAfterIt() {
        Imported input({{"a/g", gemmFleet({{1, 1500}})}});
        keepNote(input.workbench.documents(), {now(), {.nodes = {"n1"}}, "reseated", NodeAction::healthy});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input, {"sku=gb300"})), "");
        input.add({{"b/g", gemmFleet({{1, 1600}})}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input, {"sku=gb300"})), "n1=drain");
    }

    void aBadLinkThatPassesAgainStaysInTheHistory() {
        COMPARE_TEXT(
            underGb300({{"2026-03-01/a", NcclSample{"n[1-2]", 450}.text() + NcclSample{"n[1,3]"}.text() +
                                             NcclSample{"n[2-3]"}.text()},
                        {"2026-03-04/a", NcclSample{"n[1-2]"}.text()}}),
            "n1=monitor n2=monitor");
    }

    void filesThatCouldNotBeReadAreAFinding() {
        Imported input({{"g", gemmFleet()}, {"notes.bin", std::string("\x01\x02\0\0\x03", 5)}});
        VERIFY_CONTAINS(findingsIn(*verdictsOf(input)), "no verdict rests on it: notes.bin");
    }
};

FAULTLINE_TEST(VerdictsTest)

} // namespace faultline::testing

#include "verdicts_test.moc"
