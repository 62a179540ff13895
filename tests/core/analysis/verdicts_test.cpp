#include "core/analysis/verdicts/describe.h"
#include "core/inquiry/inspection.h"
#include "core/model/text.h"
#include "core/report/actions.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/job_history.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// The gb300 baseline expects 1,850 TFlops, warns under 1,785 and drains under 1,720.
class VerdictsTest : public QObject {
    Q_OBJECT

    /// 40 nodes at 1,850 and 1,851, but for these.
    static std::string fleet(const std::map<int, double>& odd = {}) {
        std::vector<double> values;
        for (int node = 1; node <= 40; ++node) {
            values.push_back(odd.contains(node) ? odd.at(node) : 1850 + (node % 2));
        }
        return gemmTable(values);
    }

    static verdicts::Decided decide(Imported& input,
                                    const std::vector<std::string>& settings = {"sku=gb300"}) {
        return answer(input.inquiry, input.ask(settings)).verdicts;
    }

    /// "n1=drain n2=retest", for all that are not healthy.
    static std::string unhealthy(const Files& files,
                                 const std::vector<std::string>& settings = {"sku=gb300"}) {
        Imported input(files);
        const auto decided = decide(input, settings);
        std::vector<std::string> parts;
        for (const auto& verdict : decided->all) {
            if (verdict.action() != NodeAction::healthy) {
                parts.push_back(
                    fmt::format("{}={}", decided->hostOf(verdict).name, termOf(verdict.action()).key));
            }
        }
        return join(parts, " ");
    }

    static std::string xid(const char* day, int number, const char* node = "n3") {
        return fmt::format("2026-03-{}T10:00:00Z {} kernel: NVRM: Xid (PCI:0000:3b:00): {}, pid=1, x\n", day,
                           node, number);
    }

private slots:
    void linesDrainAndWarnAndANameAloneIsNotTested() {
        COMPARE_TEXT(
            unhealthy({{"g", fleet({{1, 1700}, {2, 1770}, {3, 0}})}, {"racks.csv", rackTable(1, 41)}}),
            "n1=drain n2=retest n3=drain n41=not_tested");
    }

    void aPeerFlagWithinOnePercentIsOnlyMonitored() {
        COMPARE_TEXT(unhealthy({{"g", fleet({{1, 1840}})}}), "n1=monitor");
        COMPARE_TEXT(unhealthy({{"g", fleet({{1, 1825}})}}), "n1=retest");
    }

    void theDrainTierDrainsOnlyOnTheSecondRun() {
        const auto low = fleet({{1, 1800}});
        COMPARE_TEXT(unhealthy({{"2026-03-01/g", fleet()}, {"2026-03-08/g", low}}), "n1=retest");
        COMPARE_TEXT(unhealthy({{"2026-03-01/g", low}, {"2026-03-08/g", low}}), "n1=drain");
    }

    void aLaterPassClearsOneFaultAndNeverARecurringOne() {
        const auto bad = fleet({{1, 1600}});
        COMPARE_TEXT(unhealthy({{"2026-03-01/g", bad}, {"2026-03-08/g", fleet()}}), "");
        COMPARE_TEXT(unhealthy({{"2026-03-01/g", bad},
                                {"2026-03-02/g", fleet()},
                                {"2026-03-03/g", bad},
                                {"2026-03-08/g", fleet()}}),
                     "n1=drain");
        COMPARE_TEXT(unhealthy({{"2026-03-08/g", fleet()}, {"messages", xid("09", 79)}}), "n3=drain");
        COMPARE_TEXT(unhealthy({{"2026-03-08/g", fleet()}, {"messages", xid("02", 79)}}), "n3=monitor");
        COMPARE_TEXT(unhealthy({{"2026-03-08/g", fleet()}, {"messages", xid("02", 79) + xid("04", 79)}}),
                     "n3=drain");
    }

    void anApplicationsXidIsNoCharge() {
        COMPARE_TEXT(unhealthy({{"g", fleet()}, {"messages", xid("09", 13)}}), "");
    }

    void aLowRackIsOneFindingAndOnlyItsWorstNodeIsDrained() {
        const Files files = {{"g", fleet({{1, 1760}, {2, 1761}, {3, 1762}, {4, 1759}, {5, 1600}})},
                             {"racks.csv", rackTable(8, 5)}};
        COMPARE_TEXT(unhealthy(files), "n1=monitor n2=monitor n3=monitor n4=monitor n5=drain");
        Imported input(files);
        VERIFY_CONTAINS(verdicts::findingsOf(*decide(input)).at(1).remark.text.text(), "r1 is off in GEMM");
    }

    void aFaultOfManyNodesAtOnceDrainsNone() {
        std::string log;
        for (int node = 1; node <= 12; ++node) {
            log += xid("09", 74, fmt::format("n{}", node).c_str());
        }
        QVERIFY(!contains(unhealthy({{"g", fleet()}, {"messages", log}}), "drain"));
        COMPARE_TEXT(unhealthy({{"g", fleet()}, {"messages", xid("09", 74)}}), "n3=drain");
    }

    void aFaultOfMostNodesOverWeeksDrainsOnlyTheOneThatKeepsHavingIt() {
        std::string log;
        for (int day = 1; day <= 28; ++day) {
            const auto date = fmt::format("{:02}", day);
            log += xid(date.c_str(), 79, fmt::format("n{}", day).c_str()) + xid(date.c_str(), 79, "n40");
        }
        const auto actions = unhealthy({{"g", fleet()}, {"messages", log}});
        QVERIFY2(actions.ends_with("n28=monitor n40=drain") &&
                     actions.find("drain") == actions.rfind("drain"),
                 actions.c_str());
    }

    void sharingASlowRunWithABadNodeDrainsNobodyElse() {
        COMPARE_TEXT(unhealthy({{"rack", NcclSample{"n[1-4]", 450}.text()},
                                {"a", NcclSample{"n[1-2]", 450}.text()},
                                {"b", NcclSample{"n[1,3]", 450}.text()},
                                {"c", NcclSample{"n[2-3]"}.text()}}),
                     "n1=drain n4=retest");
    }

    void aBlackHoleIsDrained() {
        COMPARE_TEXT(unhealthy({{"sacct", JobHistory().kill("n3", 20).text()}}, {}), "n3=drain");
    }

    void anOverruleOutlivesAnImportAndBothVerdictsShow() {
        Imported input({{"g", fleet({{2, 1700}})}});
        VERIFY_REFUSES(keepNote(input.inquiry, {now(), {.nodes = {"n2"}}, " ", NodeAction::healthy}),
                       "needs a note");
        keepNote(input.inquiry, {now(), {.nodes = {"n2"}}, "GPU swapped", NodeAction::healthy});
        input.add({{"other.csv", "node,rack\na1,r1\n"}});
        const auto rows = verdicts::verdictTable(decide(input)).records();
        const auto& row = entryOf(rows, "node", "n2");
        COMPARE_TEXT(row["action"].text() + " " + row["found"].text() + " " + row["note"].text(),
                     "healthy drain GPU swapped");
    }

    void aRepairCountsOnlyIfTheSameTestPassed() {
        Imported input({{"2026-03-01/g", fleet({{1, 1600}, {2, 1600}, {40, 1600}})},
                        {"2026-03-08/g", gemmTable({1850, 1610, 1500, 1851})}});
        const auto rounds = verdicts::roundsOf(input.snapshot());
        QCOMPARE(rounds.size(), 2U);
        const auto rows =
            verdicts::changeTable(input.inquiry.verdicts().compareRounds(input.ask({"sku=gb300"}), rounds[1]))
                .records();
        std::string changes;
        for (const auto& row : rows.items()) {
            changes += fmt::format("{} {} {}>{}, ", row["node"].text(), row["change"].text(),
                                   row["value_before"].text(), row["value_after"].text());
        }
        COMPARE_TEXT(changes, "n2 still_bad 1600>1610, n3 newly_bad 1851>1500, n40 not_retested 1600>, n1 "
                              "repaired 1600>1850, ");
    }

    void aHealthReportHasItsCategoryAndTheSerialOfTheGpuAtFault() {
        const auto gpu = [](const char* bus, const char* serial) {
            return fmt::format(
                "GPU 00000000:{}:00.0\n    Product Name : X\n    Serial Number : {}\n    Clocks\n", bus,
                serial);
        };
        Imported input({{"g", fleet({{1, 0}, {2, 1600}})}, {"messages", xid("09", 79)}});
        const auto listing = "==============NVSMI LOG==============\nAttached GPUs : 4\n" + gpu("1A", "111") +
                             gpu("2A", "222") + gpu("3B", "333") + gpu("4A", "444");
        input.add({{"two.txt", listing}}, {.host = "n2"});
        input.add({{"three.txt", listing}}, {.host = "n3"});
        const auto decided = decide(input);
        std::string drafts;
        for (const auto& draft : report::actionsFor(*decided, {}).healthReports) {
            drafts += fmt::format("{} {} {} lacks {}\n", draft.node, draft.category,
                                  draft.body["properties"]["additionalProperties"]["SerialNumber"].text(),
                                  draft.toFillIn.size());
        }
        COMPARE_TEXT(drafts, "n1 Resource.Hpc.Unhealthy.HpcMissingGpu  lacks 7\nn2 "
                             "Resource.Hpc.Unhealthy.HpcGenericFailure 222 lacks 5\n"
                             "n3 Resource.Hpc.Unhealthy.XID79FallenOffBus 333 lacks 4\n");
    }
};

FAULTLINE_TEST(VerdictsTest)

} // namespace faultline::testing

#include "verdicts_test.moc"
