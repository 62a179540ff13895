// What logcli and Grafana save.
#include "core/base/text.h"
#include "tests/support/fault_samples.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class ExportsTest : public QObject {
    Q_OBJECT

    static std::string linesOf(const std::string& text, std::string_view fields = "time node signature") {
        Imported input({{"export", text}});
        return column(*logOf(input), fields);
    }

private slots:
    void everyFormGivesTheLinesOfTheLogItself() {
        const std::string xid = "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.";
        const auto expected =
            linesOf("2026-03-02T00:00:04Z n1 " + xid + "\n2026-03-02T00:00:09Z n1 cron[7]: tick\n");
        VERIFY_CONTAINS(expected, "n1 xid");
        for (const auto* form :
             {"2026-03-02T09:00:09+09:00 {host=\"n1\"}     cron[7]: tick\n2026-03-02T09:00:04+09:00 "
              "{host=\"n1\"}     XID\n",
              "2026/03/03 10:00:00 Common labels: {host=\"n1\"}\n2026-03-02T00:00:09Z {} cron[7]: "
              "tick\n2026-03-02T00:00:04Z {} XID\n",
              R"({"labels":{"host":"n1"},"line":"cron[7]: tick","timestamp":"2026-03-02T00:00:09Z"})"
              "\n"
              R"({"labels":{"host":"n1"},"line":"XID","timestamp":"2026-03-02T00:00:04Z"})"
              "\n",
              R"({"status":"success","data":{"resultType":"streams","result":[{"stream":{"node_name":"n1"},)"
              R"("values":[["1772409609000000000","cron[7]: tick"],["1772409604000000000","XID"]]}]}})",
              R"([{"line":"cron[7]: tick","timestamp":"1772409609000000000","fields":{"host":"n1"}},)"
              R"({"line":"XID","timestamp":"1772409604000000000","fields":{"host":"n1"}}])",
              R"([{"fields":{"host":"n1"},"timestamp":"1772409609000000000","line":"cron[7]: tick"},)"
              R"({"fields":{"host":"n1"},"timestamp":"1772409604000000000","line":"XID"}])",
              "\"Time\",\"Line\",\"tsNs\",\"host\"\n2026-03-02 09:00:09,cron[7]: "
              "tick,1772409609000000000,n1\n"
              "2026-03-02 09:00:04,\"XID\",1772409604000000000,n1\n",
              "Common labels: {\"host\":\"n1\"}\nLine limit: "
              "1000\n\n\n1772409609000\t2026-03-02T00:00:09.000Z\tcron[7]: tick\n"
              "1772409604000\t2026-03-02T00:00:04.000Z\tXID\n"}) {
            const auto found = linesOf(replaceAll(form, "XID", xid));
            QVERIFY2(found == expected, (form + found).c_str());
        }
    }

    void aPodIsNotTakenForItsNode() {
        COMPARE_TEXT(linesOf("2026-03-02T00:00:01Z {hostname=\"train-0\", namespace=\"ml\", "
                             "node_name=\"n1\", pod=\"train-0\"} step 1\n"
                             "2026-03-02T00:00:02Z {instance=\"ml/train-1:main\", namespace=\"ml\", "
                             "pod=\"train-1\"} step 2\n",
                             "node"),
                     "n1, -");
    }

    void theLinesOfACentralLogNameTheirOwnNodes() {
        std::string text;
        for (const int node : {1, 2, 3}) {
            text += fmt::format(
                "2026-03-02T00:00:0{0}Z {{host=\"loghost\"}} Mar  2 00:00:0{0} n{0} cron[7]: tick\n", node);
        }
        COMPARE_TEXT(linesOf(text, "node"), "n1, n2, n3");
    }

    void anExportThatWasCutSaysSo() {
        Imported input(
            {{"logs.json",
              R"([{"line":"a","timestamp":"1772409609000000000","fields":{"host":"n1"}},{"line":"b",)"}});
        VERIFY_CONTAINS(input.warnings(), "the JSON is cut short");
        VERIFY_CONTAINS(allText(*logOf(input)), "2026-03-02T00:00:09.000000Z {host=\"n1\"} a\n");
    }

    void aPanelsSeriesGetTheNodesOfTheirLabels() {
        const auto panel = sourceFolder() / "tests/samples/grafana-series/panel.csv";
        COMPARE_TEXT(
            runProgram(
                {"sql", panel,
                 "SELECT component, gpu, time_us / 1000000 % 3600 AS s, value FROM samples ORDER BY 1, 3",
                 "--format", "csv"})
                .out,
            "component,gpu,s,value\nn1,0,0,61\nn1,0,60,62\nn2,0,0,63\n");
    }

    void aPanelThatWentThroughASpreadsheetKeepsItsNodes() {
        const Scratch scratch;
        const auto panel =
            scratch.put("panel.csv", "Hot GPUs;;;;\n;;;;\n"
                                     R"("gpu_temp{node=""n1""}";TIME;"gpu_temp{node=""n2""}";Remarks;)"
                                     "\n61,5;2026-03-02T00:00:00Z;#DIV/0!;checked;\n;;;;\n");
        const auto run =
            runProgram({"sql", panel, "SELECT component, value FROM samples", "--format", "csv"});
        COMPARE_TEXT(run.out, "component,value\nn1,61.5\n");
        const auto told = runProgram({"sources", panel, "--format", "json"}).out;
        VERIFY_CONTAINS(told, "the column 'Remarks' is left out");
        VERIFY_CONTAINS(told, "'#DIV/0!' is not a number");
    }

    void aCommaThatMayMarkThousandsIsNotGuessed() {
        const Scratch scratch;
        const auto panel = scratch.put("panel.csv", R"(Time;"load{node=""n1""}")"
                                                    "\n2026-03-02T00:00:00Z;1,856\n");
        VERIFY_CONTAINS(runProgram({"sources", panel, "--format", "json"}).out, "Give --decimal point");
        for (const auto& [mark, value] : {std::pair{"point", "value\n1856\n"}, {"comma", "value\n1.856\n"}}) {
            COMPARE_TEXT(
                runProgram({"sql", panel, "SELECT value FROM samples", "--decimal", mark, "--format", "csv"})
                    .out,
                value);
        }
    }

    void scaledValuesOfAnUnknownUnitAreRefused() {
        Imported input({{"panel.csv", "\"Time\",\"load{host=\"\"n1\"\"}\"\n2026-03-02 00:00:00,1.2 kW\n"}});
        VERIFY_CONTAINS(input.warnings(), "“Formatted data” off");
    }
};

FAULTLINE_TEST(ExportsTest)

} // namespace faultline::testing

#include "exports_test.moc"
