#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/correlation/feature.h"
#include "core/features/correlation/present/figures.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/present/describe.h"
#include "core/features/failures/present/figures.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/features/verdicts/opening.h"
#include "tests/support/job_history.h"
#include "tests/support/long_names.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace faultline::testing {

class OpeningTest : public QObject {
    Q_OBJECT

    static std::string tableOfNodes(std::string_view hostlist) {
        std::string table = "node,stream\n";
        for (const auto& name : expandHostlist(hostlist)) {
            table += name + ",100\n";
        }
        return table;
    }
    static std::string offerFor(std::string_view hostlist) {
        Imported input({{"t.csv", tableOfNodes(hostlist)}});
        const auto offer = topology::offerPattern(input.snapshot());
        return offer ? offer->pattern : "none";
    }

private slots:
    void namesThatFallIntoRacksAreOfferedAPattern() {
        COMPARE_TEXT(offerFor("cpu-[23-24]-[1-5],login1"), "cpu-{rack}-*");
        COMPARE_TEXT(offerFor("c[196-197]-[91-95]"), "{rack}-*");
        COMPARE_TEXT(offerFor("10.101.[1-2].[1-5]"), "10.101.{rack}.*");
        COMPARE_TEXT(placeByPattern(offerFor("r[1-2]n[1-5]"), std::array{std::string("r2n3")}).at(0).group,
                     "r2");
    }

    void otherNamesAreOfferedNone() {
        COMPARE_TEXT(offerFor("gpu[01-40]"), "none");
        COMPARE_TEXT(offerFor("cnode2-[001-040]"), "none");
        COMPARE_TEXT(offerFor("gpu-[1-9],cpu-[1-9]"), "none");
        COMPARE_TEXT(offerFor("host[1201-1240]-ib"), "none");
        COMPARE_TEXT(offerFor(withUuids("n1,n2,n3,n4,n5,n6,n7,n8,n9")), "none");
    }

    void racksReadFromNamesAddNoNodeToTheRates() {
        Imported input({{"f.csv", replaceAll(failureTableOfUuids(), "-71b9", "-x")}});
        QVERIFY(failures::reliabilityFor(input.ask({"topology.pattern={rack}-*"}))->knowsOnlyFailedNodes());
    }

    void aTestOfAFewNodesOfManyLeadsWithThatTest() {
        Imported input({{"racks.csv", rackTable(10, 10)}, {"g.csv", gemmTable({1850, 1600, 1851, 1852})}});
        const auto opening = verdicts::openingOf(*verdicts::verdictsFor(input.ask({"sku=gb300"})));
        COMPARE_TEXT(opening.lead.value().key, "benchmarks");
        COMPARE_TEXT(opening.counts.at(0).fact.label + opening.counts.at(0).fact.value, "Drain1");
        COMPARE_TEXT(opening.findings.at(0).remark.text.text(),
                     "1 test on 4 nodes, of which 1 is past a threshold.");
        QVERIFY(
            opening.findings.at(1).remark.text.text().starts_with("Drain n2: GEMM 1,600.0 TFlops on GPU 1"));
    }

    void theMapOfThousandsKeepsTheRacksThatNeedAttention() {
        std::vector<double> values(1200, 1850);
        values[1195] = 1600;
        Imported input({{"racks.csv", rackTable(120, 10)}, {"g.csv", gemmTable(values)}});
        const auto map = verdicts::verdictMap(verdicts::verdictsFor(input.ask({"sku=gb300"})));
        COMPARE_TEXT(map.title, "Verdicts, the worst 1 of 120 racks");
        COMPARE_TEXT(std::get<CellMap>(map.body).rows.at(0).label, "r120");
    }

    void blueIsNeverACountNorALostNode() {
        Imported input({{"f.csv", failureTableOfUuids()}, {"sacct.txt", JobHistory().text()}});
        const auto request = input.ask();
        const auto found = correlation::correlationFor(request);
        for (const auto& figure :
             {blackholes::jobChart(blackholes::holesFor(request), {}),
              correlation::betweenFailures(found, {}), correlation::weekGrid(found, {})}) {
            QVERIFY(!figure.legend.empty());
            for (const auto& entry : figure.legend) {
                QVERIFY2(entry.tone != Tone::good && entry.tone != Tone::accent, entry.label.c_str());
            }
        }
    }

    void classesBeyondFourAreTheRest() {
        std::string table = "node,start,end,category\n";
        for (int row = 1; row <= 6; ++row) {
            table += fmt::format("n{0},2026-01-0{0}T00:00Z,2026-01-0{0}T01:00Z,class {0}\n", row);
        }
        Imported input({{"failures.csv", table}});
        const auto legend = failures::timeline(failures::reliabilityFor(input.ask()), {}, false).legend;
        COMPARE_TEXT(join(mapped(legend, &LegendEntry::label), ", "),
                     "class 1, class 2, class 3, class 4, the rest");
    }

    void aLongTimeHasSeparators() {
        COMPARE_TEXT(displayDuration(std::chrono::days(601'432)), "601,432 days");
    }

    void theTerminalLeadsAsTheWindowDoesAndNamesItsOwnOption() {
        const Scratch scratch;
        const auto faults = scratch.put("f.csv", failureTableOfUuids());
        const auto printed = runProgram({"verdicts", faults}).out;
        QVERIFY(printed.find("30 failures among 10 nodes") < printed.find("not tested"));
        COMPARE_TEXT(runProgram({"verdicts", faults, "--format", "json"}).json()["overview"]["lead"].text(),
                     "failures");
        VERIFY_CONTAINS(runProgram({"verdicts", scratch.put("t.csv", tableOfNodes("cpu-[23-24]-[1-5]"))}).out,
                        "--set 'topology.pattern=cpu-{rack}-*'");
    }
};

FAULTLINE_TEST(OpeningTest)

} // namespace faultline::testing

#include "opening_test.moc"
