#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

/// What the lines of drivers come to. The actions are those of NVIDIA's Xid catalogue and Fabric Manager
/// guide, and the lines are in the form of the sources that print them.
class KnownLinesTest : public QObject {
    Q_OBJECT

    static Files logWith(const std::vector<std::string>& messages) {
        auto text = routineLines(1, 1);
        for (const auto& message : messages) {
            text += kernelLine(1.5, "n1", message);
        }
        return {{"messages", text}};
    }

    /// "drain xid-79"
    static std::string verdictAfter(const std::vector<std::string>& messages) {
        Imported input(logWith(messages));
        const auto verdict = verdictOn(input, "n1");
        return std::string(trim(verdict["action"].text() + " " + verdict["fault"].text()));
    }

    static std::string xid(std::string_view rest) {
        return fmt::format("NVRM: Xid (PCI:0000:3b:00): {}", rest);
    }
    static std::string sxid(std::string_view rest) {
        return fmt::format("nvidia-nvswitch2: SXid (PCI:0000:85:00.0): {}", rest);
    }

private slots:
    void eachXidGetsNvidiasAction() {
        for (const int code :
             {46, 48, 54, 62, 64, 74, 79, 95, 109, 110, 119, 120, 136, 140, 143, 151, 155, 156, 158}) {
            COMPARE_TEXT(verdictAfter({xid(fmt::format("{}, pid=1", code))}),
                         fmt::format("drain xid-{}", code));
        }
        for (const int code : {13, 31, 32, 43, 45, 69, 92, 93, 106, 121, 137}) {
            COMPARE_TEXT(verdictAfter({xid(fmt::format("{}, pid=1", code))}), "healthy");
        }
    }

    void anUnknownCodeIsShownEvenJustAfterABoot() {
        Imported input({{"messages", bootLine(1, "n1") + xidLine(1.001, "n1", 231)}});
        COMPARE_TEXT(verdictOn(input, "n1")["action"].text(), "monitor");
        VERIFY_CONTAINS(verdictOn(input, "n1")["summary"].text(), "Xid 231");
        COMPARE_TEXT(verdictAfter({sxid("31001, Something new")}), "monitor nvlink_alert");
    }

    void everyCodeHasAFault() {
        const auto faults = catalog::availableFaults({});
        for (int code = 0; code < 300; ++code) {
            QVERIFY(faults->find(fmt::format("xid-{}", code)) != nullptr);
        }
        COMPARE_TEXT(faults->at("xid-151").remedy, "reboot");
        QVERIFY(faults->find("xid-") == nullptr && faults->find("xid-7x") == nullptr);
    }

    void aSitesOwnSignatureForAnXidDecides() {
        const auto with = [](int code, const char* keys) {
            return unhealthy(
                logWith({xid(fmt::format("{}, pid=1", code))}),
                {fmt::format("logs.signatures=[[signature]]\nid = 'xid-{0}'\npattern = 'Xid.*: {0},'\n{1}",
                             code, keys)});
        };
        COMPARE_TEXT(with(119, "severity = 'info'"), "");
        COMPARE_TEXT(with(8, "severity = 'error'\nfault = 'xid'"), "n1=drain");
        COMPARE_TEXT(with(231, "severity = 'error'\ncomponent = 'gpu'\ncause = 'hardware'"), "n1=drain");
    }

    void theWordsOfAnXidDecideWhereItsCodeDoesNot() {
        COMPARE_TEXT(verdictAfter({xid("145, RLW_SRC_TRACK Nonfatal XC1 i0 Link 04 (0x4040007)")}),
                     "healthy");
        COMPARE_TEXT(verdictAfter({xid("145, RLW_SRC_TRACK Fatal XC0 i0 Link 04 (0x4040007)")}),
                     "drain nvlink_error");
        const std::string change = "154, GPU recovery action changed from 0x0 (None) to ";
        COMPARE_TEXT(verdictAfter({xid(change + "0x2 (Node Reboot Required)")}), "drain xid_reboot");
        COMPARE_TEXT(verdictAfter({xid(change + "0x3 (Drain P2P)")}), "drain xid-154");
    }

    void anSxidWithoutTheWordFatalGoesByItsCode() {
        COMPARE_TEXT(verdictAfter({sxid("10006, TSENSE OVERT Threshold reached. Shutting Down")}),
                     "drain nvswitch_overheated");
        COMPARE_TEXT(verdictAfter({sxid("26008, SOE Watchdog error")}), "drain nvswitch_failed");
        COMPARE_TEXT(verdictAfter({sxid("10005, Thermal slowdown Disengaged")}), "healthy");
        COMPARE_TEXT(verdictAfter({sxid("20001, Non-fatal, Link 03 TX Replay Error"),
                                   sxid("20001, Severity 0 Engine instance 03 Sub-engine instance 00"),
                                   sxid("20001, Data {0x00000000, 0x00000001}")}),
                     "healthy");
    }

    void aFirmwaresRecordIsOfThePartThatItsSectionNames() {
        const auto record = [](const char* section) {
            return verdictAfter({"{1}[Hardware Error]: event severity: recoverable",
                                 "{1}[Hardware Error]:  Error 0, type: recoverable",
                                 "{1}[Hardware Error]:  fru_text: B1",
                                 std::string("{1}[Hardware Error]:   ") + section});
        };
        COMPARE_TEXT(record("section_type: memory error"), "retest memory_error");
        COMPARE_TEXT(record("section_type: PCIe error"), "retest pcie_error");
        COMPARE_TEXT(record("section_type: IA32/X64 processor error"), "retest cpu_error");
        COMPARE_TEXT(record("section type: unknown, 6d5244f2-2712-11ec-bea7-cb3fdb95c786"),
                     "retest platform_error");
    }

    void aFloppyIsNoDiskThoughItsShapeIsThatOfAnNvmeDrive() {
        Imported input(logWith({"I/O error, dev fd0, sector 0", "I/O error, dev nvme0n1, sector 0"}));
        VERIFY_CONTAINS(column(*logOf(input), "signature"), "disk-virtual-error, disk-io-error");
    }

    void aLinkFlapsFromFiveLossesInADay() {
        const auto losses = [](const std::vector<std::string>& ports, double days) {
            auto text = routineLines(1, 1);
            double day = 1.5;
            for (const auto& port : ports) {
                text += kernelLine(day += days, "n1", port + ": Lost carrier");
            }
            Imported input({{"messages", text}});
            return verdictOn(input, "n1")["fault"].text();
        };
        COMPARE_TEXT(losses(std::vector<std::string>(5, "ibP257s474637"), 0.0001), "link_flaps");
        COMPARE_TEXT(losses(std::vector<std::string>(4, "ib1"), 0.0001), "");
        COMPARE_TEXT(losses(std::vector<std::string>(5, "ib1"), 0.3), "infiniband_warning");
        COMPARE_TEXT(losses({"ib0", "ib1", "ib2", "ib3", "ib4", "ib5"}, 0.0001), "");
        COMPARE_TEXT(losses(std::vector<std::string>(5, "veth12ab"), 0.0001), "");
    }

    NEEDS_REAL_FILES void azuresSampleHasSixFlapsOfOneLink() {
        Imported input({{"syslog", readFile(realFile("tool-output/1dev_6flap_syslog"))}});
        VERIFY_CONTAINS(verdictOn(input, "jplc7eb7-vm-0")["summary"].text(),
                        "ib6 lost its carrier, 6 times in 5");
    }
};

FAULTLINE_TEST(KnownLinesTest)

} // namespace faultline::testing

#include "known_lines_test.moc"
