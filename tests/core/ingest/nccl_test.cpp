#include "core/base/text.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class NcclFormatsTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view ranks =
        "# nThread 1 nGpus 1\n# Using devices\n"
        "#  Rank  0 Group  0 Pid 1 on a device  0 [0000:9d:00] NVIDIA H100\n"
        "#   Rank  1 Pid 2 on b device  3 [0x10] NVIDIA H100\n";
    static constexpr std::string_view header =
        "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n";
    static constexpr std::string_view footer = "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 1\n";

    /// "collective hosts size:out/in wrong=N finished", a line a run.
    static std::string runsOf(const std::string& text, const std::string& name = "out") {
        Imported input({{name, text}});
        std::vector<std::string> runs;
        for (const auto& run : input.snapshot().records().ncclRuns) {
            const auto* row = run.judgedRow();
            runs.push_back(fmt::format(
                "{} {} {} wrong={} {}", run.collective, join(input.snapshot().names(run.nodes()), "+"),
                row == nullptr ? "-"
                               : fmt::format("{}:{}/{}", row->bytes, Value(row->outOfPlace).text(),
                                             Value(row->inPlace).text()),
                Value(run.wrong()).text(), run.finished ? "finished" : "incomplete"));
        }
        return join(runs, "\n");
    }
    static std::string run(std::string_view rows, std::string_view columns = header) {
        return fmt::format("{}{}{}{}", ranks, columns, rows, footer);
    }

private slots:

    void readsColumnsByTheHeader() {
        COMPARE_TEXT(runsOf(run("0 0 float sum -1 1.0 0.00 0.00 0 1.0 0.00 0.00 0\n64 16 float sum -1 "
                                "1.7e+07 1.00 2.00 0 1.7e+07 3.00 4.00 0\n")),
                     " a+b 64:2/4 wrong=0 finished");
        COMPARE_TEXT(runsOf(run("64 16 float  9.1 1.00 2.00 5e-07 9 3.00 4.00 5e-07\n",
                                "# size count type redop time algbw busbw error time algbw busbw error\n")),
                     " a+b 64:2/4 wrong=0 finished");
        COMPARE_TEXT(runsOf(run("64 16 float 0 9 1.00 2.00 N/A 9 3.00 4.00 N/A\n",
                                "# size count type root time algbw busbw error time algbw busbw error\n")),
                     " a+b 64:2/4 wrong= finished");
        COMPARE_TEXT(
            runsOf(run(
                "64 16 float sum -1 9 1.00 2.00 0 7.00 8.00 9 3.00 4.00 0 7.00 8.00 2026-03-01 10:00:00\n",
                "# size count type redop root time algbw busbw #wrong i_min i_max time algbw busbw #wrong "
                "i_min i_max timestamp\n")),
            " a+b 64:2/4 wrong=0 finished");
    }

    void looksPastPrefixesAndTraces() {
        for (const auto* prefix : {"[1,0]<stdout>:", " 12: ", "a: ", "2026-03-01T10:00:00.1Z "}) {
            std::string text = "+ srun ./build/all_gather_perf -b 8\n";
            const auto plain =
                run("64 16 float none -1 9.0 1.00 2.00 0 9.0 3.00 4.00 0\na:1:1 [0] NCCL INFO comm done\n");
            for (const auto line : split(plain, '\n')) {
                text += fmt::format("{}{}\n", prefix, line);
            }
            COMPARE_TEXT(runsOf(text), "all_gather a+b 64:2/4 wrong=0 finished");
        }
    }

    void joinsARowThatAMessageBrokeInto() {
        COMPARE_TEXT(
            runsOf(run(
                "64 16 float sum -1a:1:1 [0] NCCL INFO Launch mode\n   9.0 1.00 2.00 0 9.0 3.00 4.00 0\n")),
            " a+b 64:2/4 wrong=0 finished");
    }

    void takesTheCollectiveFromTheFileName() {
        QVERIFY(runsOf(run(""), "nccl_reduce-scatter.log").starts_with("reduce_scatter "));
    }

    void oneWrongRowInTheMiddleCounts() {
        COMPARE_TEXT(runsOf(run("32 8 float sum -1 9.0 1.00 1.00 3 9.0 1.00 1.00 1e+03\n64 16 float sum -1 "
                                "9.0 1.00 2.00 0 9.0 3.00 4.00 0\n")),
                     " a+b 64:2/4 wrong=1003 finished");
    }

    void prefers16GibToALargerSize() {
        COMPARE_TEXT(runsOf(run("17179868160 1 float sum -1 9.0 1.00 2.00 0 9.0 3.00 4.00 0\n34359738368 1 "
                                "float sum -1 9.0 1.00 1.00 0 9.0 1.00 1.00 0\n")),
                     " a+b 17179868160:2/4 wrong=0 finished");
    }

    void aDeadRunMayBeFollowedByAGoodOne() {
        const auto text =
            std::string(ranks) +
            "a: Test NCCL failure common.cu:1 'remote process exited or there was a network error'\n" +
            "b: Test CUDA failure common.cu:2 'uncorrectable ECC error'\n .. b pid 2: Test failure "
            "common.cu:3\n" +
            run("64 16 float sum -1 9.0 1.00 2.00 0 9.0 3.00 4.00 0\n");
        COMPARE_TEXT(runsOf(text), " a+b - wrong= incomplete\n a+b 64:2/4 wrong=0 finished");
        Imported input({{"out", text}});
        const auto& failures = input.snapshot().records().ncclRuns[0].failures;
        QVERIFY(failures.size() == 2 && failures[0].witness && !failures[1].witness);
    }

    void takesTagsOutOfARow() {
        for (const auto* tag : {"[1,0]<stdout>:", "[0] "}) {
            COMPARE_TEXT(runsOf(run(fmt::format(
                             "{0}64 16 float sum -1{0} 9.0 1.00 2.00 0{0} 9.0 3.00 4.00 0\n", tag))),
                         " a+b 64:2/4 wrong=0 finished");
        }
    }

    void hearsARankThatDiesInsideARow() {
        Imported input({{"out", fmt::format("{}{}64 16 float sum -1b: Test CUDA failure common.cu:2 'x'\n",
                                            ranks, header)}});
        const auto& failures = input.snapshot().records().ncclRuns.at(0).failures;
        QCOMPARE(failures.size(), 1U);
        COMPARE_TEXT(input.snapshot().names(std::array{failures[0].node}).at(0), "b");
    }

    void partsRunsThatPrintAtOnceOnlyByTheirLabels() {
        const auto linesOf = [](std::string_view host, int busbw) {
            return std::vector<std::string>{
                "# nThread 1 nGpus 1\n",
                "# Using devices\n",
                fmt::format("#  Rank  0 Pid 1 on {} device  0 [0x10] NVIDIA H100\n", host),
                std::string(header),
                fmt::format("64 16 float sum -1 9.0 1.00 {0}.00 0 9.0 1.00 {0}.00 0\n", busbw),
                "# Avg bus bandwidth    : 1\n"};
        };
        const auto one = linesOf("a", 2);
        const auto other = linesOf("b", 3);
        std::string labelled;
        for (std::size_t at = 0; at < one.size(); ++at) {
            labelled += "0: " + one[at] + "1: " + other[at];
        }
        COMPARE_TEXT(runsOf(labelled), " a 64:2/2 wrong=0 finished\n b 64:3/3 wrong=0 finished");
        // The second process starts that many lines after the first.
        for (std::size_t lag = 0; lag < 5; ++lag) {
            std::string mixed;
            for (std::size_t at = 0; at < one.size() + lag; ++at) {
                mixed += (at < one.size() ? one[at] : "") + (at >= lag ? other[at - lag] : "");
            }
            const auto runs = runsOf(mixed);
            QVERIFY2(runs.empty() || runs == " b 64:3/3 wrong=0 finished", runs.c_str());
            VERIFY_CONTAINS(Imported({{"out", mixed}}).warnings(), "MPI=1");
        }
    }

    void readsNcclJsonAndForgetsItsEnvironment() {
        const std::string start = "{\"version\":1,\"start_time\":\"2026-03-01 "
                                  "10:00:00\",\"args\":[\"/opt/alltoall_perf\",\"-b\",\"8\"],"
                                  "\"env\":[\"TOKEN=hunter2\",\"PS1=[\\\"]\"],\"nccl_version\":22807,"
                                  "\"config\":{\"ngpus\":1,\"devices\":["
                                  "{\"rank\":0,\"hostname\":\"a\",\"device\":0},{\"rank\":1,\"hostname\":"
                                  "\"b\",\"device\":0}]},\"results\":["
                                  "{\"size\":64,\"out_of_place\":{\"bus_bw\":2.0,\"nwrong\":0.0},\"in_"
                                  "place\":{\"bus_bw\":4.0,\"nwrong\":null}}";
        COMPARE_TEXT(
            runsOf(start +
                   "],\"out_of_bounds\":{\"count\":0},\"average_bus_bandwidith\":{\"bandwidith\":3}}"),
            "alltoall a+b 64:2/4 wrong=0 finished");
        COMPARE_TEXT(runsOf(start + ",{\"size\":128,\"out_of_place\":{\"bus_"),
                     "alltoall a+b 64:2/4 wrong=0 incomplete");
        for (const auto& text : {start, start.substr(0, start.find("PS1"))}) {
            Imported input({{"run.json", text}});
            const auto kept = input.snapshot().quote({input.source().id, 1}).text;
            QVERIFY(contains(kept, "alltoall_perf") && !contains(kept, "hunter2"));
        }
    }

    void readsRcclJsonAsAListOrALineEach() {
        const auto result = [](int inPlace, double busbw) {
            return fmt::format("{{\"name\":\"AllReduce\", \"ranks\":3, \"size\":64, \"inPlace\":{}, "
                               "\"busBw\":{}, \"wrong\":\"0\"}}",
                               inPlace, busbw);
        };
        COMPARE_TEXT(runsOf("[\n" + result(0, 2) + ",\n" + result(1, 4) + "\n]\n"),
                     "all_reduce  64:2/4 wrong=0 finished");
        COMPARE_TEXT(runsOf(result(0, 2) + "\n" + result(1, 4) + "\n"),
                     "all_reduce  64:2/4 wrong=0 finished");
    }
};

FAULTLINE_TEST(NcclFormatsTest)

} // namespace faultline::testing

#include "nccl_test.moc"
