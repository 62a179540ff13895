#include "core/base/json.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <map>
#include <set>

namespace faultline::testing {

class FailuresAnswersTest : public QObject {
    Q_OBJECT

    static Value failuresOf(const std::string& path) {
        return runProgram({"failures", path, "--format", "json"}).json();
    }
    static std::set<std::string> nodesWhere(const Value& result, const std::string& key) {
        std::set<std::string> nodes;
        for (const auto& outage : result["failures"].items()) {
            if (toJson(outage[key]) == "true") {
                nodes.insert(outage["node"].text());
            }
        }
        return nodes;
    }

private slots:
    void theVerbsAndTheReportTellOneStory() {
        const Scratch scratch;
        scratch.put("in/messages",
                    Syslog("n[1-12]", 1440).crash("n[5-8]", 100, 205).crash("n1", 130, 305).text());
        scratch.put("in/topology.csv", topologyTable(12, 2, 4));
        const std::string input = scratch / "in";
        VERIFY_CONTAINS(runProgram({"failures", input}).out, "5 failures among 12 nodes in 24 h.");
        VERIFY_CONTAINS(runProgram({"failures", input, "--format", "csv"}).out,
                        "n1,2026-03-02T02:10:00Z,2026-03-02T05:05:00Z,10500,internal,other");
        VERIFY_CONTAINS(runProgram({"correlate", input}).out,
                        "4 nodes, all of rack r2, at once: power loss.");
        VERIFY_NEAR(runProgram({"correlate", input, "--window", "1h", "--format", "json"})
                        .json()["temporal"]["observed"],
                    10, 0);
        QCOMPARE(runProgram({"failures", input, "--fail-on", "warning"}).status, 1);
        QCOMPARE(runProgram({"failures", input, "--fail-on", "warning", "--nodes", "n2"}).status, 0);
        QCOMPARE(runProgram({"report", input, "-o", scratch / "report.html"}).status, 0);
        VERIFY_CONTAINS(readFile(scratch / "report.html"), "all of rack r2, at once");

        VERIFY_CONTAINS(runProgram({"correlate", input, "--window", "soon"}).err, "--window must be");
        const auto nothing = runProgram({"failures", scratch / "in/topology.csv"});
        QCOMPARE(nothing.status, 2);
        VERIFY_CONTAINS(nothing.err, "Add syslog");
    }

    NEEDS_REAL_FILES void theInfiniteHbdTraceGivesItsPublishedFigures() {
        const auto trace = realFile("failures/infinitehbd_fault_trace.json");
        const auto result = runProgram({"failures", trace, "--format", "json"}).json();
        std::map<std::string, int> categories;
        for (const auto& failure : result["failures"].items()) {
            ++categories[failure["category"].text().substr(0, 5)];
        }
        QCOMPARE(categories, (std::map<std::string, int>{{"Hardw", 298}, {"Softw", 24}, {"Other", 262}}));
        VERIFY_NEAR(result["summary"]["nodes"], 231, 0);
        VERIFY_NEAR(result["summary"]["median_repair_s"], 0.8496 * 86400, 5);

        const auto correlated = runProgram({"correlate", trace, "--format", "json"}).json();
        VERIFY_NEAR(correlated["failures"], 584, 0);
        VERIFY_NEAR(correlated["temporal"]["observed"], 251, 0);
        VERIFY_NEAR(correlated["temporal"]["expected"], 10, 0.5);
        VERIFY_NEAR(correlated["temporal"]["p"], 0.001, 1e-12);
    }

    NEEDS_REAL_FILES void fourCrayNodesEndDeadTogetherAndAlone() {
        const std::set<std::string> dead = {"c3-0c1s6n2", "c4-3c1s7n3", "c5-1c0s13n3", "c8-0c2s8n3"};
        const auto archive = realFile("logs/cray_console.tar.xz");
        const auto together = failuresOf(archive);
        QCOMPARE(nodesWhere(together, "still_down"), dead);
        const auto failed = nodesWhere(together, "is_failure");
        QVERIFY(!failed.contains("c0-1c1s1n1") && !failed.contains("c4-0c1s1n1"));

        const Scratch scratch;
        QCOMPARE(runCommand("tar", {"xf", archive, "-C", scratch / ""}).status, 0);
        for (const auto& node : dead) {
            const auto alone = failuresOf(scratch / ("cray/" + node + ".log"));
            QCOMPARE(alone["failures"].items().size(), 1U);
            QCOMPARE(nodesWhere(alone, "still_down"), std::set{node});
        }
        const auto rebooted = failuresOf(scratch / "cray/c11-0c1s7n1.log");
        QCOMPARE(rebooted["failures"].items().size(), 1U);
        VERIFY_NEAR(rebooted["failures"].items().at(0)["duration_s"], 36 * 60, 30);
    }

    NEEDS_REAL_FILES void onThunderbirdOnlyTheNodeThatBootsTwiceHasOutages() {
        const auto result = failuresOf(realFile("logs/thunderbird_68min.log.xz"));
        QCOMPARE(result["failures"].items().size(), 2U);
        for (const auto& outage : result["failures"].items()) {
            COMPARE_TEXT(outage["node"].text() + " " + outage["seen_by"].text(), "bn575 boot");
        }
    }

    NEEDS_REAL_FILES void oneHostHasSevenOutagesAndFourFollowAShutdown() {
        const auto summary = failuresOf(realFile("logs/linux_264days.log.xz"))["summary"];
        VERIFY_NEAR(summary["outages"], 7, 0);
        VERIFY_NEAR(summary["failures"], 3, 0);
    }

    NEEDS_REAL_FILES void aSampleOfBlueGenesLogCannotTell() {
        for (const std::string verb : {"failures", "correlate"}) {
            const auto said = runProgram({verb, realFile("loghub/BGL_2k.log")}).out;
            VERIFY_CONTAINS(said, "Cannot tell");
            QVERIFY(said.find("0 failures") == std::string::npos);
        }
    }

    NEEDS_REAL_FILES void applicationXidsAreNoFailures() {
        const auto run = runProgram(
            {"failures", realFile("logs/dmesg_decode_iso_xid.log"), "--host", "n1", "--format", "json"});
        COMPARE_TEXT(toJson(run.json()["failures"]), "[]");
    }

    void aSimulatedIncidentIsNamedForWhatItIs_data() {
        QTest::addColumn<QString>("variant");
        QTest::newRow("as it comes") << "default";
        QTest::newRow("in words that no signature knows") << "strange";
    }
    void aSimulatedIncidentIsNamedForWhatItIs() {
        QFETCH(const QString, variant);
        const auto run = runCommand("python3", {sourceFolder() / "tests/support/score_incident.py",
                                                programPath(), "--variant", variant.toStdString()});
        QVERIFY2(run.status == 0, run.err.c_str());
        const auto totals = run.json();
        const auto total = [&](const std::string& key) { return totals[key].number().value_or(0); };
        QVERIFY2(total("found") >= 0.98 * std::max(total("planted"), total("reported")), run.out.c_str());
        for (const std::string kind :
             {"single", "job", "server", "cascade", "rack_power", "site_power", "maintenance", "reboot"}) {
            QVERIFY2(total("classed " + kind) >= 0.9 * total("planted " + kind), run.out.c_str());
        }
        for (const std::string story : {"gap", "hot chassis", "rack", "cascade"}) {
            QVERIFY2(total(story + " named") == 1, run.out.c_str());
        }
        QCOMPARE(total("crashes named"), total("planted crashes"));
    }
};

FAULTLINE_TEST(FailuresAnswersTest)

} // namespace faultline::testing

#include "failures_answers_test.moc"
