#include "core/base/text.h"
#include "core/features/verdicts/feature.h"
#include "core/stats/random.h"
#include "tests/support/fault_samples.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

#include <fmt/format.h>

#include <cmath>

namespace faultline::testing {

/// What must hold for any evidence, tried on seeded random cases.
class VerdictPropertiesTest : public QObject {
    Q_OBJECT

    static constexpr int trials = 25;

    /// Faults, boots, jobs and tests of n`first` to n12 within 30 days from `start`.
    static Files anyHistory(int first, int start = 0) {
        const auto node = [&] {
            return fmt::format("n{}",
                               first + static_cast<int>(anyBelow(static_cast<std::size_t>(13 - first))));
        };
        const auto day = [&] {
            return start + static_cast<double>(anyBelow(std::size_t{30} * 96)) / 96 + 0.003;
        };
        Files files;
        for (int file = 0; file < 3; ++file) {
            std::string log;
            for (auto left = 1 + anyBelow(25); left > 0; --left) {
                const std::array lines = {
                    xidLine(day(), node(), std::array{79, 79, 48, 64, 119, 13}.at(anyBelow(6))),
                    bootLine(day(), node()),
                    kernelLine(day(), node(), "Kernel panic - not syncing: Fatal exception"),
                    kernelLine(day(), node(), "EDAC MC0: 1 CE memory read error on DIMM_A1")};
                log += lines.at(anyBelow(lines.size()));
            }
            const auto slow = first + static_cast<int>(anyBelow(12));
            const auto name = fmt::format("{}-{}", start, file);
            files.emplace_back("messages" + name, log);
            const auto worker = node();
            files.emplace_back("sacct" + name,
                               completedJobs(worker, day(), 1 + static_cast<int>(anyBelow(40))));
            files.emplace_back(folderOfDay(start + (file * 10) + static_cast<int>(anyBelow(9))) + "g",
                               gemmFleet({{slow, 1500 + static_cast<double>(anyBelow(350))}}));
            const auto examined = node();
            files.emplace_back(fmt::format("{}i{}", file == 0 ? "" : folderOfDay(start + (file * 9)), name),
                               asPdshPrints(examined, portListing(anyBelow(2) == 0 ? "uuuu" : "uuud")));
        }
        return files;
    }

    static std::string actionOfFirst(const Files& files) {
        Imported input(files);
        return verdictOn(input, "n1", {"sku=gb300"})["action"].text();
    }

    /// Simulated: each node's value in each metric is 100 with 1% noise, and n1's first is `first` times
    /// that.
    static verdicts::VerdictsPtr verdictsOnFleet(stats::Random& random, std::size_t nodes,
                                                 std::size_t metrics, std::size_t gpus, double first) {
        Records records;
        for (std::size_t node = 0; node < nodes; ++node) {
            records.hosts.push_back(fmt::format("n{}", node + 1));
        }
        for (int gpu = 0; gpu < static_cast<int>(gpus); ++gpu) {
            records.gpus.push_back({gpu});
        }
        for (std::size_t metric = 0; metric < metrics; ++metric) {
            auto& series = records.measurements.emplace_back(
                Measurements{{.name = fmt::format("m{}", metric), .direction = Direction::higherIsBetter}});
            for (std::size_t at = 0; at < nodes * gpus; ++at) {
                series.readings.push_back({idAt<NodeId>(at / gpus),
                                           gpus > 1 ? idAt<GpuId>(1 + (at % gpus)) : GpuId::none,
                                           random.normal(100, 1) * (metric == 0 && at < gpus ? first : 1),
                                           {},
                                           {{}, at + 1}});
            }
        }
        auto request = Workbench().ask({}, {});
        request.snapshot = std::make_shared<const Snapshot>(std::vector{Source{.path = "results"}},
                                                            std::move(records), Settings());
        return verdicts::verdictsFor(request);
    }

private slots:
    void otherNodesFaultsNeverLessenAnOpenUnusableFault() {
        const auto property = [&] {
            auto files = anyHistory(2);
            std::string log;
            for (auto node = 1 + anyBelow(40); node > 0; --node) {
                log += xidLine(31.5, fmt::format("n{}", node), 79);
            }
            files.emplace_back("fresh", log);
            RC_ASSERT(actionOfFirst(files) == "drain");
        };
        QVERIFY(holds(trials, property));
    }

    void olderHistoryNeverHidesAFreshFault() {
        const auto property = [&] {
            auto files = anyHistory(1);
            std::ranges::move(anyHistory(1, -40), std::back_inserter(files));
            files.emplace_back(anyBelow(2) == 0
                                   ? Files::value_type{"fresh", xidLine(33.5, "n1", 79)}
                                   : Files::value_type{folderOfDay(33) + "g", gemmFleet({{1, 1600}})});
            RC_ASSERT(actionOfFirst(files) == "drain");
        };
        QVERIFY(holds(trials, property));
    }

    void selectionTheOrderOfFilesAndTheYearChangeNoVerdict() {
        const std::vector<std::string> settings = {"sku=gb300"};
        std::set<std::string> outcomes;
        const auto property = [&] {
            auto files = anyHistory(1);
            Imported input(files);
            const auto whole = verdictsOf(input, settings);
            const auto expected = unhealthyIn(*whole);
            outcomes.insert(expected);

            const auto narrowed = verdictsOf(input, settings,
                                             {input.snapshot().records().jobs[0].start,
                                              input.snapshot().records().jobs[0].end,
                                              {"n3", "n4"}});
            RC_ASSERT(narrowed->shown.size() == 2U);
            RC_ASSERT(std::ranges::equal(narrowed->all, whole->all, {}, &verdicts::Verdict::action,
                                         &verdicts::Verdict::action));

            shuffleAnyhow(files);
            Imported oneByOne({files[0]});
            std::ranges::for_each(std::span(files).subspan(1),
                                  [&](const auto& file) { oneByOne.add({file}); });
            RC_ASSERT(unhealthyIn(*verdictsOf(oneByOne, settings)) == expected);

            for (const auto* year : {"2025-", "2027-"}) {
                auto shifted = files;
                for (auto& [name, text] : shifted) {
                    name = QString::fromStdString(name).replace("2026-", year).toStdString();
                    text = QString::fromStdString(text).replace("2026-", year).toStdString();
                }
                RC_ASSERT(unhealthy(shifted, settings) == expected);
            }
        };
        QVERIFY(holds(trials, property));
        QCOMPARE(outcomes.size(), static_cast<std::size_t>(trials));
    }

    void fewHealthyFleetsHaveADrainOrARetest_data() {
        QTest::addColumn<int>("gpus");
        QTest::addColumn<int>("mostMetrics");
        QTest::newRow("a value a node") << 1 << 600;
        QTest::newRow("the slowest of 8 GPUs") << 8 << 40;
    }

    void fewHealthyFleetsHaveADrainOrARetest() {
        QFETCH(int, gpus);
        QFETCH(int, mostMetrics);
        int alarmed = 0;
        for (int seed = 1; seed <= 100; ++seed) {
            stats::Random random(seed);
            const auto nodes =
                static_cast<std::size_t>(std::lround(32 * std::pow(1000.0 / 32, random.uniform())));
            const auto metrics =
                static_cast<std::size_t>(std::lround(std::pow(mostMetrics, random.uniform())));
            const auto decided = verdictsOnFleet(random, nodes, metrics, static_cast<std::size_t>(gpus), 1);
            alarmed += decided->count(NodeAction::drain) + decided->count(NodeAction::retest) > 0 ? 1 : 0;
        }
        qInfo("%d of 100 healthy fleets have a drain or a retest", alarmed);
        QVERIFY(alarmed <= 10);
    }

    void aNodeTenPercentSlowInOneOf120MetricsIsFound_data() {
        QTest::addColumn<int>("nodes");
        QTest::addColumn<int>("least");
        QTest::newRow("32 nodes") << 32 << 90;
        QTest::newRow("8 nodes") << 8 << 25;
    }

    void aNodeTenPercentSlowInOneOf120MetricsIsFound() {
        QFETCH(int, nodes);
        QFETCH(int, least);
        int found = 0;
        for (int seed = 1; seed <= 100; ++seed) {
            stats::Random random(seed);
            found += verdictsOnFleet(random, static_cast<std::size_t>(nodes), 120, 1, 0.9)->all[0].action() ==
                             NodeAction::retest
                         ? 1
                         : 0;
        }
        qInfo("found %d times in 100", found);
        QVERIFY(found >= least);
    }
};

FAULTLINE_TEST(VerdictPropertiesTest)

} // namespace faultline::testing

#include "verdict_properties_test.moc"
