#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {

class TablesTest : public QObject {
    Q_OBJECT

    static std::string utf16(std::string_view ascii) {
        std::string bytes = "\xFF\xFE";
        for (const char c : ascii) {
            bytes += {c, '\0'};
        }
        return bytes;
    }

private slots:

    void readsGemmAsPeopleSaveIt_data() {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const std::string& text) {
            QTest::newRow(name) << QByteArray::fromStdString(text);
        };
        add("gflops", "=== GEMM ===\n  Nodes : "
                      "2\n\nhostname,gpu0_gflops,gpu1_gflops\nn1,1850500,1851000\nn2,1700000,1852000\n");
        add("tflops", "Host Name,GPU 0 (TFLOPS),GPU 1 (TFLOPS)\nn1,1850.5,1851\nn2,1700,1852");
        add("no unit", "hostname,gpu0,gpu1\nn1,1.8505e+06,1851000\nn2,1700000,1852000\n");
        add("no unit, tflops", "hostname,gpu0,gpu1\nn1,1850.5,1851\nn2,1700,1852\n");
        add("bom and crlf",
            "\xEF\xBB\xBFhostname,gpu0_tflops,gpu1_tflops\r\nn1,1850.5,1851\r\nn2,1700,1852\r\n");
        add("cr", "hostname,gpu0_tflops,gpu1_tflops\rn1,1850.5,1851\rn2,1700,1852\r");
        add("utf-16", utf16("hostname\tgpu0_tflops\tgpu1_tflops\r\nn1\t1850.5\t1851\r\nn2\t1700\t1852\r\n"));
        add("decimal commas", "Title;;\n;;\nnode;gpu0_tflops;gpu1_tflops\nn1;1.850,5;1.851\nn2;1.700;1."
                              "852\nTotal;3.550,5;3.703\n");
        add("thousands", "node,gpu1_gflops,gpu0_gflops\n\"n1\",\"1,851,000\",\"1,850,500\"\nn2,\"1,852,000\","
                         "\"1,700,000\"\n");
        add("units in cells",
            "node,gpu0,gpu1\nn1,1850.5 TFlops,1851000 GFlops\nn2,1700 TFlops,1852 TFlops\n");
        add("aligned", "$ column -t out\nhostname  gpu0_tflops  gpu1_tflops\n\x1B[32mn1\x1B[0m        1850.5 "
                       "      1851\nn2        1700         1852\n");
        add("markdown", "| node | gpu0_tflops | gpu1_tflops |\n|---|---|---|\n| n1 | 1850.5 | 1851 |\n| n2 | "
                        "1700 | 1852 |\n");
        add("srun labels", "hostname,gpu0_tflops,gpu1_tflops\n 0: n1,1850.5,1851\n 1: n2,1700,1852\n");
        add("two tables", "hostname,gpu0_gflops,gpu1_gflops\nn1,1850500,1851000\n=== GEMM "
                          "===\nhostname,gpu0_tflops,gpu1_tflops\nn2,1700,1852\n");
        add("a row a GPU", "node,gpu,tflops\nn1,0,1850.5\nn1,1,1851\nn2,0,1700\nn2,1,1852\n");
        add("json lines",
            "{\"host\": \"n1\", \"tflops\": [1850.5, 1851]}\n{\"host\": \"n2\", \"tflops\": [1700, 1852]}\n");
    }
    void readsGemmAsPeopleSaveIt() {
        QFETCH(const QByteArray, text);
        Imported input({{"a", text.toStdString()}});
        COMPARE_TEXT(input.readings("gemm"), "n1:0=1850.5 n1:1=1851 n2:0=1700 n2:1=1852");
        QCOMPARE(input.source().status, SourceStatus::ok);
    }

    void emptyCellsAndCutRowsAreNotMeasured() {
        Imported input(
            {{"a",
              "hostname,gpu0_gflops,gpu1_gflops\nn1,1850000,\nn2,1850000\nn3\nn4,ERROR,0\nn5,1850000,185"}});
        COMPARE_TEXT(input.readings("gemm"),
                     "n1:0=1850 n1:1=? n2:0=1850 n2:1=? n3:0=? n3:1=? n4:0=? n4:1=0 n5:0=1850 n5:1=?");
        VERIFY_CONTAINS(input.warnings(), "a:6: the file ends inside the number '185'");
    }

    void strayLinesAreCountedAndMakeNoNodes() {
        Imported input({{"a", "  Nodes : 3\nhostname,gpu0_tflops\nn1,1850\nsrun: error: n2: task 1: "
                              "Killed\nsrun: error: n2, n3 down\n"}});
        COMPARE_TEXT(input.readings("gemm"), "n1:0=1850");
        QCOMPARE(input.source().skippedLines, 2U);
        VERIFY_CONTAINS(input.warnings(), "announces 3 nodes");
    }

    void guessesColumnsWhereThatIsSafe() {
        Imported input({{"a.tsv", "run\tdate\thost\track\tlatency "
                                  "(us)\tread_bw\tcomment\n1\t2026-03-01\tn1\tr1\t2.5\t90\tfine\n"}});
        COMPARE_TEXT(input.readings("latency") + " " + input.readings("read_bw") + " " + input.places("rack"),
                     "n1=2.5 n1=90 n1=r1");
        const auto& series = input.snapshot().records().measurements;
        QCOMPARE(series.size(), 2U);
        QVERIFY(series[0].metric.direction == Direction::lowerIsBetter &&
                series[1].metric.direction == Direction::higherIsBetter);
        COMPARE_TEXT(series[0].metric.unit + " " + formatTime(series[0].readings[0].time.value()),
                     "us 2026-03-01T00:00:00Z");
    }

    void asksBeforeAveragingUnlikeRows() {
        VERIFY_CONTAINS(Imported({{"a", "node,size,bw\nn1,8,1\nn1,64,90\nn2,8,2\nn2,64,91\n"}}).warnings(),
                        "rows differ in 'size'");
        VERIFY_CONTAINS(Imported({{"a", "node,way,bw\nn1,in,1\nn1,out,90\nn2,in,2\nn2,out,91\n"}}).warnings(),
                        "rows differ in 'way'");
        COMPARE_TEXT(Imported({{"a", "node,run,bw\nn1,1,1\nn1,2,2\nn2,1,3\nn2,2,4\n"}}).readings("bw"),
                     "n1=1 n1=2 n2=3 n2=4");
    }

    void namesTellDirectionAndUnit() {
        Imported input(
            {{"a",
              "node,date,time,latency_per_step,images_per_sec,gemm\nn1,2026-03-14,15:00,1,2,1500000\n"}});
        COMPARE_TEXT(input.test("latency_per_step")["better"].text() + " " +
                         input.test("images_per_sec")["better"].text(),
                     "lower higher");
        COMPARE_TEXT(input.readings("gemm"), "n1=1500");
        COMPARE_TEXT(formatTime(input.snapshot().records().measurements[0].readings[0].time.value()),
                     "2026-03-14T15:00:00Z");
    }

    void aLowLastValueWithNoLineEndStillCounts() {
        COMPARE_TEXT(Imported({{"a", "node,bw\nn1,102\nn2,45"}}).readings("bw"), "n1=102 n2=45");
    }

    void readsATableWithARowAMetric() {
        Imported input({{"a.csv", "node,metric,value,unit\nn1,stream,200,GB/s\nn1,boot_time,31,s\n"}});
        COMPARE_TEXT(input.readings("stream") + " " + input.readings("boot_time"), "n1=200 n1=31");
    }

    void asksWhenNumbersMayNotTellNodesApart() {
        const Files files = {{"a.csv", "cabinet,node,device,perf\nc1,1,0,5\nc2,1,0,6\n"}};
        Imported input(files);
        QCOMPARE(input.source().status, SourceStatus::skipped);
        VERIFY_CONTAINS(input.warnings(), "--map node=COLUMN");

        input.add(files, {.map = {{"node", "cabinet+node"}, {"value", "PERF"}}});
        COMPARE_TEXT(input.readings("perf"), "c1-1=5 c2-1=6");
        QVERIFY(input.snapshot().topology().levels().empty());
    }

    void aMapForOneTableLeavesTheOthersAlone() {
        Imported input(
            {{"a.csv", "box,x\nn1,1\n"}, {"racks.csv", rackTable(1, 1)}, {"g.out", gemmTable({1850})}},
            {.map = {{"node", "box"}, {"value", "x"}}});
        QVERIFY(std::ranges::all_of(input.snapshot().sources(), &Source::usable));
    }

    void neverGuessesAnAmbiguousNumberOrDate() {
        const Files numbers = {{"a.csv", "node;score\nn1;1,850\nn2;1,900\n"}};
        VERIFY_CONTAINS(Imported(numbers).warnings(), "a.csv:2: '1,850' may have a decimal mark");
        COMPARE_TEXT(Imported(numbers, {.decimal = DecimalMark::comma}).readings("score"), "n1=1.85 n2=1.9");
        VERIFY_CONTAINS(Imported({{"a.csv", "node,date,score\nn1,01/02/2026,1\n"}}).warnings(),
                        "--dates dmy");
    }

    void tablesWithNothingToReadSayWhy() {
        VERIFY_CONTAINS(Imported({{"a.csv", "hostname,gpu0_gflops\n"}}).warnings(),
                        "a.csv:1: the table has a header and no rows");
        VERIFY_CONTAINS(Imported({{"a.csv", "hostname,gpu0_gflops\nn1,N/A\n"}}).warnings(), "no numbers");
        VERIFY_CONTAINS(Imported({{"a.csv", "node,state\nn1,up\nn2,down\n"}}).warnings(),
                        "no column holds numbers");
        VERIFY_CONTAINS(Imported({{"a.csv", "node,score\nn1,1\n\"n2,2\nn3,3\n"}}).warnings(),
                        "a.csv:3: a quote opens here");
    }

    void readsSuperBenchWithItsBaseline() {
        Imported input(
            {{"r.jsonl",
              "{\"node\": \"a\", \"mem-bw/h2d_bw:0\": 25, \"mem-bw/h2d_bw:1\": 20, \"mem-bw/return_code\": 0}"
              "\n"
              "{\"node\": \"b\", \"mem-bw/return_code\": 1, \"x/y\": NaN}"
              "\nbroken\n"},
             {"b.json", "{\n \"mem-bw/h2d_bw\": 25.6\n}\n"}});
        COMPARE_TEXT(input.readings("mem-bw/h2d_bw"), "a:0=25 a:1=20 b:0=? b:1=?");
        QCOMPARE(input.source("r.jsonl").skippedLines, 1U);
        const auto test = input.test("mem-bw/h2d_bw");
        VERIFY_NEAR(rowOf(test, "a")["deviation_pct"], 21.875, 1e-9);
        VERIFY_CONTAINS(rowOf(input.test("mem-bw/return_code"), "b")["reasons"].text(), "return code 1");
    }

    void readsThermalResults() {
        Imported input(
            {{"t.out",
              "Starting thermal test on node a (4 GPUs, 900s)...\nStarting thermal test on node b.hpc (4 "
              "GPUs, 900s)...\n"
              "Starting thermal test on node c (4 GPUs, 900s)...\nAll 4 GPU thermal tests passed on a!\n"
              "GPU 2 FAILED thermal test on b.hpc (exit code 1)\nTHERMAL TEST FAILED on b.hpc: 1 of 4 GPUs "
              "failed\n"}});
        COMPARE_TEXT(input.readings("thermal"), "a=0 b.hpc=1 b.hpc:2=1 c=?");
    }
};

FAULTLINE_TEST(TablesTest)

} // namespace faultline::testing

#include "tables_test.moc"
