#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

namespace faultline::testing {

class GpuListingsTest : public QObject {
    Q_OBJECT

    static std::string sample(std::string_view name) {
        return readFile(sourceFolder() / "tests/samples" / name);
    }

    /// With the first `from` changed.
    static std::string changed(std::string text, std::string_view from, std::string_view to) {
        return text.replace(text.find(from), from.size(), to);
    }

    /// With the value of the first such key of nvidia-smi -q changed.
    static std::string withValue(std::string text, std::string_view key, std::string_view value) {
        const auto start = text.find(": ", text.find(fmt::format("  {} ", key))) + 2;
        return text.replace(start, text.find('\n', start) - start, value);
    }

    static std::string gb200(std::string_view key, std::string_view value) {
        return withValue(sample("nvidia-smi-q/gb200.txt"), key, value);
    }

    /// "drain gpu_lost": what is to be done with a node that printed this, and for which faults.
    static std::string judged(const Files& files) {
        Imported input(files, {.host = "n1"});
        const auto decided = verdictsOf(input);
        auto text = verdictOn(input, "n1")["action"].text();
        for (const auto* reason : decided->all.at(0).reasons()) {
            text += reason->isOpen() ? " " + reason->fault().id : "";
        }
        return text;
    }
    static std::string judged(const std::string& text) { return judged(Files{{"out.txt", text}}); }

    static std::string detailsOf(Imported& input) {
        std::string text;
        for (const auto& result : input.snapshot().records().checks) {
            text += fmt::format("{}: {}\n", result.part.label(), result.detail);
        }
        return text;
    }

    static std::string links(std::string_view model, const std::vector<int>& activeByGpu) {
        std::string text;
        for (std::size_t gpu = 0; gpu < activeByGpu.size(); ++gpu) {
            text += fmt::format("GPU {0}: {1} (UUID: GPU-1{0})\n", gpu, model);
            for (int link = 0; link < 18; ++link) {
                text += fmt::format("\t Link {}: {}\n", link,
                                    link < activeByGpu[gpu] ? "26.562 GB/s" : "<inactive>");
            }
        }
        return text;
    }

    static std::string thermalCsv() {
        return sample("nvidia-smi-csv/thermal_results.gpu01.1004.900.2026-03-02.10h00m00s.csv");
    }

private slots:
    void realListingsGetTheirAnswers_data() {
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("fact");
        const auto row = [](const char* file, const char* verdict, const char* fact) {
            QTest::newRow(file) << verdict << fact;
        };
        row("h100x8.xml", "healthy", "8 GPUs, NVIDIA H100 80GB HBM3, driver 570.86.15, VBIOS 96.00.A5.00.01");
        row("a10g.xml", "healthy", "x8 of x16");
        row("nvidia-smi-query.535.183.01.out.0.valid", "healthy", "driver 535.183.01, VBIOS 96.00.74.00.01");
        row("nvidia-smi.525.125.06.out.0.valid", "retest gpu_sensor", "Fan reads ERR!");
        row("nvidia-smi-inforom.out", "drain gpu_inforom", "GPU 0008:00:00.0: its infoROM is corrupted");
        row("nvidia-smi.nvlink.status.a100", "healthy",
            "8 GPUs shown, NVIDIA A100-SXM4-80GB, 96 links active");
        row("bad_nvlink_status.txt", "drain nvlink_inactive", "GPU 6: all its NVLinks are inactive");
        row("mi100_rocm602.json", "healthy", "GPU 0000:83:00.0: edge 53.0 °C");
        row("capture-h100-590.txt", "healthy", "9 PCIe replays");
    }

    NEEDS_REAL_FILES void realListingsGetTheirAnswers() {
        QFETCH(const QString, verdict);
        QFETCH(const QString, fact);
        const auto text = readFile(realFile("tool-output") / QTest::currentDataTag());
        COMPARE_TEXT(judged(text), verdict.toStdString());
        Imported input({{"out.txt", text}}, {.host = "n1"});
        VERIFY_CONTAINS(detailsOf(input), fact.toStdString());
    }

    void soundListingsAreHealthyAndTheirHalvesAreNot() {
        for (const auto* name : {"nvidia-smi-q/gb200.txt", "nvidia-smi-xml/h100.xml", "nvidia-smi/h100.txt",
                                 "nvidia-smi-list/mig.txt", "nvidia-smi-nvlink/status.txt",
                                 "nvidia-smi-nvlink/errors.txt", "rocm-smi/concise.txt", "rocm-smi/ras.txt",
                                 "rocm-smi/all.json", "amd-smi/metric.json", "amd-smi/table.txt"}) {
            const auto text = sample(name);
            COMPARE_TEXT(name + judged(text), name + std::string("healthy"));
            COMPARE_TEXT(name + judged(text.substr(0, (text.size() * 3 / 5) - 3)),
                         name + std::string("retest unfinished_test"));
        }
    }

    void theFabricIsJudgedByItsStateStatusAndHealth() {
        COMPARE_TEXT(judged(gb200("State", "Not Started")), "drain nvlink_fabric");
        COMPARE_TEXT(judged(gb200("Status", "Timeout")), "drain nvlink_fabric");
        COMPARE_TEXT(judged(gb200("ClusterUUID", "00000000-0000-0000-0000-000000000000")),
                     "drain nvlink_fabric");
        COMPARE_TEXT(judged(gb200("Summary", "Unhealthy")), "drain nvlink");
        COMPARE_TEXT(judged(gb200("Incorrect Configuration", "No Partition")), "drain nvlink");
        COMPARE_TEXT(judged(withValue(gb200("State", "N/A"), "Status", "Unknown Error")), "healthy");
    }

    void noFabricIsAFaultWhereLikeNodesHaveOne() {
        const auto none = asPdshPrints("n1", gb200("State", "N/A"));
        COMPARE_TEXT(unhealthy({{"q", none + asPdshPrints("n2", sample("nvidia-smi-q/gb200.txt"))}}),
                     "n1=drain");
    }

    void theXmlIsJudgedAsTheTextIs() {
        const auto xml = sample("nvidia-smi-xml/h100.xml");
        COMPARE_TEXT(judged(gb200("TPC Repair Pending", "Yes")), "drain repair_pending");
        COMPARE_TEXT(judged(changed(xml, "tpc_repair_pending>No", "tpc_repair_pending>Yes")),
                     "drain repair_pending");
        COMPARE_TEXT(judged(changed(xml, "failure>No", "failure>Yes")), "drain remap_failure");
        COMPARE_TEXT(judged(changed(xml, ">Not Active", ">Active")), "drain gpu_slowdown");
        COMPARE_TEXT(judged(changed(xml, ">31 C", ">GPU is lost")), "drain gpu_lost");
        COMPARE_TEXT(judged(changed(xml, "action>None", "action>Reboot")), "drain gpu_needs_reboot");
    }

    void aLostGpuIsNamedAndMakesNoListingACutOne() {
        const auto text = changed(sample("nvidia-smi-q/gb200.txt"), ": 2\n", ": 3\n") +
                          "Unable to determine the device handle for GPU2: 0018:01:00.0: Unknown Error\n";
        COMPARE_TEXT(judged(text), "drain gpu_lost");
        COMPARE_TEXT(judged(text.substr(text.find("Unable")) + sample("nvidia-smi-q/gb200.txt")),
                     "drain gpu_lost");
        Imported input({{"out.txt", text}}, {.host = "n1"});
        VERIFY_CONTAINS(detailsOf(input), "GPU 0018:01:00.0: Unable");
    }

    void aNarrowLinkIsAFaultOnlyBesideWiderPeers() {
        const auto wide = sample("nvidia-smi-q/gb200.txt");
        const auto narrow =
            changed(wide, "Current                   : 16x", "Current                   : 8x");
        COMPARE_TEXT(unhealthy({{"q", asPdshPrints("n1", narrow) + asPdshPrints("n2", wide)}}), "n1=retest");
        COMPARE_TEXT(unhealthy({{"q", asPdshPrints("n1", narrow) + asPdshPrints("n2", narrow)}}), "");
        COMPARE_TEXT(judged(Files{{"a", narrow}, {"b", changed(wide, "Mar  2", "Mar  3")}}), "monitor");
    }

    void theTableShowsErrorsAndUnreadableCells() {
        const auto table = sample("nvidia-smi/h100.txt");
        COMPARE_TEXT(judged(changed(table, "  0 |", "  2 |")), "drain gpu_memory");
        COMPARE_TEXT(judged(changed(table, " 30C", "ERR!")), "drain gpu_fault_error");
        COMPARE_TEXT(judged(changed(table, " 71W", "ERR!")), "retest gpu_sensor");
    }

    void aListingClosesOnlyWhatItShows() {
        const auto thenNextDay = [](const std::string& first, const std::string& later) {
            const bool dated = contains(later, "Mar  2");
            return judged(Files{{folderOfDay(0) + "a", first},
                                {folderOfDay(1) + "b", dated ? changed(later, "Mar  2", "Mar  3") : later}});
        };
        const auto query = sample("nvidia-smi-q/gb200.txt");
        const auto table = sample("nvidia-smi/h100.txt");
        const auto corrupted = table + "WARNING: infoROM is corrupted at gpu 0000:18:00.0\n";
        COMPARE_TEXT(thenNextDay(gb200("Pending", "Yes"), table), "drain remap_pending");
        COMPARE_TEXT(thenNextDay(gb200("Pending", "Yes"), query), "monitor");
        COMPARE_TEXT(thenNextDay(gb200("Status", "Timeout"), links("NVIDIA GB200", {18, 18})),
                     "drain nvlink_fabric");
        COMPARE_TEXT(thenNextDay(gb200("Status", "Timeout"), query), "monitor");
        COMPARE_TEXT(thenNextDay(corrupted, query), "drain gpu_inforom");
        COMPARE_TEXT(thenNextDay(corrupted, table), "monitor");
        const auto down = links("NVIDIA GB200", {18, 16});
        COMPARE_TEXT(thenNextDay(down, query), "drain nvlink_inactive");
        COMPARE_TEXT(thenNextDay(down, sample("nvidia-smi-nvlink/errors.txt")), "drain nvlink_inactive");
        COMPARE_TEXT(thenNextDay(down, links("NVIDIA GB200", {18})), "drain nvlink_inactive");
        COMPARE_TEXT(thenNextDay(down, links("NVIDIA GB200", {18, 18})), "monitor");
    }

    void theShortListCountsGpusAndNvlinkDoesNot() {
        const auto four = sample("nvidia-smi-list/mig.txt");
        const auto three = four.substr(0, four.find("GPU 3:"));
        COMPARE_TEXT(
            unhealthy({{"l", asPdshPrints("n1", three) + asPdshPrints("n2", four) + asPdshPrints("n3", four) +
                                 asPdshPrints("n4", four + links("NVIDIA H100 80GB HBM3", {18}))}}),
            "n1=drain");
    }

    void inactiveLinksOfPcieCardsAreJudgedByTheirPeers() {
        COMPARE_TEXT(judged(sample("nvidia-smi-nvlink/no-bridge.txt")), "healthy");
        COMPARE_TEXT(judged(links("NVIDIA H100 NVL", {12, 12, 0})), "healthy");
        COMPARE_TEXT(judged(links("NVIDIA H100 NVL", {12, 12, 12, 8})), "drain nvlink_inactive");
        COMPARE_TEXT(judged(links("NVIDIA H200", {16, 16})), "drain nvlink_inactive nvlink_inactive");
    }

    void aFewLinkErrorsFlagNothing() {
        const auto errors = sample("nvidia-smi-nvlink/errors.txt");
        COMPARE_TEXT(judged(changed(errors, "CRC Errors: 0", "CRC Errors: 7")), "healthy");
        COMPARE_TEXT(judged(changed(errors, "CRC Errors: 0", "FEC Errors - 0: 17941761")), "healthy");
        COMPARE_TEXT(judged(changed(errors, "CRC Errors: 0", "CRC Errors: 65535")),
                     "monitor nvlink_counts_errors");
        COMPARE_TEXT(judged(changed(errors, "Recovery Errors: 0", "Recovery Errors: 1")),
                     "retest nvlink_retrained");
    }

    void amdGpusAreJudgedAndRetestedByAmdsTools() {
        const auto clean = sample("amd-smi/static-metric-bad-pages.txt");
        const auto ras =
            changed(sample("rocm-smi/ras.txt"), "2                    0", "2                    3");
        const auto pending = changed(clean, "PENDING: No bad pages found.",
                                     "PENDING:\n        PAGE_ADDRESS: 4096\n        STATUS: PENDING");
        COMPARE_TEXT(judged(clean), "healthy");
        COMPARE_TEXT(judged(pending), "drain remap_pending");
        COMPARE_TEXT(judged(changed(sample("amd-smi/table.txt"), "°C   0", "°C   2")), "drain gpu_memory");
        COMPARE_TEXT(judged(changed(sample("amd-smi/metric.json"), "uncorrectable_count\": 0",
                                    "uncorrectable_count\": 1")),
                     "drain gpu_memory");
        for (const auto& evidence :
             {ras, kernelLine(0.5, "n1", "amdgpu: 3 uncorrectable hardware errors detected in umc block")}) {
            Imported input({{folderOfDay(0) + "out", evidence}}, {.host = "n1"});
            const auto decided = verdictsOf(input);
            COMPARE_TEXT(decided->all.at(0).mainReason()->last().testToPass().title, "amd-smi");
            COMPARE_TEXT(judged(Files{{folderOfDay(0) + "a", evidence}, {folderOfDay(1) + "b", clean}}),
                         "monitor");
        }
    }

    void theOtherVendorsToolFindsNoDriverAndThatIsNoFault() {
        const std::string complaint = "ERROR:root:Driver not initialized (amdgpu not found in modules)\n";
        COMPARE_TEXT(judged(complaint), "drain gpu_driver_error");
        COMPARE_TEXT(judged(sample("nvidia-smi-q/gb200.txt") + complaint), "healthy");
    }

    void zerosForAClusterUuidAreAFaultOnlyInARack() {
        const std::string zeros = "n1: 00000000-0000-0000-0000-000000000000\n";
        const std::string rack = "n2: 5e1f0c52-7a41-4c0e-9b36-2f6d8a90c117\n";
        const auto drains = [](const Files& files, const std::vector<std::string>& settings = {}) {
            return contains(unhealthy(files, settings), "n1=drain");
        };
        QVERIFY(!drains({{"u", zeros}}));
        QVERIFY(!drains({{"u", zeros}}, {"sku=h100"}));
        QVERIFY(drains({{"u", zeros}}, {"sku=gb300"}));
        QVERIFY(drains({{"u", zeros}, {"v", rack}}));
        QVERIFY(drains({{"u", zeros}, {"q", asPdshPrints("n1", gpuListing({"1"}))}}));
        QVERIFY(
            !drains({{"u", zeros + rack}, {"q", asPdshPrints("n1", gpuListing({"1"}, "", "NVIDIA B200"))}}));
        QVERIFY(!drains(
            {{folderOfDay(0) + "u", zeros + rack}, {folderOfDay(1) + "u", changed(rack, "n2", "n1")}}));
    }

    void theMaskOfACsvShowsSlowdownsAndNotThePowerCap() {
        const auto csv = sample("nvidia-smi-csv/mask.csv");
        COMPARE_TEXT(judged(csv), "not_tested");
        COMPARE_TEXT(judged(changed(csv, "0004,", "0008,")), "not_tested");
        COMPARE_TEXT(judged(changed(csv, "0004,", "0088,")), "monitor gpu_was_slowed");
        COMPARE_TEXT(judged(csv + "2026/03/02 09:03:00.100, 1, 91, 400.00 W, 0x0000000000000048, No\n"),
                     "drain gpu_slowdown");
        COMPARE_TEXT(judged(csv + "2026/03/02 09:03:00.100, 1, 61, 400.00 W, 0x0000000000000000, Yes\n"),
                     "drain remap_pending");
    }

    void retiredPagesAreNoTableOfFailures() {
        Imported input({{"p.csv", "timestamp, gpu_name, retired_pages.address, retired_pages.cause\n"
                                  "2026/03/02 09:00:00.100, NVIDIA H200, [N/A], Double Bit ECC\n"}});
        VERIFY_CONTAINS(input.warnings(), "retired pages, which are not read");
    }

    void theThermalTestIsJudgedByItsCsv() {
        const auto with = [](const std::string& csv) {
            return unhealthy({{"thermal_test.412.out", sample("thermal/thermal_test.412.out")},
                              {"thermal_results.gpu01.1004.900.2026-03-02.10h00m00s.csv", csv}});
        };
        const auto csv = thermalCsv();
        COMPARE_TEXT(with(csv), "");
        COMPARE_TEXT(with(changed(csv, "0004,", "0048,")), "gpu01=drain");
        const auto once = changed(csv, "0004,", "0020,");
        COMPARE_TEXT(with(once), "");
        COMPARE_TEXT(with(changed(changed(once, "0004,", "0020,"), "0004,", "0020,")), "gpu01=drain");
        COMPARE_TEXT(with(csv.substr(0, csv.size() * 3 / 4)), "gpu01=retest");
        COMPARE_TEXT(with(""), "gpu01=retest");
    }
};

FAULTLINE_TEST(GpuListingsTest)

} // namespace faultline::testing

#include "gpu_listings_test.moc"
