#include "core/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class BenchmarksTest : public QObject {
    Q_OBJECT

    static std::string sample(std::string_view name) {
        return readFile(sourceFolder() / "tests/samples" / name);
    }

    static std::string replaced(std::string text, std::string_view from, std::string_view to) {
        const auto at = text.find(from);
        return at == std::string::npos ? "" : text.replace(at, from.size(), to);
    }

    static std::string upTo(const std::string& text, std::string_view end) {
        return text.substr(0, text.find(end));
    }

    static std::string relayed(std::string_view host, const std::string& text) {
        std::string prefixed;
        for (const auto line : split(text, '\n')) {
            prefixed += fmt::format("{}: {}\r\n", host, line);
        }
        return prefixed;
    }

    /// "name unit", with a minus where low is good; a line each.
    static std::string testsOf(Imported& input) {
        std::vector<std::string> tests;
        for (const auto& [metric, readings] : input.snapshot().records().measurements) {
            tests.push_back(fmt::format("{} {}{}", metric.name, metric.unit,
                                        metric.direction == Direction::lowerIsBetter ? " -" : ""));
        }
        std::ranges::sort(tests);
        return join(tests, "\n");
    }

    /// What the checks of n1's output come to, such as "passed" or "wrong_results".
    static std::string outcomesOf(const std::string& text) {
        Imported input({{"out", text}}, {.host = "n1"});
        std::vector<std::string> outcomes;
        for (const auto& result : input.snapshot().records().checks) {
            const std::array<std::string, 4> words = {"passed", "noted", "incomplete", result.fault};
            outcomes.push_back(words.at(indexOf(result.outcome)));
        }
        return join(outcomes, " ");
    }

private slots:

    void nvbandwidthGivesAReadingForEachGpuOfTheHostThatItNames() {
        Imported input(
            {{"out", sample("nvbandwidth/two-gpus.txt")}, {"json", sample("nvbandwidth/two-gpus.json")}});
        COMPARE_TEXT(testsOf(input), "nvbandwidth/device_to_device_bidirectional_memcpy_read_ce_total GB/s\n"
                                     "nvbandwidth/host_device_latency_sm ns -\n"
                                     "nvbandwidth/host_to_device_memcpy_ce GB/s");
        const auto test = input.test("nvbandwidth/device_to_device_bidirectional_memcpy_read_ce_total");
        VERIFY_NEAR(rowOf(test, "gpu01")["value"], 781.5, 0);
        VERIFY_NEAR(rowOf(test, "gpu02")["value"], 781, 0);
        COMPARE_TEXT(input.readings("nvbandwidth/host_device_latency_sm"), "gpu01:0=801.25 gpu01:1=799.5");
    }

    void aSlowGpuSpoilsNoOtherNodesFigure() {
        const auto text =
            upTo(sample("nvbandwidth/multinode.txt"), " 0       N/A") +
            " 0 N/A 800 400 800\n 1 800 N/A 400 800\n 2 400 400 N/A 400\n 3 800 800 400 N/A\n\nSUM x 1\n";
        Imported input({{"out", text}});
        COMPARE_TEXT(input.readings("nvbandwidth/multinode_device_to_device_memcpy_read_ce"),
                     "gb01:0=800 gb01:1=800 gb02:0=400 gb02:1=800");
    }

    void nvbandwidthThatStopsIsNoPass() {
        const auto whole = sample("nvbandwidth/two-gpus.txt");
        const auto start = upTo(whole, "memory latency");
        COMPARE_TEXT(outcomesOf(whole), "passed");
        COMPARE_TEXT(outcomesOf(upTo(whole, "9.50")), "incomplete");
        COMPARE_TEXT(outcomesOf(upTo(whole, "781.50")), "incomplete");
        COMPARE_TEXT(outcomesOf(upTo(sample("nvbandwidth/two-gpus.json"), "781")), "incomplete");
        COMPARE_TEXT(outcomesOf(start + " Invalid value when checking the pattern at 0x10\n" + whole),
                     "wrong_results");
        COMPARE_TEXT(outcomesOf(upTo(whole, "CUDA") +
                                "[CUDA_ERROR_SYSTEM_NOT_READY] system not yet initialized in "
                                "expression cuInit(0) in int main() : x.cpp:1\n"),
                     "cuda_not_ready");
    }

    void perftestKeepsSizesSettingsAndDevicesApart() {
        const auto text = sample("perftest/gpu01/ib_write_bw.txt");
        Imported input(
            {{"out", text + replaced(text, "65536", "8388608") + replaced(text, "mlx5_0", "mlx5_1") +
                         replaced(text, "qps   : 1", "qps   : 4") +
                         replaced(text, "BW Test", "Bidirectional BW Test") + "Picking device No. 0\n" +
                         text + sample("perftest/gpu01/ib_read_lat.txt")}},
            {.host = "n1"});
        COMPARE_TEXT(testsOf(input), "ib_read_lat/2B/mlx5_0 us -\n"
                                     "ib_write_bw/64KiB-4qps/mlx5_0 Gb/s\n"
                                     "ib_write_bw/64KiB-bidirectional/mlx5_0 Gb/s\n"
                                     "ib_write_bw/64KiB-gpu/mlx5_0 Gb/s\n"
                                     "ib_write_bw/64KiB/mlx5_0 Gb/s\n"
                                     "ib_write_bw/64KiB/mlx5_1 Gb/s\n"
                                     "ib_write_bw/8MiB/mlx5_0 Gb/s");
        COMPARE_TEXT(input.readings("ib_read_lat/2B/mlx5_0"), "n1=3.52");
    }

    void perftestComparesBitsWithBytes() {
        const auto bits = sample("perftest/gpu01/ib_write_bw.txt");
        const auto bytes =
            replaced(replaced(bits, "average[Gb/sec]", "average[MB/sec]"), "391.85", "25000.00");
        Imported input({{"out", relayed("n1", bits) + relayed("n2", bits) + relayed("n3", bytes)}});
        // 25,000 × 2^20 × 8 / 10^9
        VERIFY_NEAR(rowOf(input.test("ib_write_bw/64KiB/mlx5_0"), "n3")["value"], 209.7152, 1e-3);
    }

    void aSweepCountsByItsLargestSizeIfItEnds() {
        const auto start = upTo(sample("perftest/gpu01/ib_write_bw.txt"), " 65536") +
                           " 2 5000 0.10 0.09 5.600000\n 4 5000 0.20 0.19 5.900000\n";
        Imported input({{"out", start + " 8388608 5000 395.00 394.50 0.005879\n"}}, {.host = "n1"});
        COMPARE_TEXT(testsOf(input), "ib_write_bw/8MiB/mlx5_0 Gb/s");
        COMPARE_TEXT(outcomesOf(start), "incomplete");
        COMPARE_TEXT(outcomesOf(start + " 8388608 5000 395.00 39"), "incomplete");
        COMPARE_TEXT(
            outcomesOf(upTo(start, " 2 5000") +
                       " Completion with error at client\n Failed status 12: wr_id 0 syndrom 0x81\n"),
            "incomplete");
    }

    void hplNamesItsProblem() {
        Imported input({{"out", relayed("n1", sample("hpl/cpu01/netlib.txt")) +
                                    relayed("n2", sample("hpl/gpu01/nvidia.txt"))}});
        COMPARE_TEXT(input.readings("hpl/N100000-NB192-4x8-WR11C2R4"), "n1=2666.7");
        COMPARE_TEXT(input.readings("hpl/N264192-NB1024-4x2-WC0"), "n2=350000");
    }

    void aFailedResidualStandsWhateverPassesAfterIt() {
        const auto good = sample("hpl/cpu01/netlib.txt");
        COMPARE_TEXT(outcomesOf(good), "passed");
        COMPARE_TEXT(outcomesOf(replaced(good, "2.51000000e-03 ...... PASSED", "-nan ...... FAILED") + good),
                     "wrong_results");
        COMPARE_TEXT(outcomesOf(upTo(good, "||Ax-b||")), "incomplete");
        COMPARE_TEXT(outcomesOf(upTo(good, "T/V")), "incomplete");
        COMPARE_TEXT(outcomesOf(upTo(good, "||Ax-b||") + " 1 tests completed without checking,\n"), "");
    }

    void streamMustValidate() {
        const auto good = sample("stream/cpu01/stream.txt");
        Imported input({{"out", good}}, {.host = "n1"});
        COMPARE_TEXT(input.readings("stream/triad-N80000000-64threads"), "n1=321400.7");
        COMPARE_TEXT(outcomesOf(good), "passed");
        COMPARE_TEXT(outcomesOf(upTo(good, "Solution")), "incomplete");
        COMPARE_TEXT(
            outcomesOf(upTo(good, "Solution") + "Failed Validation on array a[], AvgRelAbsErr > epsilon\n"),
            "wrong_results");
    }

    void outputOfNoNodeAsksForItsName() {
        Imported input({{"out", sample("stream/cpu01/stream.txt")}});
        VERIFY_CONTAINS(input.warnings(), "--host");
    }

    void superbenchFlagsAreOutcomesAndItsSettingsAreNoTests() {
        const std::string object =
            R"({"node": "a", "gpu-burn/time": 300, "gpu-burn/gpu_0_pass": 1, "gpu-burn/gpu_1_pass": 0,)"
            R"( "cpu-hpl/tests_pass": 1, "mem-bw/0/h2d_bw:1": 25, "mem-bw/1/h2d_bw:1": 26,)"
            R"( "cudnn-function/name_f_time": -1, "monitor/gpu_corrected_ecc:0": 3})";
        for (const auto& text : {object + "\n", "[\n" + object + "\n]\n"}) {
            Imported input({{"results", text}});
            COMPARE_TEXT(testsOf(input),
                         "cpu-hpl/wrong_results  -\ncudnn-function/name_f_time us -\n"
                         "gpu-burn/wrong_results  -\nmem-bw/h2d_bw GB/s\nmonitor/gpu_corrected_ecc  -");
            COMPARE_TEXT(input.readings("gpu-burn/wrong_results"), "a:0=0 a:1=1");
            COMPARE_TEXT(input.readings("cudnn-function/name_f_time"), "a=?");
        }
    }

    void oneNodesSummaryIsNoBaseline() {
        Imported input({{"nodes/a/results-summary.json", sample("superbench-baseline/baseline.json")}});
        QVERIFY(input.snapshot().records().expectations.empty());
        VERIFY_CONTAINS(input.warnings(), "results-summary.jsonl");
    }

    void rowsMayStandInAJsonList() {
        const std::string rows = R"([{"node":"n1","stream_bw":1.5},{"node":"n2","stream_bw":2.5}])";
        for (const auto& text : {rows, R"({"site": "x", "results": )" + rows + "}\n"}) {
            Imported input({{"results", text}});
            COMPARE_TEXT(input.readings("stream_bw"), "n1=1.5 n2=2.5");
            COMPARE_TEXT(input.warnings(), "");
        }
        Imported cut({{"results", upTo(rows, ".5}]")}});
        COMPARE_TEXT(cut.readings("stream_bw"), "n1=1.5");
        VERIFY_CONTAINS(cut.warnings(), "cut short");
    }

    void aPlaceIsNoTestWhateverItsCells() {
        Imported input({{"t.csv", "host,rack,row,bw\nn1,3.0,12A,5\nn2,4.0,12B,6\nn3,-1,13A,7\n"}});
        COMPARE_TEXT(testsOf(input), "bw ");
        VERIFY_CONTAINS(input.places("rack"), "n1=3.0 n2=4.0");
        QVERIFY(!contains(input.places("rack"), "-1"));
    }

    NEEDS_REAL_FILES void givesTheAnswersOfRealFiles() {
        const auto real = [](const char* name) {
            return Files{{name, readFile(realFile("tool-output") / name)}};
        };
        Imported copies(real("nvbandwidth_results.log"), {.host = "n1"});
        QCOMPARE(copies.snapshot().records().measurements.size(), 15U);
        COMPARE_TEXT(copies.readings("nvbandwidth/device_to_host_memcpy_ce"), "n1:0=295.15 n1:1=312.11");
        VERIFY_CONTAINS(testsOf(copies), "host_device_latency_sm ns -");
        Imported linpack(real("hpl_results.log"), {.host = "n1"});
        COMPARE_TEXT(linpack.readings("hpl/N384000-NB384-1x2-WR0XR8C48"), "n1=8126.1");
        COMPARE_TEXT(outcomesOf(real("hpl_results.log")[0].second), "passed");
        Imported loopback(real("ib_loopback_8M_size.log"), {.host = "n1"});
        COMPARE_TEXT(loopback.readings("ib_write_bw/8MiB/ib0"), "n1=24056.72");
        COMPARE_TEXT(copies.warnings() + linpack.warnings() + loopback.warnings(), "");
    }
};

FAULTLINE_TEST(BenchmarksTest)

} // namespace faultline::testing

#include "benchmarks_test.moc"
