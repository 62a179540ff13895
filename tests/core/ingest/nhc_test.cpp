#include "core/features/verdicts/actions.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class NhcTest : public QObject {
    Q_OBJECT

    static std::string failure(std::string_view message) {
        return fmt::format("ERROR:  nhc:  Health check failed:  {}\n", message);
    }

    static std::string exitLine(int status) {
        return fmt::format("Health checks completed with exit code: {}.\n", status);
    }

    static std::string after(const std::string& log) { return unhealthy({{"out", asPdshPrints("n1", log)}}); }

    static std::string categoryOf(const std::string& log) {
        Imported input({{"out", asPdshPrints("n1", log)}});
        const auto drafts = verdicts::actionsFor(*verdictsOf(input), {}).healthReports;
        return drafts.empty() ? "" : drafts[0].category.substr(drafts[0].category.rfind('.') + 1);
    }

private slots:
    void eachFaultCodeHasAzuresCategory() {
        const std::map<int, const char*> categories = {{2001, "HpcGenericFailure"},
                                                       {2002, "MissingIB"},
                                                       {2003, "IBPerformance"},
                                                       {2004, "IBPortDown"},
                                                       {2005, "IBPortFlapping"},
                                                       {2007, "HpcRowRemapFailure"},
                                                       {2008, "HpcInforomCorruption"},
                                                       {2009, "HpcMissingGpu"},
                                                       {2010, "ManualInvestigation"},
                                                       {2011, "XID95UncontainedECCError"},
                                                       {2012, "XID94ContainedECCError"},
                                                       {2013, "XID79FallenOffBus"},
                                                       {2014, "XID48DoubleBitECC"},
                                                       {2015, "UnhealthyGPUNvidiasmi"},
                                                       {2016, "NvLink"},
                                                       {2017, "HpcDcgmiThermalReport"},
                                                       {2018, "ECCPageRetirementTableFull"},
                                                       {2019, "DBEOverLimit"},
                                                       {2020, "HpcGpuDcgmDiagFailure"},
                                                       {2021, "GPUMemoryBWFailure"},
                                                       {2022, "CPUPerformance"},
                                                       {2023, "HpcGenericFailure"}};
        for (const auto& [code, category] : categories) {
            COMPARE_TEXT(categoryOf(failure(fmt::format("-e check_it: bad. FaultCode: NHC{}", code))),
                         category);
        }
    }

    void aCodeMayStandLinesBelowItsFailure() {
        COMPARE_TEXT(categoryOf(failure("ERROR: ") +
                                "\t check_SBE_ecc: Retirement Table Full\n. FaultCode: NHC2018\n"),
                     "ECCPageRetirementTableFull");
    }

    void aCheckThatCouldNotRunIsToBeRunAgain() {
        COMPARE_TEXT(after(failure("check_gpu_bw: failed to parse results. FaultCode: NHCNA")), "n1=retest");
        COMPARE_TEXT(after(failure(R"(Script timed out while executing "check_fs_mount /home".)")),
                     "n1=retest");
        COMPARE_TEXT(after("Running health checks using a.conf and outputting to a.log\n"), "n1=retest");
        COMPARE_TEXT(after(exitLine(127)), "n1=retest");
    }

    void onlyALaterRunClearsAFailure() {
        const auto bad = failure("check_gpu_xid: GPU Xid errors detected. FaultCode: NHC2001") +
                         "SUCCESS:  nhc:  Health check passed:  check_gpu_xid:  passed.\n";
        COMPARE_TEXT(after(bad), "n1=drain");
        COMPARE_TEXT(after(bad + exitLine(0)), "n1=drain");
        COMPARE_TEXT(after(bad + exitLine(1) + exitLine(0)), "n1=monitor");
    }

    void theHelpersDateARunAndTellItsResult() {
        const auto marked = [](const char* day, const char* state) {
            return fmt::format("202603{} 09:00:00 [slurm] /usr/libexec/nhc/node-mark-{}\n", day, state);
        };
        const auto bad = failure("check_fs_mount:  /home not mounted") +
                         marked("02", "offline n1 check_fs_mount:  /home not mounted");
        COMPARE_TEXT(after(marked("01", "online n1") + bad), "n1=drain");
        COMPARE_TEXT(after(bad + marked("03", "online n1")), "n1=monitor");
        COMPARE_TEXT(
            after(bad + marked("03", "online n1") + marked("04", "online n1") + marked("20", "online n1")),
            "");
    }

    void aRunThatPassesKeepsItsWarning() {
        COMPARE_TEXT(
            after("WARNING:  nhc:  Nearing a failure threshold:  check_gpu_bw: 49 GB/s\n" + exitLine(0)),
            "n1=monitor");
    }

    void gatheredResultsNameTheirNodes() {
        COMPARE_TEXT(unhealthy({{"out", "NHC-RESULT n1 | Healthy\nNHC-RESULT n2 | " +
                                            failure("check_hw_eth:  no ib0")}}),
                     "n2=drain");
    }
};

FAULTLINE_TEST(NhcTest)

} // namespace faultline::testing

#include "nhc_test.moc"
