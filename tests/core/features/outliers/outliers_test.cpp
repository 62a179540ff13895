#include "core/base/json.h"
#include "core/base/text.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/tables.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {

class OutliersTest : public QObject {
    Q_OBJECT

    /// 1848 to 1852 over and over, and then `others`.
    static std::vector<double> healthy(int count, std::initializer_list<double> others = {}) {
        std::vector<double> values;
        values.reserve(count + others.size());
        for (int node = 0; node < count; ++node) {
            values.push_back(1848 + (node % 5));
        }
        values.insert(values.end(), others);
        return values;
    }
    static std::string gradeOf(const Value& test, std::string_view subject) {
        return std::string(
            trim(rowOf(test, subject)["category"].text() + " " + rowOf(test, subject)["tier"].text()));
    }

private slots:

    void oneSlowGpuCondemnsItsNode() {
        const auto test = Imported({{"g", gemmTable({1850, 1784.9, 1719.9, 1785, 1720})}})
                              .test("gemm", {"sku=gb300", "outliers.method=z"});
        std::string order;
        for (const auto& row : test["rows"].items()) {
            order += row["subject"].text() + "=" + row["category"].text() + " ";
        }
        COMPARE_TEXT(order, "n3=ghr n5=warning n2=warning n4=healthy n1=healthy ");
        VERIFY_CONTAINS(rowOf(test, "n3")["reasons"].text(), "GPU 1 below the GHR line");
        VERIFY_NEAR(rowOf(test, "n5")["deviation_pct"], 130 / 18.5, 1e-9);
        COMPARE_TEXT(rowOf(test, "n3")["evidence"].items().at(0)["text"].text(),
                     "n3,1900000,1719900,1900000,1900000");
    }

    void anExpectedValueGivesBothLines() {
        const auto test = Imported({{"a", metricTable("score", {96.5, 96.4, 93, 92.9})}})
                              .test("score", {"test.score.expected=100", "outliers.method=z"});
        COMPARE_TEXT(gradeOf(test, "n1") + gradeOf(test, "n2") + gradeOf(test, "n3") + gradeOf(test, "n4"),
                     "healthywarningwarningghr");
    }

    void deadAndUnmeasuredGpusStayOutOfTheStatistics() {
        const auto test =
            Imported({{"g", gemmTable({1850, 1860, 0}) + "n4,1000000,,1900000,1900000\nn5,1900000,\n"}})
                .test("gemm", {"sku=gb300"});
        COMPARE_TEXT(toJson(test["summary"]["count"]) + " " + toJson(test["summary"]["mean"]), "2 1855");
        COMPARE_TEXT(gradeOf(test, "n3") + " " + gradeOf(test, "n4") + " " + gradeOf(test, "n5"),
                     "ghr ghr warning");
        VERIFY_CONTAINS(rowOf(test, "n5")["reasons"].text(), "not measured");
        COMPARE_TEXT(test["rows"].items()[0]["subject"].text(), "n3");
    }

    void autoAddsMadWhenOneBadValueHidesTheNext() {
        Imported input({{"g", gemmTable(healthy(20, {1000, 1820}))}});
        COMPARE_TEXT(gradeOf(input.test("gemm", {"sku=gb300"}), "n22"), "warning drain");
        const auto byZ = input.test("gemm", {"sku=gb300", "outliers.method=z"});
        COMPARE_TEXT(gradeOf(byZ, "n22") + " " + rowOf(byZ, "n22")["flagged_by"].text(), "healthy mad");
        VERIFY_CONTAINS(byZ["remarks"].text(), "only MAD flags n22");
        // With no GHR line, a deviation that is many times the MAD's tells the same.
        COMPARE_TEXT(gradeOf(input.test("gemm"), "n22"), "warning drain");
    }

    void tiersFollowTheScore() {
        // The median is 0 and the MAD 1, so a modified z is 0.6745 times the value.
        Imported input({{"a", metricTable("score", {-4.5, -3, -2.3, -1, -1, 0, 0, 0, 1, 1, 1, 1, 1})}});
        const auto test = input.test("score", {"outliers.method=mad"});
        COMPARE_TEXT(fmt::format("{}, {}, {}, {}", gradeOf(test, "n1"), gradeOf(test, "n2"),
                                 gradeOf(test, "n3"), gradeOf(test, "n4")),
                     "warning drain, warning investigate, healthy monitor, healthy");
        COMPARE_TEXT(gradeOf(input.test("score", {"outliers.method=mad", "outliers.mad=-5"}), "n1"),
                     "healthy monitor");
    }

    void everyRuleIsMirroredWhereHighIsBad() {
        Imported input({{"a", metricTable("latency_us", {10, 10.1, 9.9, 10, 10.4, 11, 5})}});
        const auto test = input.test("latency_us", {"test.latency_us.expected=10"});
        COMPARE_TEXT(gradeOf(test, "n6") + ", " + gradeOf(test, "n5") + ", " + gradeOf(test, "n7"),
                     "ghr drain, warning investigate, healthy");
        VERIFY_NEAR(rowOf(test, "n6")["modified_z"], -6.745, 1e-9);
        VERIFY_NEAR(rowOf(test, "n6")["deviation_pct"], 10, 1e-9);
        COMPARE_TEXT(
            input.test("latency_us", {"test.latency_us.better=higher"})["rows"].items()[0]["subject"].text(),
            "n7");
    }

    void aLeastEffectDropsSmallPeerFlags() {
        Imported input({{"g", gemmTable(healthy(20, {1840}))}});
        QVERIFY(gradeOf(input.test("gemm"), "n21").starts_with("warning"));
        const auto test = input.test("gemm", {"outliers.least_effect=1"});
        COMPARE_TEXT(gradeOf(test, "n21"), "healthy");
        VERIFY_NEAR(test["counts"]["peer_flags_by_chance"], 0, 0);
    }

    void tinyAndFlatFleetsGetAnAnswerOrAReason() {
        const auto one = Imported({{"g", gemmTable({1700})}}).test("gemm", {"sku=gb300"});
        COMPARE_TEXT(gradeOf(one, "n1"), "ghr");
        QVERIFY(one["summary"]["stdev"].isNull() && rowOf(one, "n1")["modified_z"].isNull());

        const auto three = Imported({{"g", gemmTable({1850, 1851, 1800})}}).test("gemm");
        COMPARE_TEXT(gradeOf(three, "n3"), "warning drain");
        QVERIFY(rowOf(three, "n3")["z"].isNull());
        VERIFY_CONTAINS(rowOf(three, "n1")["reasons"].text(), "peers only");

        const auto flat = Imported({{"g", gemmTable(std::vector<double>(12, 1850))}}).test("gemm");
        VERIFY_NEAR(flat["counts"]["healthy"], 12, 0);
        VERIFY_CONTAINS(flat["remarks"].text(), "All values are equal");
    }

    void theNewestDatedRepeatCountsAndUndatedOnesTheirMedian() {
        Imported dated({{"2026-03-09/g", gemmTable({1850})}, {"2026-03-02/g", gemmTable({1600})}});
        VERIFY_NEAR(rowOf(dated.test("gemm"), "n1")["value"], 1850, 0);
        VERIFY_NEAR(rowOf(dated.test("gemm", {}, {.until = parseTime("2026-03-05")}), "n1")["value"], 1600,
                    0);

        Imported undated({{"a", gemmTable({1600})}, {"b", gemmTable({1800})}, {"c", gemmTable({1850})}});
        VERIFY_NEAR(rowOf(undated.test("gemm"), "n1")["value"], 1800, 0);
        VERIFY_NEAR(rowOf(undated.test("gemm"), "n1")["runs"], 3, 0);
    }

    void anyFailedThermalTestIsGhrUntilALaterOnePasses() {
        const std::string failed = "THERMAL TEST FAILED on a: 1 of 4 GPUs failed\n";
        const std::string passed = "All 4 GPU thermal tests passed on a!\n";
        COMPARE_TEXT(gradeOf(Imported({{"1", failed}, {"2", passed}}).test("thermal"), "a"), "ghr");
        COMPARE_TEXT(
            gradeOf(Imported({{"2026-03-01.out", failed}, {"2026-03-02.out", passed}}).test("thermal"), "a"),
            "healthy");
    }

    void anUndatedFailureIsNotHiddenByADatedPass() {
        Imported input({{"2026-03-01.out", "All 4 GPU thermal tests passed on a!\n"},
                        {"retest.out", "THERMAL TEST FAILED on a: 1 of 4\n"}});
        COMPARE_TEXT(gradeOf(input.test("thermal"), "a"), "ghr");
    }

    void aNodeThatLostAGpuColumnIsFlagged() {
        Imported input({{"a", gemmTable({1850})}, {"b", "hostname,gpu0,gpu1,gpu2\nn9,1850,1850,1850\n"}});
        COMPARE_TEXT(gradeOf(input.test("gemm-3gpus", {"sku=gb300"}), "n9"), "warning");
    }

    void aRunThatDiedBeforeItsRanksIsShown() {
        Imported input({{"t.csv", rackTable(2, 4)},
                        {"1", NcclSample{"n[1-4]"}.text()},
                        {"2", "n5: Test CUDA failure common.cu:891 'out of memory'\n"}});
        COMPARE_TEXT(gradeOf(input.test("nccl"), "n5"), "warning");
    }

    void gpusCanBeTheSubjects() {
        const auto test =
            Imported({{"g", gemmTable({1850, 1700})}}).test("gemm", {"sku=gb300", "outliers.by=gpu"});
        QCOMPARE(test["rows"].items().size(), 8U);
        QVERIFY(gradeOf(test, "n2:1").starts_with("ghr") && gradeOf(test, "n2:0").starts_with("healthy"));
    }

    void skusAreNeverMixed() {
        Imported input(
            {{"gb", gemmTable({1850, 1851})},
             {"h",
              "hostname,gpu0,gpu1,gpu2,gpu3,gpu4,gpu5,gpu6,gpu7\nh1,770,770,770,770,770,770,770,770\n"}});
        VERIFY_NEAR(input.test("gemm-4gpus", {"sku=gb300"})["thresholds"]["ghr"], 1720, 0);
        COMPARE_TEXT(gradeOf(input.test("gemm-8gpus", {"sku=gb300"}), "h1"), "healthy");
    }

    void ncclIsJudgedByRackAndNeverWithPairs() {
        Imported input(
            {{"t.csv", rackTable(5, 4)},
             {"1", NcclSample{"n[1-4]", 937}.text()},
             {"2", NcclSample{"n[5-7]", 500}.text()},
             {"3", NcclSample{.hostlist = "n[9-12]", .wrong = 2}.text()},
             {"4", NcclSample{.hostlist = "n[13-16]", .finishes = false}.text()},
             {"pair", NcclSample{"n[1-2]", 100}.text()},
             {"across", NcclSample{"n1,n5,n9", 199}.text()},
             {"small", NcclSample{.hostlist = "n[1-4]", .busbw = 300, .bytes = 1U << 30U}.text()}});
        const auto racks = input.test("nccl", {"sku=gb300"});
        COMPARE_TEXT(fmt::format("{} {} {} {}", gradeOf(racks, "r1"), gradeOf(racks, "r2"),
                                 gradeOf(racks, "r3"), gradeOf(racks, "r4")),
                     "healthy ghr ghr warning");
        COMPARE_TEXT(racks["not_tested"].text(), "r5");
        COMPARE_TEXT(gradeOf(input.test("nccl-across", {"sku=gb300"}), "n[1,5,9]"), "healthy");
        QVERIFY(input.test("nccl-1GiB", {"sku=gb300"})["thresholds"]["warn"].isNull());
        // A slow rack blames none of its nodes.
        QVERIFY(!outliers::gradesFor(input.ask({"sku=gb300"}))
                     ->categoryOf(input.snapshot().findNode("n5").value()));
    }

    void saysWhenARackOrAWholeNodeIsLow() {
        auto values = healthy(40);
        std::fill_n(values.begin() + 4, 4, 1815);
        Imported input({{"t.csv", rackTable(11, 4)},
                        {"g", gemmTable(values, 1852) + "n41,1760000,1761000,1759000,1760000\n"}});
        const auto remarks = input.test("gemm", {"sku=gb300"})["remarks"].text();
        VERIFY_CONTAINS(remarks, "A whole rack is low together: r2.");
        VERIFY_CONTAINS(remarks, "Every GPU of n41 is low");
        QVERIFY(!contains(Imported({{"t.csv", rackTable(10, 4)}, {"g", gemmTable(healthy(40))}})
                              .test("gemm", {"sku=gb300"})["remarks"]
                              .text(),
                          "low"));
    }

    void theScopeFiltersBeforeTheStatistics() {
        Imported input({{"t.csv", rackTable(2, 2)}, {"g", gemmTable({1800, 1810, 1900})}});
        const auto test = input.test("gemm", {}, {.groups = {{"rack", "r1"}}});
        VERIFY_NEAR(test["summary"]["mean"], 1805, 0);
        COMPARE_TEXT(test["not_tested"].text() + "|" + input.test("gemm")["not_tested"].text(), "|n4");
    }

    void theOrderOfFilesChangesNothing() {
        Files files = {{"a", gemmTable(healthy(12, {1700}))},
                       {"b", gemmTable(healthy(5, {1800}))},
                       {"t.csv", rackTable(3, 5)},
                       {"n1", NcclSample{"n[1-5]", 500}.text()},
                       {"n2", NcclSample{"N[1-5]", 510}.text()}};
        const auto resultOf = [&] {
            Imported input(files);
            return toJson(outliers::toValue(*outliers::gradesFor(input.ask({"sku=gb300"}))));
        };
        const auto forwards = resultOf();
        std::ranges::reverse(files);
        COMPARE_TEXT(resultOf(), forwards);
    }
};

FAULTLINE_TEST(OutliersTest)

} // namespace faultline::testing

#include "outliers_test.moc"
