#include "core/base/json.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/correlation/feature.h"
#include "core/features/correlation/job_pairs.h"
#include "core/features/correlation/observed_time.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/correlation/settings.h"
#include "core/features/failures/present/describe.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <numeric>
#include <set>

namespace faultline::testing {

class CorrelationTest : public QObject {
    Q_OBJECT

    /// Rows of a failure table, each `step` minutes after the one before.
    static std::string failing(std::string_view hostlist, double minute, double step = 0) {
        std::string rows;
        for (const auto& node : expandHostlist(hostlist)) {
            rows += fmt::format("{},{},{}\n", node, formatTime(atMinute(minute)),
                                formatTime(atMinute(minute + 5)));
            minute += step;
        }
        return rows;
    }
    /// Each of 96 nodes fails once, far from the others.
    static std::string background() { return failing("n[1-96]", 10'000, 300); }

    static Value correlated(const std::string& rows,
                            Files files = {{"topology.csv", topologyTable(96, 4, 12)}},
                            const std::vector<std::string>& settings = {}) {
        files.emplace_back("failures.csv", "node,start,end\n" + rows);
        Imported imported(files);
        Progress progress;
        return correlation::toValue(
            *correlation::significanceFor(imported.ask(settings).watchedBy(progress)));
    }
    static std::string each(const Value& list, std::string_view key) {
        std::vector<std::string> texts;
        std::ranges::transform(list.items(), std::back_inserter(texts),
                               [&](const Value& item) { return item[key].text(); });
        return join(texts, " | ");
    }
    static correlation::CorrelationPtr correlated(const NullCluster& cluster, const Settings& settings) {
        const auto outages =
            std::make_shared<const failures::Outages>(failures::detect(cluster.survey(), settings));
        return std::make_shared<const correlation::Correlation>(correlation::correlate(
            std::make_shared<const failures::Reliability>(failures::measure(outages, {}, settings)),
            settings));
    }

    static std::string brief(const Files& files) {
        Imported imported(files);
        const auto section = correlation::inBrief(*correlation::correlationFor(imported.ask({})), nullptr);
        std::string text;
        for (const auto& fact : std::get<Facts>(section.blocks[0]).items) {
            text += fact.label + " " + Value(fact.value).text() + "; ";
        }
        return text;
    }

private slots:
    void pairsMatchCountingByHand() {
        // n1, n2, n5 and n13 make six pairs. n1's second failure is close to n13 and n5, and to its own
        // first.
        const auto rows = failing("n1,n2", 0, 1) + failing("n5,n13", 7, 1) + failing("n1", 17);
        const auto result = correlated(background() + rows);
        COMPARE_TEXT(result["temporal"]["observed"].text(), "8");
        COMPARE_TEXT(each(result["spatial"]["levels"], "level") + " " +
                         each(result["spatial"]["levels"], "observed"),
                     "rack | chassis 4 | 1");
        VERIFY_NEAR(result["spatial"]["levels"].items()[0]["expected"], 8 * 11.0 / 95, 1e-9);
        VERIFY_NEAR(correlated(background() + rows, {}, {"correlation.window_min=1"})["temporal"]["observed"],
                    2, 0);
    }

    void jobsAloneJudgeNoPlaces() {
        std::string jobs = "JobID|User|State|Start|End|NodeList\n99|ann|NODE_FAIL|2026-03-01T00:00:00|2026-"
                           "03-01T01:00:00|n[20-30]\n";
        for (int job = 10; job < 22; ++job) {
            jobs += fmt::format("{0}|ann|NODE_FAIL|2026-03-{0}T00:00:00|2026-03-{0}T01:00:00|n{1}\n", job,
                                1 + (job % 4));
        }
        Imported imported{{"sacct.txt", jobs}, {"topology.csv", topologyTable(96, 4, 12)}};
        Progress progress;
        const auto judged = correlation::significanceFor(imported.ask({}).watchedBy(progress));
        QVERIFY(judged->temporal && !judged->spatial[0] && !judged->logical);
        QVERIFY(judged->correlation->hotspots.empty());
        VERIFY_CONTAINS(toJson(failures::toValue(judged->correlation->reliability)), "not 1 wider job");
    }

    void datesWithoutTimesAreNotJudgedInTime() {
        const auto rows = failing("n[1-4]", 0) + failing("n20,n40", 1440) + failing("n60", 43'200);
        const auto result = correlated(rows);
        COMPARE_TEXT(result["temporal"]["p"].text(), Value().text());
        VERIFY_CONTAINS(result["temporal"]["note"].text(), "only to the day");
        VERIFY_CONTAINS(each(result["incidents"], "summary"), "on the same day");
    }

    void aCascadeStartsWithItsServerWhateverIsSelected() {
        Imported imported{{"messages", Syslog("n[1-9],store2", 1440)
                                           .crash("store2", 100, 305)
                                           .say("n[1-3]", 111, "storc[4]: no answer from store2")
                                           .crash("n[1-3]", 111, 255)
                                           .text()}};
        const auto found = correlation::correlationFor(imported.ask({}, {.nodes = {"n1", "n2"}}));
        QVERIFY(found->incidents.at(0).period.start == atMinute(100));
    }

    void oneUserBehindSeveralIncidentsIsNamed() {
        const auto result = correlated(
            background() + failing("n1,n20,n40", 61) + failing("n2,n21,n41", 601),
            {{"sacct.txt", "JobID|User|State|Start|End|NodeList\n"
                           "1|ann|NODE_FAIL|2026-03-02T00:00:00|2026-03-02T01:01:00|n[1,20,40]\n"
                           "2|ann|NODE_FAIL|2026-03-02T09:00:00|2026-03-02T10:01:00|n[2,21,41]\n"}});
        VERIFY_CONTAINS(result["remarks"].text(), "One user, ann, ran the job in 2 of the 2");
    }

    void theBriefSaysWhatItsRatesAreWorth() {
        VERIFY_CONTAINS(brief({{"messages", Syslog("n[1-4]", 1440, 700).text()}}), "cannot tell");
        VERIFY_CONTAINS(brief({{"failures.csv", "node,start,end\n" + background()}}), "fleet size unknown");
        const auto table = failures::withSmallChances(tableOf("", {{"q", "q"}}, {{1e-9}}));
        COMPARE_TEXT(table.shownTo(Audience::people).columns.at(0).cell(0).text(), "<0.001");
        VERIFY_NEAR(table.records().items().at(0)["q"], 1e-9, 0);
    }

    void chanceKnowsTheTimeObserved() {
        using namespace std::chrono_literals;
        // Two even draws from a unit are within a quarter of it with chance 1 - (3/4)^2.
        VERIFY_NEAR(correlation::chanceOfCloseness(std::vector<Period>{{atMinute(0), atMinute(60)}}, 15min),
                    7.0 / 16, 1e-12);
        VERIFY_NEAR(
            correlation::chanceOfCloseness(
                std::vector<Period>{{atMinute(0), atMinute(10)}, {atMinute(10), atMinute(60)}}, 15min),
            7.0 / 16, 1e-12);
        VERIFY_NEAR(
            correlation::chanceOfCloseness(
                std::vector<Period>{{atMinute(0), atMinute(10)}, {atMinute(50), atMinute(60)}}, 15min),
            0.5, 1e-12);
    }

    void sweepsAgreeWithGoingThroughEveryPair() {
        // Jobs shorter than the window make pairs that share several.
        Settings settings;
        settings.set(setting::permutations, 19);
        const auto result = correlated({.nodes = 48, .failures = 700, .days = 4, .jobMinutes = 8}, settings);
        std::vector<std::pair<const failures::Outage*, std::set<std::string>>> counted;
        for (const auto at : result->reliability->failures) {
            const auto& outage = result->reliability->outage(at);
            auto& jobs = counted.emplace_back(&outage, std::set<std::string>()).second;
            for (const auto& job : result->snapshot().records().jobs) {
                if (!outage.event && job.start <= outage.start && job.end >= outage.start - result->window &&
                    std::ranges::count(job.nodes, outage.node) > 0) {
                    jobs.insert(job.id);
                }
            }
        }
        std::array<std::uint64_t, 3> pairs{};
        for (auto a = counted.begin(); a != counted.end(); ++a) {
            for (auto b = a + 1; b != counted.end() && b->first->start - a->first->start <= result->window;
                 ++b) {
                if (a->first->node != b->first->node) {
                    ++pairs[0];
                    pairs[1] += indexOf(a->first->node) / 6 == indexOf(b->first->node) / 6 ? 1 : 0;
                    pairs[2] += std::ranges::find_first_of(a->second, b->second) != a->second.end() ? 1 : 0;
                }
            }
        }
        QCOMPARE((std::array{result->temporal.observed, result->spatial.back().observed, *result->logical}),
                 pairs);

        // The permutations count in stretches; with every node left in its seat, they must come to the same.
        const auto sample = correlation::logicalSample(*result);
        std::vector<std::uint32_t> nodeIndexes(sample.population.size());
        std::iota(nodeIndexes.begin(), nodeIndexes.end(), 0);
        QCOMPARE(
            correlation::JobStretch(*result, sample, 0, 333).pairs(nodeIndexes) +
                correlation::JobStretch(*result, sample, 333, sample.nodeIndexes.size()).pairs(nodeIndexes),
            pairs[2]);
    }

    void aDarkRackIsOneIncidentAndNoHotspot() {
        const auto result = correlated(background() + failing("n[25-36]", 100, 0.006));
        COMPARE_TEXT(each(result["incidents"], "summary"), "12 nodes, all of rack r3, within 4 s.");
        COMPARE_TEXT(each(result["incidents"], "shared"), "rack=r3");
        COMPARE_TEXT(result["temporal"]["p"].text() + " " +
                         result["spatial"]["levels"].items()[0]["p"].text(),
                     "0.001 0.001");
        QVERIFY(result["spatial"]["hotspots"].items().empty());
    }

    void aJobsCrashIsNamedThoughItsFirstFailureEndsIt() {
        const auto result =
            correlated(background() + failing("n3,n17,n30,n44,n58", 100, 0.25) + failing("n90", 108),
                       {{"topology.csv", topologyTable(96, 4, 12)},
                        {"sacct.txt",
                         "JobID|User|State|Start|End|NodeList\n"
                         "41|ann|NODE_FAIL|2026-03-02T01:00:00|2026-03-02T01:40:00|n[3,17,30,44,58,70]\n"}});
        COMPARE_TEXT(each(result["incidents"], "summary"), "5 nodes of job 41 (ann), within 60 s.");
        COMPARE_TEXT(result["logical"]["observed"].text() + " " + result["logical"]["p"].text(), "10 0.001");
    }

    void aCrashIsNotLaidOnTheJobBefore() {
        const auto result =
            correlated(background() + failing("n3,n17,n30", 100, 0.25),
                       {{"sacct.txt", "JobID|User|State|Start|End|NodeList\n"
                                      "40|bob|COMPLETED|2026-03-02T01:00:00|2026-03-02T01:30:00|n[3,17,30]\n"
                                      "41|ann|NODE_FAIL|2026-03-02T01:30:00|2026-03-02T01:40:00|n[1-32]\n"}});
        COMPARE_TEXT(each(result["incidents"], "shared"), "job=41 user=ann");
    }

    void aRequeuedJobIsSuspectedAcrossHours() {
        std::string sacct = "JobID|User|State|Start|End|NodeList\n1|bob|COMPLETED|2026-03-02T00:00:00|2026-"
                            "04-01T00:00:00|n[9-96]\n";
        for (int attempt = 1; attempt <= 4; ++attempt) {
            sacct +=
                fmt::format("9|eve|NODE_FAIL|2026-03-02T0{0}:00:00|2026-03-02T0{0}:30:00|n{0}\n", attempt);
        }
        const auto result = correlated(background() + failing("n[1-4]", 90, 60), {{"sacct.txt", sacct}});
        COMPARE_TEXT(each(result["logical"]["suspects"], "name"), "eve | 9");
    }

    void aHotspotIsToldAtTheLevelThatExplainsIt() {
        const auto hotspots = [](std::string_view hostlist, int rounds) {
            auto rows = background();
            for (int round = 0; round < rounds; ++round) {
                rows += failing(hostlist, 50'000 + (round * 2000), 100);
            }
            return each(correlated(rows)["spatial"]["hotspots"], "name");
        };
        COMPARE_TEXT(hotspots("n[5-8]", 8), "c2");
        COMPARE_TEXT(hotspots("n[13-24]", 6), "r2");
        COMPARE_TEXT(hotspots("n50", 30), "n50");
    }

    void eachDimensionSaysWhatItLacks() {
        const auto result = correlated(background() + failing("n[1-6]", 100), {});
        VERIFY_CONTAINS(result["spatial"]["note"].text(), "no topology");
        VERIFY_CONTAINS(result["logical"]["note"].text(), "sacct");
        QVERIFY(result["logical"]["p"].isNull());
        VERIFY_NEAR(result["temporal"]["p"], 0.001, 1e-12);
        COMPARE_TEXT(each(result["incidents"], "summary"), "6 nodes, at once, with nothing known in common.");

        const auto few = correlated(failing("n[1-2]", 100, 1));
        VERIFY_CONTAINS(few["temporal"]["note"].text(), "Too few failures");
        COMPARE_TEXT(toJson(few["temporal"]["p"]) + few["temporal"]["observed"].text(), "null1");
    }

    void plotsAccountForEveryFailure() {
        const auto result = correlated({.failures = 400}, {});
        const auto& patterns = result->patterns;
        std::size_t gaps = 0;
        double byChance = 0;
        for (const auto& bin : patterns.betweenFailures) {
            gaps += bin.observed;
            byChance += bin.expected;
        }
        QCOMPARE(gaps, 399U);
        VERIFY_NEAR(byChance, 399, 3);
        // The first four bins reach to the window.
        const auto& any = patterns.pairs.back().byGap;
        QCOMPARE(any[0].observed + any[1].observed + any[2].observed + any[3].observed,
                 result->temporal.observed);

        Imported imported{{"failures.csv", "node,start,end\n" + failing("n1", 1440 + 185)}};
        QCOMPARE(correlation::correlationFor(imported.ask())->patterns.byWeekdayAndHour[1][3], 1U);
    }

    void permutationsCanBeCancelledAndAskedAgain() {
        Imported imported{{"failures.csv", "node,start,end\n" + background()}};
        Progress stopped;
        stopped.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, correlation::significanceFor(imported.ask().watchedBy(stopped)));
        Progress progress;
        QVERIFY(correlation::significanceFor(imported.ask().watchedBy(progress))->temporal);
        QCOMPARE(progress.fraction(), 1.0);
    }

    void pValuesAreCalibratedOnIndependentFailures() {
        // A wide window gives enough pairs that a biased test could not hide behind ties.
        Settings settings;
        settings.set(setting::permutations, 199);
        settings.set(setting::correlationWindow, 120);
        std::map<std::string, int> alarms;
        double sumOfP = 0;
        for (std::uint64_t seed = 1; seed <= 100; ++seed) {
            Progress progress;
            const auto counts = correlated({.failures = 400, .seed = seed}, settings);
            const auto judged = correlation::judge(counts, settings, progress);
            for (const auto& [test, alarm] : {std::pair("temporal", *judged.temporal < 0.05),
                                              {"switch", *judged.spatial[0] < 0.05},
                                              {"rack", *judged.spatial[1] < 0.05},
                                              {"chassis", *judged.spatial[2] < 0.05},
                                              {"logical", *judged.logical < 0.05},
                                              {"hotspot", !counts->hotspots.empty()},
                                              {"suspect", !judged.suspects.empty()},
                                              {"offender", !counts->reliability->offenders().empty()}}) {
                alarms[test] += alarm ? 1 : 0;
            }
            sumOfP += *judged.temporal + *judged.spatial[1] + *judged.logical;
        }
        for (const auto& [test, count] : alarms) {
            qInfo("%s: %d of 100", test.c_str(), count);
            QVERIFY2(count <= 10, test.c_str());
        }
        // A test that never fired would pass the above.
        VERIFY_NEAR(sumOfP / 300, 0.5, 0.08);
    }
};

FAULTLINE_TEST(CorrelationTest)

} // namespace faultline::testing

#include "correlation_test.moc"
