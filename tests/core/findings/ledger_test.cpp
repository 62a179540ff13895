#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

/// What opens and closes each class of fault. The expected actions are those of the table in
/// docs/verdicts.md.
class LedgerTest : public QObject {
    Q_OBJECT

    static std::string longDcgmPass(int day) {
        return asPdshPrints("n1",
                            dcgmTable({"software|Pass", "memory|Pass", "pcie|Pass", "diagnostic|Pass"})) +
               fmt::format("n1: day {}\n", day);
    }

    static std::string correctedErrors(const char* node, double day, int bursts) {
        std::string text;
        for (int burst = 0; burst < bursts; ++burst) {
            text += kernelLine(day + (burst * 0.01), node, "EDAC MC0: 1 CE memory read error on DIMM_A1");
        }
        return text;
    }

private slots:
    void anUnusableGpuDrainsUntilABootAndIsRetestedAfterIt() {
        const auto log = routineLines(2, 3) + xidLine(1.5, "n1", 79);
        COMPARE_TEXT(unhealthy({{"messages", log}}), "n1=drain");
        COMPARE_TEXT(unhealthy({{"messages", log + bootLine(1.6, "n1")}}), "n1=retest");
        COMPARE_TEXT(unhealthy({{"messages", log + bootLine(1.45, "n1")}}), "n1=drain");
    }

    void aDaysWorkIsADayAndFiveJobsAndAWeekLaterTheFaultIsHistory() {
        const auto withJobs = [](int lastDay, int jobs, const std::vector<std::string>& settings = {}) {
            return unhealthy({{"messages", routineLines(2, lastDay) + xidLine(1.5, "n1", 79)},
                              {"sacct", completedJobs("n1", 1.6, jobs)}},
                             settings);
        };
        COMPARE_TEXT(withJobs(1, 5), "n1=drain");
        COMPARE_TEXT(withJobs(3, 4), "n1=drain");
        COMPARE_TEXT(withJobs(3, 5), "n1=monitor");
        COMPARE_TEXT(withJobs(10, 5), "");
        COMPARE_TEXT(withJobs(3, 4, {"verdicts.work_jobs=4", "verdicts.monitor_days=0"}), "");
    }

    void onlyALaterPassUnderLoadClosesAnXid() {
        const Files::value_type log{"messages", xidLine(3.5, "n1", 119)};
        COMPARE_TEXT(unhealthy({log, {folderOfDay(5) + "d", longDcgmPass(5)}}), "n1=monitor");
        COMPARE_TEXT(unhealthy({log, {folderOfDay(2) + "d", longDcgmPass(2)}}), "n1=drain");
        COMPARE_TEXT(unhealthy({log, {folderOfDay(3) + "d", longDcgmPass(3)}}), "n1=drain");
        COMPARE_TEXT(
            unhealthy({log, {folderOfDay(5) + "d", asPdshPrints("n1", dcgmTable({"software|Pass"}))}}),
            "n1=drain");
        Imported undated({log, {"d", longDcgmPass(5)}});
        VERIFY_CONTAINS(verdictOn(undated, "n1")["summary"].text(), "nothing shows that this came later");
    }

    void aTestThatLeftTheGpuOutClosesNothing() {
        const Files::value_type lost{"messages", xidLine(1.5, "n1", 79, "3e")};
        const Files::value_type before{folderOfDay(0) + "q",
                                       asPdshPrints("n1", gpuListing({"1", "2", "3", "4"}))};
        const auto after = [](const std::string& text) {
            return Files::value_type(folderOfDay(3) + "d", asPdshPrints("n1", text));
        };
        const auto dcgm = [](const std::string& last) {
            return dcgmTable({"pcie|Pass", " |GPU0: Pass", " |GPU1: Pass", " |GPU2: Pass", " |" + last});
        };
        COMPARE_TEXT(unhealthy({lost, before, after(dcgm("GPU3: Pass"))}), "n1=monitor");
        COMPARE_TEXT(unhealthy({lost, before, after(dcgm("GPU3: Skip"))}), "n1=drain");
        COMPARE_TEXT(unhealthy({lost, before, after(dcgm(" "))}), "n1=drain");
        COMPARE_TEXT(unhealthy({lost, before, after(dcgmTable({"pcie|Pass", " |GPU3: Pass"}))}),
                     "n1=monitor");
        COMPARE_TEXT(unhealthy({lost, after(gpuListing({"1", "2", "3"}) + dcgmTable({"pcie|Pass"}))}),
                     "n1=drain");

        const Files::value_type ofThree{
            folderOfDay(3) + "g",
            "hostname,gpu0_gflops,gpu1_gflops,gpu2_gflops\nn1,1850000,1850000,1850000\n"};
        COMPARE_TEXT(unhealthy({lost, before, ofThree}), "n1=drain");
        COMPARE_TEXT(unhealthy({{folderOfDay(0) + "g", gemmFleet({{1, 0}})}, ofThree}), "n1=drain");
    }

    void aCardIsKnownByItsUuidWhereNoSerialIsGiven() {
        const auto with = [](const std::string& uuid) {
            return unhealthy(
                {{"messages",
                  kernelLine(1.5, "n1",
                             "NVRM: GPU at PCI:0000:3b:00: GPU-11111111-1111-1111-1111-111111111111") +
                      xidLine(1.5, "n1", 64)},
                 {folderOfDay(4) + "q",
                  asPdshPrints("n1", gpuListing({"N/A"}, "    GPU UUID : GPU-" + uuid + "\n") +
                                         dcgmTable({"pcie|Pass"}))}});
        };
        COMPARE_TEXT(with("11111111-1111-1111-1111-111111111111"), "n1=drain");
        COMPARE_TEXT(with("22222222-1111-1111-1111-111111111111"), "n1=monitor");
    }

    void aFailedRemapThatDcgmiFoundIsNotClosedByItsNextPass() {
        const auto failure = dcgmTable(
            {"software|Fail", " |GPU0: Fail", "Warning: GPU0|GPU 0 had errors and row remapping failed."});
        COMPARE_TEXT(unhealthy({{folderOfDay(0) + "d", asPdshPrints("n1", failure)},
                                {folderOfDay(2) + "d", asPdshPrints("n1", dcgmTable({"software|Pass"}))}}),
                     "n1=drain");
    }

    void timeClosesNoFaultThatWasTheNodesLastWords() {
        const auto log = routineLines(1, 20) +
                         kernelLine(1.5, "n2", "NMI watchdog: Watchdog detected hard LOCKUP on cpu 3");
        COMPARE_TEXT(unhealthy({{"messages", log}}), "n2=monitor");
        COMPARE_TEXT(unhealthy({{"messages", log + kernelLine(2.5, "n2", "usb 1-1: new device")}}), "");
    }

    void aFloodOfWarningsCountsWhileHalfTheLikeNodesAreSpared() {
        const auto on = [](int nodes) {
            auto log = routineLines(10, 1);
            for (int burst = 0; burst < 40; ++burst) {
                for (int node = 1; node <= nodes; ++node) {
                    log += kernelLine(burst / 48.0, fmt::format("n{}", node),
                                      "EDAC MC0: 1 CE memory read error on CPU_SrcID#0_Ha#0_Chan#1_DIMM#0");
                }
            }
            return unhealthy({{"messages", log}});
        };
        COMPARE_TEXT(on(4), "n1=monitor n2=monitor n3=monitor n4=monitor");
        COMPARE_TEXT(on(9), "");
    }

    void aFailedTestNeedsAPassOfThatTest() {
        const Files::value_type failure{folderOfDay(1) + "d",
                                        asPdshPrints("n1", dcgmTable({"Targeted Stress|Fail - All"}))};
        COMPARE_TEXT(
            unhealthy(
                {failure, {folderOfDay(2) + "d", longDcgmPass(2)}, {"sacct", completedJobs("n1", 3, 99)}}),
            "n1=drain");
        COMPARE_TEXT(
            unhealthy(
                {failure, {folderOfDay(2) + "d", asPdshPrints("n1", dcgmTable({"targeted_stress|Pass"}))}}),
            "n1=monitor");
    }

    void aPortIsNotMendedByVanishingFromTheListing() {
        const Files::value_type failure{folderOfDay(1) + "i", asPdshPrints("n1", portListing("uuud"))};
        COMPARE_TEXT(unhealthy({failure, {folderOfDay(2) + "i", asPdshPrints("n1", portListing("uuu"))}}),
                     "n1=drain");
        COMPARE_TEXT(unhealthy({failure, {folderOfDay(2) + "i", asPdshPrints("n1", portListing("uuuu"))}}),
                     "n1=monitor");
    }

    void aWornOutGpuNeedsAnotherSerialAndThenAPass() {
        Files files = {{"messages", xidLine(1.5, "n1", 64)},
                       {folderOfDay(0) + "s", asPdshPrints("n1", gpuListing({"111", "222"}))},
                       {folderOfDay(2) + "d", longDcgmPass(2)},
                       {folderOfDay(3) + "s", asPdshPrints("n1", gpuListing({"111", "999"}))}};
        COMPARE_TEXT(unhealthy(files), "n1=drain");
        files.emplace_back(folderOfDay(4) + "s", asPdshPrints("n1", gpuListing({"333", "999"})));
        COMPARE_TEXT(unhealthy(files), "n1=retest");
        files.emplace_back(folderOfDay(5) + "d", longDcgmPass(5));
        COMPARE_TEXT(unhealthy(files), "n1=monitor");
    }

    void aWornOutGpuTakesItsFaultToItsNextNode() {
        const auto serialLines = kernelLine(1.5, "n1", "NVRM: GPU at PCI:0000:3b:00: GPU-1a2b") +
                                 kernelLine(1.5, "n1", "NVRM: GPU Board Serial Number: 111");
        Imported input({{"messages", serialLines + xidLine(1.5, "n1", 64)},
                        {folderOfDay(4) + "s",
                         asPdshPrints("n1", gpuListing({"333"})) + asPdshPrints("n2", gpuListing({"111"}))}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=retest n2=drain");
        VERIFY_CONTAINS(verdictOn(input, "n2")["summary"].text(), "the card 111, which wore out in n1");
    }

    void aFaultThatComesBackWearsOutOnlyItsOwnGpuAndOnlyIfLikeNodesAreBetter() {
        const auto twice = [](const char* node, const char* secondBus) {
            return xidLine(1.5, node, 79) + xidLine(3.5, node, 79, secondBus);
        };
        const auto actionOfFirst = [](const std::string& log) {
            Imported input({{"messages", log},
                            {folderOfDay(2) + "g", gemmFleet()},
                            {folderOfDay(5) + "g", gemmFleet()}});
            const auto verdict = verdictOn(input, "n1");
            return verdict["action"].text() + " " + verdict["remedy_kind"].text();
        };
        COMPARE_TEXT(actionOfFirst(twice("n1", "3b")), "drain replace");
        COMPARE_TEXT(actionOfFirst(twice("n1", "4c")), "monitor reboot");
        std::string everywhere;
        for (int node = 1; node <= 30; ++node) {
            everywhere += twice(fmt::format("n{}", node).c_str(), "3b");
        }
        COMPARE_TEXT(actionOfFirst(everywhere), "monitor reboot");
    }

    void aWarningCountsWhenRepeatedAndAboveLikeNodesUntilAQuietWeek() {
        COMPARE_TEXT(unhealthy({{"messages", routineLines(8, 3) + correctedErrors("n1", 1, 3)}}),
                     "n1=monitor");
        COMPARE_TEXT(unhealthy({{"messages", routineLines(8, 9) + correctedErrors("n1", 1, 3)}}), "");
        Imported seldom({{"messages", routineLines(8, 3) + correctedErrors("n1", 1, 2)}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(seldom)), "");
        VERIFY_CONTAINS(verdictOn(seldom, "n1")["summary"].text(),
                        "Too seldom to count, or no more than on like nodes: “Corrected memory error”");
        auto everywhere = routineLines(8, 3) + correctedErrors("n8", 1, 20);
        for (const auto* node : {"n1", "n2", "n3", "n4", "n5"}) {
            everywhere += correctedErrors(node, 1, 4);
        }
        COMPARE_TEXT(unhealthy({{"messages", everywhere}}), "n8=monitor");
    }

    void noDayIsQuietAfterANodesOwnLogHasEnded() {
        COMPARE_TEXT(unhealthy({{"one.log", correctedErrors("n9", 1, 5)}, {"messages", routineLines(2, 30)}}),
                     "n9=monitor");
    }

    void aLogOfNothingButErrorsIsNoSignOfHealth() {
        COMPARE_TEXT(unhealthy({{"messages",
                                 routineLines(1, 1) + kernelLine(1, "n2", "ERROR: data storage interrupt")}}),
                     "n2=not_tested");
    }

    void aFloodOfAnUnknownKernelErrorIsAWarning() {
        auto log = routineLines(4, 1);
        for (int line = 0; line < 120; ++line) {
            log += kernelLine(0.5 + (line / 1440.0), "n2", fmt::format("fpga0: request {} failed", line)) +
                   kernelLine(0.5 + (line / 1440.0), "n3", fmt::format("fpga0: request {} served", line));
        }
        COMPARE_TEXT(unhealthy({{"messages", log}}), "n2=monitor");
    }

    void aBmcEndsOnlyWhatThatSensorReported() {
        const auto withEnd = [](const char* sensor) {
            Imported input(
                {{"sel",
                  fmt::format("1 | 03/13/2026 | 09:00:00 | Power Supply PS2 | Failure detected | Asserted\n"
                              "2 | 03/13/2026 | 09:05:00 | Power Supply {} | Failure detected | Deasserted\n",
                              sensor)}},
                {.host = "n1"});
            return verdictOn(input, "n1")["history"].items().at(0)["closed_by"].text();
        };
        COMPARE_TEXT(withEnd("PS2"), "source");
        COMPARE_TEXT(withEnd("PS1"), "");
    }

    void bit61OfAMachineCheckSaysWhetherItWasCorrected() {
        const auto withStatus = [](const char* words, const char* status) {
            return unhealthy(
                {{"messages", kernelLine(1, "n1", "eth0: link up") +
                                  kernelLine(1, "n1",
                                             fmt::format("mce: [Hardware Error]: CPU 3: {}: 0 Bank 8: {}",
                                                         words, status))}});
        };
        COMPARE_TEXT(withStatus("Machine Check Exception", "cc00008000010090"), "");
        COMPARE_TEXT(withStatus("Machine Check Exception", "fe00008000010090"), "n1=retest");
        COMPARE_TEXT(withStatus("Machine Check", "be00000000800400"), "n1=retest");
    }

    void aPanicIsRetestedUntilASignOfLife() {
        const auto log =
            routineLines(2, 1) + kernelLine(2.5, "n1", "Kernel panic - not syncing: Fatal exception");
        COMPARE_TEXT(unhealthy({{"messages", log}}), "n1=retest");
        COMPARE_TEXT(unhealthy({{"messages", log + bootLine(2.6, "n1")}}), "n1=monitor");
        Imported uptimes({{"dmesg", "[  10.000000] usb 1-1: new device\n[ 900.100000] Kernel panic - not "
                                    "syncing: Fatal exception\n"}},
                         {.host = "n1"});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(uptimes)), "n1=retest");
    }

    void theDriverEndsItsOwnCallForAReset() {
        const auto change = [](double day, const char* from, const char* to) {
            return kernelLine(
                day, "n1",
                fmt::format("NVRM: Xid (PCI:0000:3b:00): 154, GPU recovery action changed from {} to {}",
                            from, to));
        };
        const auto asks = change(1, "0x0 (None)", "0x1 (GPU Reset Required)");
        COMPARE_TEXT(unhealthy({{"messages", asks}}), "n1=drain");
        COMPARE_TEXT(unhealthy({{"messages", asks + change(1.1, "0x1 (GPU Reset Required)", "0x0 (None)")}}),
                     "n1=monitor");
    }

    void aJobsOwnXidIsNoFaultUnlessTheSiteSaysSo() {
        const Files files = {{"messages", xidLine(1, "n1", 31)}};
        COMPARE_TEXT(unhealthy(files), "");
        COMPARE_TEXT(unhealthy(files, {"verdicts.faults=faults.xid-31.class = 'doubt'"}), "n1=retest");
    }

    void theHistoryTellsWhenEachFaultOpenedAndWhatClosedIt() {
        Imported input({{"messages", xidLine(1.5, "n1", 79) + xidLine(6.25, "n1", 48, "3c")},
                        {folderOfDay(0) + "s", asPdshPrints("n1", gpuListing({"111", "222"}))},
                        {folderOfDay(3) + "d", longDcgmPass(3)}});
        std::string rows;
        const auto verdict = verdictOn(input, "n1");
        for (const auto& row : verdict["history"].items()) {
            for (const auto* key : {"fault", "serial", "opened", "closed", "closed_by", "action"}) {
                rows += row[key].text() + ",";
            }
            rows += "\n";
        }
        COMPARE_TEXT(rows, "xid-79,111,2026-03-03T12:00:00Z,2026-03-05T00:00:00Z,test,monitor,\n"
                           "xid-48,222,2026-03-08T06:00:00Z,,,drain,\n");
    }
};

FAULTLINE_TEST(LedgerTest)

} // namespace faultline::testing

#include "ledger_test.moc"
