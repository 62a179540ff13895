#include "core/base/json.h"
#include "core/base/text.h"
#include "core/features/failures/feature.h"
#include "core/features/prediction/feature.h"
#include "core/features/prediction/present/describe.h"
#include "core/logstore/templates/cluster.h"
#include "core/workbench/saved_model.h"
#include "tests/support/ailing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <map>

namespace faultline::testing {
namespace {

prediction::ForecastPtr forecastFor(Imported& files, const std::vector<std::string>& settings = {},
                                    const Scope& scope = {}) {
    return prediction::forecastFor(files.ask(settings, scope));
}

Value predictionOf(Imported& files, const std::vector<std::string>& settings = {}, const Scope& scope = {}) {
    return prediction::toValue(forecastFor(files, settings, scope), {});
}

Value predictionOf(const Syslog& log, const std::vector<std::string>& settings = {}) {
    Imported files({{"messages", log.text()}});
    return predictionOf(files, settings);
}

/// Null if no chain starts so.
Value chainStarting(const Value& result, std::string_view start) {
    for (const auto& chain : result["chains"].items()) {
        if (chain["steps"].items().at(0)["text"].text().starts_with(start)) {
            return chain;
        }
    }
    return {};
}

/// Those of one node's alarms, as in "hit false".
std::string outcomesIn(const Value& result, std::string_view node) {
    std::vector<std::string> outcomes;
    for (const auto& alarm : result["alarms"].items()) {
        if (alarm["node"].text() == node) {
            outcomes.push_back(alarm["outcome"].text());
        }
    }
    return join(outcomes, " ");
}

constexpr double inTheTest = 8 * minutesADay;

} // namespace

class PredictionTest : public QObject {
    Q_OBJECT

private slots:
    void chainsAreLearntWithTheirOrderAndDelays() {
        const auto result = predictionOf(ailingCluster());
        QCOMPARE(result["chains"].items().size(), 2U);
        const auto pump = chainStarting(result, "coold");
        std::string steps;
        for (const auto& step : pump["steps"].items()) {
            steps += fmt::format("{} +{} -{}\n", step["text"].text(), step["delay_s"].text(),
                                 step["lead_s"].text());
        }
        COMPARE_TEXT(steps, "coold: pump speed is <*> + -180\ncoold: valve moved +60 -120\n"
                            "coold: loop refilled +60 -60\ncoold: bypass taken +60 -0\n");
        VERIFY_NEAR(pump["needed"], 2, 0);
        VERIFY_NEAR(pump["right"], 4, 0);
        VERIFY_NEAR(result["failures"], 8, 0);
        VERIFY_NEAR(result["recall"], 1, 0);
        VERIFY_NEAR(result["precision"], 1, 0);
        // At the second of four steps and the third of five.
        VERIFY_NEAR(result["median_lead_s"], 120, 0);
        VERIFY_NEAR(result["baseline"]["frequency"]["recall"], 1, 0);
        VERIFY_NEAR(result["baseline"]["error_lines"]["recall"], 0, 0);
        COMPARE_TEXT(result["alarms"].items().at(0)["time"].text(), formatTime(atMinute(10'383)));
    }

    void aChainWhoseHalfMostlyLeadsToNothingAsksForMore() {
        auto log = ailingCluster();
        for (int start = 0; start < 40; ++start) {
            sayChain(log, "n20", 33 + (start * 120), std::span(pumpChain).first(2));
        }
        sayChain(log, "n20", inTheTest, std::span(pumpChain).first(2));
        const auto result = predictionOf(log);
        VERIFY_NEAR(chainStarting(result, "coold")["needed"], 3, 0);
        VERIFY_NEAR(chainStarting(result, "vrmd")["needed"], 3, 0);
        VERIFY_NEAR(result["precision"], 1, 0);
        COMPARE_TEXT(outcomesIn(predictionOf(log, {"prediction.prune=1"}), "n20"), "false");
    }

    void eachAlarmIsJudgedByWhatFollowed() {
        auto log = ailingCluster();
        sayChain(log, "n1", inTheTest, pumpChain);
        crashAfter(log, "n2", inTheTest + 5, std::span(pumpChain).first(2));
        sayChain(log, "n3", inTheTest + 3, pumpChain);
        log.reboot("n3", inTheTest + 5, inTheTest + 12);
        log.crash("n4", inTheTest + 200, inTheTest + 300);
        sayChain(log, "n5", inTheTest, std::array{pumpChain[3], pumpChain[2], pumpChain[1], pumpChain[0]});
        log.say("n6", inTheTest, pumpChain[0]).say("n6", inTheTest + 10, pumpChain[1]);
        sayChain(log, "n7", (9 * minutesADay) + 175, pumpChain);
        const auto result = predictionOf(log);
        std::string outcomes;
        for (const auto* node : {"n1", "n2", "n3", "n4", "n5", "n6", "n7"}) {
            outcomes += outcomesIn(result, node) + ";";
        }
        COMPARE_TEXT(outcomes, "false;late;unjudged;;;;open;");
        VERIFY_CONTAINS(result["remarks"].text(), "still open on n7.");
        COMPARE_TEXT(result["missed"].items().at(0)["node"].text(), "n4");
        VERIFY_NEAR(result["recall"], 8.0 / 10, 1e-12);
        VERIFY_NEAR(result["precision"], 8.0 / 10, 1e-12);
        VERIFY_NEAR(result["alarms_in_time"], 8, 0);
        VERIFY_NEAR(result["late_alarms"], 1, 0);
        VERIFY_NEAR(result["false_alarms"], 1, 0);
        VERIFY_NEAR(chainStarting(result, "coold")["right"], 4, 0);
        VERIFY_NEAR(chainStarting(result, "coold")["late"], 1, 0);
        VERIFY_CONTAINS(result["summary"].text(), "1 of 10 alarms was false, and 1 came too late.");
    }

    /// With every step asked for, each of the 8 alarms comes with its node's last line.
    void alarmsThatAllComeLateHaveNoPrecision() {
        Imported files({{"messages", ailingCluster().text()}});
        const auto forecast = forecastFor(files, {"prediction.similarity=1"});
        const Value result = prediction::toValue(forecast, {});
        for (const auto& scores : {result, result["baseline"]["frequency"]}) {
            VERIFY_NEAR(scores["precision"], 0, 0);
            VERIFY_NEAR(scores["late_alarms"], 8, 0);
            VERIFY_NEAR(scores["false_alarms"], 0, 0);
        }
        const auto counts = prediction::tally(forecast->score).counts;
        COMPARE_TEXT(counts.back().label + " " + counts.back().value, "Late alarms 8");
        COMPARE_TEXT(join(prediction::outcomesOfCount(counts.size() - 1), " "), "late");
    }

    void theLeastLeadPartsLateErrorLinesFromTimelyOnes() {
        auto log = ailingCluster();
        const std::string panic = "kernel: Kernel panic - not syncing: Fatal exception";
        log.say("n2", inTheTest + 5, panic).crash("n2", inTheTest + 5, inTheTest + 100);
        log.say("n3", inTheTest + 204.5,
                "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus.");
        log.say("n3", inTheTest + 205, panic).crash("n3", inTheTest + 205, inTheTest + 300);
        const auto byDefault = predictionOf(log)["baseline"]["error_lines"];
        VERIFY_NEAR(byDefault["precision"], 0.5, 0);
        VERIFY_NEAR(byDefault["late_alarms"], 1, 0);
        const auto stricter = predictionOf(log, {"prediction.least_lead_s=31"})["baseline"]["error_lines"];
        VERIFY_NEAR(stricter["precision"], 0, 0);
        VERIFY_NEAR(stricter["late_alarms"], 2, 0);
    }

    void theSlidersTradeLeadAndNeverTrainAgain() {
        Imported files({{"messages", ailingCluster().text()}});
        const auto first = forecastFor(files);
        VERIFY_NEAR(predictionOf(files, {"prediction.prune=2"})["median_lead_s"], 180, 0);
        VERIFY_NEAR(predictionOf(files, {"prediction.similarity=0.75"})["median_lead_s"], 60, 0);
        VERIFY_NEAR(predictionOf(files, {"prediction.similarity=1"})["recall"], 0, 0);
        VERIFY_NEAR(predictionOf(files, {"prediction.off=" + first->chains.at(0).id})["recall"], 0.5, 0);
        VERIFY_CONTAINS(predictionOf(files, {"prediction.off=c000000"})["remarks"].text(), "names no chain");
        VERIFY_NEAR(predictionOf(files, {}, {.nodes = {"n9"}})["failures"], 1, 0);
        QCOMPARE(forecastFor(files, {"prediction.prune=1"})->trial, first->trial);
    }

    /// Later lines would make one template of "valve moved" and its kin, and so change the chain.
    void cuttingTheLogsAfterAnAlarmLeavesItAsItIs() {
        auto log = ailingCluster();
        for (const std::string verb : {"a", "b", "c", "d", "e", "f", "g", "h", "i"}) {
            log.say("n1", inTheTest + 700, "coold[4]: valve turned" + verb);
        }
        const auto text = log.text();
        Imported whole({{"messages", text}});
        const auto& templates = logFor(whole.ask())->templates;
        QCOMPARE(std::ranges::count(templates, "coold: valve <*>", &LogTemplate::text), 1);
        const auto all = predictionOf(whole)["alarms"].items();
        QCOMPARE(all.size(), 8U);
        const auto essence = [](const Value& alarm) {
            return toJson(Value::List{alarm["node"], alarm["time"], alarm["chain"], alarm["similarity"]});
        };
        for (const std::size_t last : {0U, 3U}) {
            const auto line = all[last]["evidence"].items().back()["text"].text() + "\n";
            Imported cut({{"messages", text.substr(0, text.find(line) + line.size())}});
            const auto some = predictionOf(cut)["alarms"].items();
            QCOMPARE(some.size(), last + 1);
            for (std::size_t at = 0; at <= last; ++at) {
                COMPARE_TEXT(essence(some[at]), essence(all[at]));
            }
        }
    }

    void thePastKnowsNothingOfWhatCameAfterIt() {
        Imported files(
            {{"messages", Syslog("n[1-3]", 1440).crash("n1", 595, 700).crash("n2", 100, 300).text()},
             {"sacct.txt", "JobID|State|Start|End|NodeList\n"
                           "1|NODE_FAIL|2026-03-02T09:00:00|2026-03-02T10:05:00|n1\n"
                           "3|COMPLETED|2026-03-02T08:00:00|2026-03-02T09:00:00|n3\n"
                           "2|COMPLETED|2026-03-02T11:00:00|2026-03-02T12:00:00|n3\n"}});
        const auto log = logFor(files.ask());
        const auto past = prediction::History(*log).pastOf({atMinute(0), atMinute(600)}, {});
        QCOMPARE(past.outages->all.size(), 1U);
        const auto& jobs = past.log().snapshot->records().jobs;
        QCOMPARE(jobs.size(), 1U);
        COMPARE_TEXT(jobs[0].id, "3");
    }

    void eachNodeKeepsItsOwnMessagesInOrder() {
        Imported files({{"messages", "2026-03-02T00:01:00Z n1 fand: fan is slow\n"
                                     "2026-03-02T00:02:00Z n2 fand: fan is slow\n"
                                     "2026-03-02T00:03:00Z n1 kernel: Call Trace:\n"
                                     "    the rest of that message\n"
                                     "2026-03-02T00:04:00Z n1 fand: fan is slow\n"}});
        const auto log = logFor(files.ask());
        const prediction::NodeLines lines(*log);
        const auto node = *log->snapshot->findNode("n1");
        const auto rowsOf = [](auto some) { return mapped(some, &prediction::NodeLines::Line::row); };
        QCOMPARE(rowsOf(lines.of(node)), (std::vector<LogRow>{0, 2, 4}));
        QCOMPARE(rowsOf(lines.within(node, {atMinute(1), atMinute(3)})), (std::vector<LogRow>{0, 2}));
        QCOMPARE(lines.inParallel(lines.nodes(), [](auto nodes) { return nodes.size(); }),
                 std::vector<std::size_t>{2});
    }

    void aChainThatIsNewIsLearntByTheNextRound() {
        auto log = ailingCluster();
        constexpr std::array<std::string_view, 3> chain = {"fabd: lane dropped", "fabd: clock slipped",
                                                           "fabd: retry"};
        for (int node = 1; node <= 4; ++node) {
            crashAfter(log, fmt::format("n{}", node), (7 * minutesADay) + 5 + (node * 200), chain);
        }
        crashAfter(log, "n5", inTheTest + 205, chain);
        VERIFY_NEAR(predictionOf(log)["recall"], 8.0 / 13, 1e-12);
        VERIFY_NEAR(predictionOf(log, {"prediction.test_days=1"})["recall"], 9.0 / 13, 1e-12);
    }

    void aServiceNodeHasItsOwnChainAndItsAlarmNamesItsClients() {
        auto log = ailingCluster();
        constexpr std::array<std::string_view, 4> chain = {"raidd: cache bypassed", "raidd: battery learning",
                                                           "raidd: rebuild paused",
                                                           "raidd: enclosure polled"};
        for (int minute = 0; minute <= 9 * 1440; minute += 10) {
            log.say("store1", minute, "CRON[77]: (root) CMD (/usr/lib/sysstat/sa1 1 1)");
        }
        crashAfter(log, "store1", 2005, chain);
        log.say("n[17-18]", 2012, "storc: no answer from store1").crash("n[17-18]", 2012, 2200);
        crashAfter(log, "store1", inTheTest + 5, chain);
        sayChain(log, "n1", inTheTest, chain);
        const auto result = predictionOf(log);
        COMPARE_TEXT(chainStarting(result, "raidd")["for_services"].text(), "true");
        COMPARE_TEXT(entryOf(result["alarms"], "node", "store1")["clients"].text(), "n17; n18");
        COMPARE_TEXT(outcomesIn(result, "n1"), "");
    }

    void stepsThatShareATemplateAreToldApart() {
        constexpr std::array<std::string_view, 4> chain = {
            "psud: input rail level is 3", "psud: input rail margin is 3", "psud: input rail ripple is 3",
            "psud: input rail state is 3"};
        auto log = ailingCluster();
        for (int crash = 0; crash < 36; ++crash) {
            crashAfter(log, fmt::format("n{}", 1 + ((crash + 10) % 20)), 125 + (crash * 360), chain);
            for (std::size_t step = 0; step < chain.size(); ++step) {
                log.say(fmt::format("n{}", 1 + ((crash + 4 + step) % 20)), 33 + (crash * 360),
                        chain.at(step));
            }
        }
        const auto result = predictionOf(log);
        QCOMPARE(chainStarting(result, "psud: input rail level")["steps"].items().size(), 4U);
        VERIFY_NEAR(result["recall"], 1, 0);
        VERIFY_NEAR(result["precision"], 1, 0);
    }

    void aWarningIsToldFromTheChatterOfItsTemplate() {
        constexpr std::array<std::string_view, 2> chain = {"fand: rear fan 2 stalled", "fand: giving way"};
        auto log = ailingCluster();
        for (int crash = 0; crash < 36; ++crash) {
            crashAfter(log, fmt::format("n{}", 1 + ((crash + 10) % 20)), 125 + (crash * 360), chain);
            for (const std::string verb : {"polled", "trimmed", "sampled"}) {
                log.say("n[1-20]", 90 + (crash * 360), "fand: rear fan 2 " + verb);
            }
        }
        const auto result = predictionOf(log);
        VERIFY_NEAR(chainStarting(result, "fand: rear fan <*> stalled")["needed"], 1, 0);
        VERIFY_NEAR(result["recall"], 1, 0);
    }

    void aStackTraceDoesNotPushTheAlarmToTheEnd() {
        auto log = ailingCluster();
        for (int crash = 0; crash < 36; crash += 2) {
            for (const std::string frame : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
                log.say(fmt::format("n{}", 1 + (crash % 20)), 305 + (crash * 360), "kernel: frame_" + frame);
            }
        }
        VERIFY_NEAR(predictionOf(log)["recall"], 1, 0);
    }

    void jobsJoinTheLinesOfTheirMomentAndAreAtRisk() {
        std::string jobs = "JobID|State|Start|End|NodeList\n";
        for (int crash = 0; crash < 36; ++crash) {
            // The rail chain's jobs start two seconds away from any line.
            const auto end = atMinute(305 + (crash * 360));
            jobs += fmt::format("{}|NODE_FAIL|{}|{}|n{}\n", 100 + crash,
                                formatTime(end - std::chrono::seconds(180 + (2 * (crash % 2)))),
                                formatTime(end), 1 + (crash % 20));
        }
        const auto startsPerEnd = [&](const Syslog& log) {
            Imported files({{"messages", log.text()}, {"sacct.txt", jobs}});
            const auto result = predictionOf(files);
            std::map<std::string, double> weights;
            for (const auto& topic : result["topics"].items()) {
                for (const auto& phrase : topic["phrases"].items()) {
                    weights[phrase["text"].text()] +=
                        topic["weight"].number().value() * phrase["share"].number().value();
                }
            }
            return weights["(a job starts)"] / weights["(a job ends: NODE_FAIL)"];
        };
        // A log of whole minutes cannot tell two seconds apart.
        VERIFY_NEAR(startsPerEnd(ailingCluster()), 1, 0.1);
        VERIFY_NEAR(startsPerEnd(ailingCluster().say("n1", inTheTest + 0.5, "ntpd: drift noted")), 0.5, 0.1);
        Imported files({{"messages", ailingCluster().text()}, {"sacct.txt", jobs}});
        COMPARE_TEXT(predictionOf(files)["alarms"].items().at(0)["jobs"].text(), "128");
    }

    void withoutPrecursorsThereIsNothingToPredict() {
        Syslog log("n[1-20]", 9 * 1440);
        for (int crash = 0; crash < 34; ++crash) {
            log.crash(fmt::format("n{}", 1 + (crash % 20)), 305 + (crash * 360), 425 + (crash * 360));
            sayChain(log, fmt::format("n{}", 1 + ((crash + 7) % 20)), 305 + (crash * 360), pumpChain);
        }
        const auto result = predictionOf(log);
        VERIFY_CONTAINS(result["summary"].text(), "nothing to predict");
        COMPARE_TEXT(toJson(Value::List{result["chains"], result["alarms"], result["precision"]}),
                     "[[], [], null]");
    }

    void tooLittleIsToldHowMuchIsNeeded() {
        VERIFY_CONTAINS(predictionOf(Syslog("n[1-3]", 3 * 1440))["summary"].text(),
                        "they cover 3 days, and more than 7 days are needed");
        VERIFY_CONTAINS(predictionOf(ailingCluster(), {"prediction.train_days=28"})["summary"].text(),
                        "more than 28 days are needed");
        VERIFY_CONTAINS(predictionOf(Syslog("n[1-3]", 8 * 1440).crash("n1", 100, 300))["summary"].text(),
                        "hold 1 failure, and at least 10 are needed");
    }

    void aTestOfAFewHoursIsCalledShort() {
        VERIFY_CONTAINS(predictionOf(ailingCluster(), {"prediction.train_days=9"})["remarks"].text(),
                        "so the scores say little");
    }

    void aHostWithAWrongClockDoesNotMoveTheWeeks() {
        Imported files(
            {{"messages", "1970-01-01T00:00:05Z n1 kernel: clock set\n" + ailingCluster().text()}});
        VERIFY_NEAR(predictionOf(files)["predicted"], 8, 0);
    }

    void anOutlineKnowsItsTemplateInLinesNeverSeen() {
        const std::vector<std::string_view> shapes = {
            "a\tlink to east is slow now", "a\tlink to north is slow now", "a\tlink to south is slow now",
            "a\tlink to west is slow now"};
        const templates::OutlineIndex index(std::array{templates::cluster(shapes).outline(0)});
        QCOMPARE(index.find("a\tlink to spine is slow now").size(), 1U);
        QCOMPARE(index.find("a\tlink to <*> is slow now").size(), 1U);
        for (const auto* other : {"a\tlink to failed is slow now", "a\tlink to the spine is slow now",
                                  "a\tlink to east is slow", "a\tlink to is slow now"}) {
            QVERIFY2(index.find(other).empty(), other);
        }
    }
};

FAULTLINE_TEST(PredictionTest)

} // namespace faultline::testing

#include "prediction_test.moc"
