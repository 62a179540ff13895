#include "core/base/text.h"
#include "core/report/writers/delimited.h"
#include "core/report/writers/html.h"
#include "core/report/writers/terminal.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class ReportTest : public QObject {
    Q_OBJECT

private slots:
    void htmlHoldsEveryPartAndNeedsNothingElse() {
        Imported input({{"g", gemmTable({1850, 1851, 1760, 1700})}});
        const auto html = report::toHtml(report::compose(input.ask({"sku=gb300"}), {"Title"}),
                                         [](const Figure&, bool) { return std::string("Many hands"); });
        for (const auto* part :
             {"Median", "GEMM, worst first", "GHR required", "Each GPU of the flagged nodes",
              "Thresholds used", "1,720.0 TFlops", "data:image/png;base64,TWFueSBoYW5kcw=="}) {
            VERIFY_CONTAINS(html, part);
        }
        QVERIFY(!contains(html, "http") && !contains(html, "<script") && !contains(html, "Simulated"));
    }

    void usersTextStaysText() {
        Imported input({{"<i>.csv", "node,<u>score\n<b>x</b>,1\n=1+1,50\n\"a;b,\"\"c\",51\n"}});
        const auto html = report::toHtml(report::compose(input.ask(), {"<script>"}), {});
        QVERIFY(!contains(html, "<b>x") && !contains(html, "<i>") && !contains(html, "<u>") &&
                !contains(html, "<script>"));
        VERIFY_CONTAINS(html, "&lt;b&gt;x&lt;/b&gt;");

        const auto table = tableOf("", {{"name", "Name"}, {"z", "z"}},
                                   {{"=1+1", -2.5}, {"a;b,\"c", Value()}, {"\x1B[2J", 1}});
        COMPARE_TEXT(report::toCsv(table.slice(0, 2)), "name,z\n'=1+1,-2.5\n\"a;b,\"\"c\",\n");
        QVERIFY(!contains(report::toTerminal(table), "\x1B"));
    }

    void aFailedExportLeavesTheEarlierFileWhole() {
        Imported input({{"g", gemmTable({1850, 1851})}});
        const auto path = input.scratch.put("out/report.html", "earlier");
        VERIFY_REFUSES(report::write(path, input.ask(), {},
                                     {[](const Figure&, bool) -> std::string { fail("no paint"); }}),
                       "no paint");
        VERIFY_REFUSES(replaceFile(path,
                                   [](const auto& draft) {
                                       writeFile(draft, "half");
                                       fail("disk full");
                                   }),
                       "disk full");
        COMPARE_TEXT(readFile(path), "earlier");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
    }
};

FAULTLINE_TEST(ReportTest)

} // namespace faultline::testing

#include "report_test.moc"
