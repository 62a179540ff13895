#include "core/base/json.h"
#include "core/base/text.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {

class OutliersAnswersTest : public QObject {
    Q_OBJECT

    static Value testsOf(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"outliers", "--format", "json"});
        return runProgram(arguments).json()["tests"];
    }
    static std::ptrdiff_t countBelow(const Value& test, std::string_view score) {
        return std::ranges::count_if(test["rows"].items(),
                                     [&](const Value& row) { return row[score].number() < -2; });
    }

private slots:
    NEEDS_REAL_FILES void longhorn() {
        const auto test = testsOf({realFile("fleet/sgemm-longhorn-agg.csv.gz"), "--map", "node=uuid", "--map",
                                   "value=perf", "--lower-is-better"})
                              .items()
                              .at(0);
        VERIFY_NEAR(test["summary"]["count"], 392, 0);
        VERIFY_NEAR(test["summary"]["mean"], 2436.342, 5e-4);
        VERIFY_NEAR(test["summary"]["stdev"], 48.5125, 5e-5);
        VERIFY_NEAR(test["summary"]["median"], 2435.380, 5e-4);
        VERIFY_NEAR(test["summary"]["mad"], 28.2935, 5e-5);
        const auto& worst = test["rows"].items().at(0);
        QVERIFY(worst["subject"].text().starts_with("GPU-87570fdd-"));
        VERIFY_NEAR(worst["value"], 2929.149, 5e-4);
        VERIFY_NEAR(worst["z"], -10.16, 5e-3);
        QCOMPARE(countBelow(test, "z"), 7);
        QCOMPARE(countBelow(test, "modified_z"), 12);
    }

    NEEDS_REAL_FILES void frontera() {
        for (const auto& [method, flagged] : {std::pair{"z", 4}, {"mad", 10}}) {
            const auto test =
                testsOf({realFile("fleet/frontera-resnet-agg.csv"), "--map", "node=cabinet+node", "--map",
                         "gpu=device", "--map", "value=perf", "--lower-is-better", "--method", method})
                    .items()
                    .at(0);
            VERIFY_NEAR(test["summary"]["count"], 74, 0);
            VERIFY_NEAR(test["summary"]["mean"], 0.1371617, 5e-8);
            VERIFY_NEAR(test["summary"]["stdev"], 0.00375765, 5e-9);
            VERIFY_NEAR(test["counts"]["warning"], flagged, 0);
            COMPARE_TEXT(test["rows"].items().at(0)["subject"].text(), "c197-91");
            VERIFY_NEAR(rowOf(test, "c197-91")["value"], 0.155194, 5e-7);
            VERIFY_NEAR(rowOf(test, "c197-91")["z"], -4.80, 5e-3);
        }
    }

    NEEDS_REAL_FILES void neitherFleetIsGuessedAt() {
        for (const auto* file : {"fleet/sgemm-longhorn-agg.csv.gz", "fleet/frontera-resnet-agg.csv"}) {
            VERIFY_CONTAINS(runProgram({"outliers", realFile(file)}).err, "--map node=COLUMN");
        }
    }

    NEEDS_REAL_FILES void superbench() {
        std::vector<std::string> flagged;
        const auto tests = testsOf({realFile("superbench")});
        for (const auto& test : tests.items()) {
            for (const auto& row : test["rows"].items()) {
                if (row["category"].text() != "healthy") {
                    flagged.push_back(row["subject"].text().substr(14) + " " + test["test"].text());
                }
            }
        }
        COMPARE_TEXT(join(flagged, ", "), "01 kernel-launch/event_overhead, 03 mem-bw/D2D_Mem_BW, 03 "
                                          "mem-bw/D2H_Mem_BW, 03 mem-bw/H2D_Mem_BW, 03 mem-bw/return_code");
        const auto& slow = rowOf(entryOf(tests, "test", "kernel-launch/event_overhead"), "sb-validation-01");
        VERIFY_NEAR(slow["deviation_pct"], 1577.85, 5e-3);
        VERIFY_CONTAINS(slow["reasons"].text(), "GPU 0 above");
    }

    void plantedFaultsFallInTheirCategories() {
        for (int seed = 1; seed <= 8; ++seed) {
            const Scratch scratch;
            QCOMPARE(runCommand("python3", {simulator("make_results.py"), scratch.path(), "--seed",
                                            std::to_string(seed), "--racks", std::to_string(seed * 3)})
                         .status,
                     0);
            const auto truth = parseJson(readFile(scratch / "truth.json"));
            const auto tests = testsOf({scratch / "bundle", "--sku", "gb300"});
            QCOMPARE(tests.items().size(), 3U);
            const auto category = [&](const char* test, const std::string& subject) {
                return rowOf(entryOf(tests, "test", test), subject)["category"].text();
            };
            const auto rackOf = [&](const std::string& node) {
                const auto& racks = truth["racks"].fields();
                return std::ranges::find_if(
                           racks,
                           [&](const auto& rack) { return contains(rack.second.text() + ";", node + ";"); })
                    ->first;
            };
            COMPARE_TEXT(category("gemm", truth["gemm_ghr"].text()) +
                             category("gemm", truth["missing_gpu"].text()),
                         "ghrghr");
            COMPARE_TEXT(category("gemm", truth["gemm_warning"].text()) +
                             category("gemm", truth["gemm_drifting"].text()),
                         "warningwarning");
            COMPARE_TEXT(category("thermal", truth["thermal"].text()), "ghr");
            COMPARE_TEXT(category("nccl", rackOf(truth["nccl_bad_node"].text())), "ghr");
            COMPARE_TEXT(category("nccl", rackOf(truth["nccl_bad_link"].items()[0].text())), "warning");
            COMPARE_TEXT(entryOf(tests, "test", "gemm")["not_tested"].text(), truth["not_tested"].text());
            std::string ghrCounts;
            for (const auto& test : tests.items()) {
                ghrCounts += test["counts"]["ghr"].text();
            }
            COMPARE_TEXT(ghrCounts, "211");
        }
    }
};

FAULTLINE_TEST(OutliersAnswersTest)

} // namespace faultline::testing

#include "outliers_answers_test.moc"
