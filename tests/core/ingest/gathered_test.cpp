// Files that hold other files: bug reports, sos reports and captures of several commands.
#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/log_samples.h"
#include "tests/support/report_samples.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {
namespace gathered {
namespace {

const std::string lostGpu = "NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.";
const std::string sosRoot = "sosreport-n3-urgent-01234567-2026-03-02-abcdefg/";

/// "dmesg=dmesg ibstat=ibstat": the name and the format of each source.
std::string formatsIn(Imported& input) {
    std::vector<std::string> all;
    for (const auto& source : input.snapshot().sources()) {
        all.push_back(fmt::format("{}={}", source.name(), source.format));
    }
    return join(all, ", ");
}

std::string allWarnings(Imported& input) {
    std::string all;
    for (const auto& source : input.snapshot().sources()) {
        all += join(source.warnings, "\n");
    }
    return all;
}

} // namespace
} // namespace gathered

class GatheredTest : public QObject {
    Q_OBJECT

private slots:
    void aBugReportGivesEachSectionToItsReaderAndWarnsOfNothing() {
        Imported input(
            {{"nvidia-bug-report.log.gz", archiveOf({{"x", BugReportSample{"n3"}.text()}}, "raw", "gzip")}});
        COMPARE_TEXT(gathered::formatsIn(input),
                     "nvidia-bug-report.log.gz=nvidia-bug-report, dmesg=dmesg, ibstat=ibstat, "
                     "journalctl -b -0=syslog, nvidia-smi --query=nvidia-smi-q");
        COMPARE_TEXT(gathered::allWarnings(input), "");
        COMPARE_TEXT(verdictOn(input, "n3")["action"].text(), "healthy");
    }

    void aBugReportsLinesAreOnOneClockAndOfOneNode() {
        // The sample's node is six hours behind UTC, and called itself "image" when it booted at 01:00.
        Imported input({{"a.log", BugReportSample{"n3", gathered::lostGpu}.text()}});
        COMPARE_TEXT(column(*logOf(input), "time node"),
                     "2026-03-02T07:00:00Z n3, 2026-03-02T07:00:12Z n3, 2026-03-02T07:00:12Z n3, "
                     "2026-03-02T08:00:00Z n3, 2026-03-02T08:00:00Z n3");
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n3=drain");
    }

    void aFaultOfAnEarlierBootIsRetested() {
        BugReportSample report{"n3"};
        report.earlierBoot = "Dec 30 22:00:00 n3 kernel: " + gathered::lostGpu + "\n";
        Imported input({{"a.log", report.text()}});
        VERIFY_CONTAINS(column(*logOf(input), "time"), "2025-12-31T04:00:00Z");
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n3=retest");
    }

    void reportsThatWereJoinedStayOfTheirOwnNodes() {
        Imported input(
            {{"all.log", BugReportSample{"n3"}.text() + BugReportSample{"n4", gathered::lostGpu}.text()}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n4=drain");
        COMPARE_TEXT(verdictOn(input, "n3")["action"].text() + gathered::allWarnings(input), "healthy");
    }

    void aBugReportShowsThatItsNodeHasGpusThoughItsDriverIsDead() {
        auto dead = BugReportSample{"lab"}.text();
        const auto start = dead.find("==============NVSMI");
        dead.replace(start, dead.find("/usr/bin/nvidia-smi --query --unit") - start,
                     "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system.\n\n");
        COMPARE_TEXT(unhealthy({{"a.log", dead}, {"b.log", BugReportSample{"n3"}.text()}}), "lab=drain");
    }

    void aRebootAfterTheDriversLinesIsNoCrash() {
        BugReportSample report{"n3"};
        report.earlierBoot = "Mar 01 22:00:00 n3 nvidia-persistenced[9]: Local RPC services initialized\n";
        COMPARE_TEXT(unhealthy({{"a.log", report.text()}}), "");
    }

    void aBugReportThatEndsBeforeItsListingIsNotHealth() {
        const auto whole = BugReportSample{"n3"}.text();
        Imported input({{"a.log", whole.substr(0, whole.find("/usr/bin/nvidia-smi"))}});
        VERIFY_CONTAINS(input.warnings("a.log"), "cut short, or the script hung");
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n3=retest");
    }

    void aBugReportKeepsOnlyWhatIsReadAndCountsOnce() {
        const Files files{{"a.log", BugReportSample{"n3"}.text()}};
        Imported input(files);
        QVERIFY(!input.source("a.log").kept);
        QVERIFY(std::ranges::all_of(input.add(files),
                                    [](const Source& s) { return s.status == SourceStatus::duplicate; }));
        QCOMPARE(input.snapshot().sources().size(), 5U);
    }

    void anSosReportIsOfItsHostAndZoneInAnyOrder() {
        Files files{
            {gathered::sosRoot + "sos_commands/kernel/dmesg_-T",
             "[Mon Mar  2 02:00:00 2026] " + gathered::lostGpu + "\n"},
            {gathered::sosRoot + "sos_commands/kernel/dmesg", "[ 3600.000000] " + gathered::lostGpu + "\n"},
            {gathered::sosRoot + "sos_commands/infiniband/ibstat", "timeout: failed to run command\n"},
            {gathered::sosRoot + "sos_commands/process/ps_aux", "USER PID CPU\nroot 1 0.5\nada 2 1.5\n"},
            {gathered::sosRoot + "var/log/Xorg.0.log", "[    12.345] (II) Module loaded\n"},
            {gathered::sosRoot + "sos_commands/date/date", "Mon Mar  2 09:00:01 IST 2026\n"},
            {gathered::sosRoot + "sos_commands/date/date_--utc", "Mon Mar  2 03:30:02 UTC 2026\n"},
            {gathered::sosRoot + "sos_commands/host/hostname", "n3\n"}};
        for (int order = 0; order < 2; ++order) {
            Imported input({{"report.tar.xz", archiveOf(files, "tar", "xz")}});
            COMPARE_TEXT(gathered::formatsIn(input), "dmesg_-T=dmesg");
            COMPARE_TEXT(column(*logOf(input), "time node"), "2026-03-01T20:30:00Z n3");
            COMPARE_TEXT(gathered::allWarnings(input), "");
            std::ranges::reverse(files);
        }
    }

    void anSosReportOfAControllerDoesNotTakeItsLogForItsOwn() {
        Imported input({{gathered::sosRoot + "hostname", "n3\n"},
                        {gathered::sosRoot + "var/log/slurm/slurmctld.log",
                         "[2026-03-02T10:00:00.310] error: Nodes n7 not responding, setting DOWN\n"}});
        COMPARE_TEXT(column(*logOf(input), "node"), "-");
    }

    void anSosReportWithNothingToReadSaysSo() {
        Imported input({{gathered::sosRoot + "etc/fstab", "/dev/sda1 / ext4 defaults 0 1\n"}});
        VERIFY_CONTAINS(input.warnings(), "holds no log or listing");
    }

    void aTerminalsCommandsAreEachOfTheNodeThatTheyLookedAt() {
        Imported input(
            {{"session.txt",
              "ada@login1:~$ ssh n1 sudo dmesg\n[ 10.000000] " + gathered::lostGpu +
                  "\nada@login1:~$ df\nFilesystem Used\n/dev/sda1 52\n/dev/sdb1 61\n[root@n2 ~]# ibstat\n" +
                  portListing("ud") + "[root@n3 ~]# nvidia-smi -q\n" + gpuListing({"1", "2"})}});
        COMPARE_TEXT(unhealthyIn(*verdictsOf(input)), "n1=drain n2=drain");
        COMPARE_TEXT(verdictOn(input, "n3")["action"].text(), "healthy");
        QCOMPARE(input.snapshot().nodeCount(), 3U);
        VERIFY_CONTAINS(input.warnings("session.txt"), "does not read the output of: df");
    }

    void aScriptsCaptureIsReadWithTitlesOrWithout() {
        const auto kernel = "[ 10.000000] " + gathered::lostGpu + "\n";
        std::string longLog;
        while (longLog.size() < 400'000) {
            longLog += "[ 9.000000] pci 0000:00:01.0: enabling device\n";
        }
        const Files captures{
            {"a.txt",
             "=== hostname ===\nn2\n=== ibstat ===\n" + portListing("uu") + "=== dmesg ===\n" + kernel},
            {"b.txt", "+ hostname\nn2\n+ dmesg\n" + longLog + kernel + "+ ibstat\n" + portListing("uu")},
            {"n2.txt", portListing("uu") + kernel},
            {"c.txt", asPdshPrints("n2", kernel + portListing("uu"))},
            {"d.txt",
             "[1] 10:00:00 [SUCCESS] n2\n=== ibstat ===\n" + portListing("uu") + "=== dmesg ===\n" + kernel}};
        for (const auto& [name, text] : captures) {
            Imported input({{name, text}});
            COMPARE_TEXT(name + " " + unhealthyIn(*verdictsOf(input)), name + " n2=drain");
            VERIFY_CONTAINS(gathered::formatsIn(input), "=ibstat");
        }
    }

    NEEDS_REAL_FILES void theRealCaptureOfAnH100IsHealthy() {
        Imported input({{"a.txt", readFile(realFile("tool-output/capture-h100-590.txt"))}}, {.host = "n1"});
        COMPARE_TEXT(verdictOn(input, "n1")["action"].text(), "healthy");
        for (const auto* format :
             {"=nvidia-smi,", "=nvidia-smi-q", "=nvidia-smi-nvlink", "=nvidia-smi-csv"}) {
            VERIFY_CONTAINS(gathered::formatsIn(input), format);
        }
    }
};

FAULTLINE_TEST(GatheredTest)

} // namespace faultline::testing

#include "gathered_test.moc"
