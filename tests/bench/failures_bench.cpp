// Simulated failures on 20,000 nodes over 35 days, with three levels of topology and every node always in a
// job.
#include "core/cluster/hostlist.h"
#include "core/features/correlation/feature.h"
#include "core/features/correlation/settings.h"
#include "core/stats/random.h"
#include "tests/bench/bench.h"
#include "tests/driver/window_driver.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"

#include <QSlider>

#include <fmt/format.h>

namespace faultline::bench {
namespace {

correlation::CorrelationPtr detectAndCorrelate(const failures::ActivityPtr& activity,
                                               const Settings& settings) {
    const auto outages = std::make_shared<const failures::Outages>(failures::detect(activity, settings));
    const auto reliability =
        std::make_shared<const failures::Reliability>(failures::measure(outages, {}, settings));
    return std::make_shared<const correlation::Correlation>(correlation::correlate(reliability, settings));
}

/// From each step of the mouse until all is painted. The p-values are not waited for, as a user does not.
void dragOnThePage() {
    const testing::Scratch scratch;
    writeCrashingCluster(scratch, 20, 5000);
    testing::WindowDriver user;
    user.drop(scratch / "bundle");
    user.showPage("Failures");
    const auto found = correlation::correlationFor(user.workspace.request())->failureCount();
    const auto measure = [&](const std::string& what, const std::function<void(int step)>& move) {
        std::vector<double> frames;
        for (int step = 0; step < 50; ++step) {
            const auto before = user.workspace.verdicts();
            frames.push_back(millisecondsOf([&] {
                move(step);
                testing::waitWhile([&] { return !user.workspace.isIdle(); });
            }));
            if (user.workspace.verdicts() == before) {
                fail("a step changed nothing, so its time would mean nothing");
            }
        }
        report(fmt::format("{} failures on the page: {}", found, what), frames, 100, 100);
    };
    for (const auto* setting : {"correlation.window_min", "failures.silence"}) {
        auto& slider = user.find<QSlider>(setting);
        slider.setSliderDown(true);
        measure(setting, [&](int step) { slider.setValue(10 + (step * 10)); });
        slider.setSliderDown(false);
        user.workspace.history().undo();
    }
    user.workspace.beginGesture();
    measure("brush", [&](int step) {
        user.workspace.select(
            {secondsOf(testing::atMinute(step)), secondsOf(testing::atMinute(10'000 - (step * 20)))});
    });
}

} // namespace

void writeCrashingCluster(const testing::Scratch& scratch, int beatMinutes, int crashes) {
    constexpr int nodes = 2000;
    constexpr int minutes = 7 * 24 * 60;
    stats::Random random(1);
    testing::Syslog log(fmt::format("n[1-{}]", nodes), minutes, beatMinutes);
    // In slots of their own, so that no two crashes of a node merge.
    for (int crash = 0; crash < crashes; ++crash) {
        const int slot = ((crash / nodes) + (crash % 3)) % 3;
        const double minute = (slot * 3300) + 60 + (3000 * random.uniform());
        log.crash(fmt::format("n{}", 1 + (crash % nodes)), minute, minute + 120);
    }
    std::string jobs = "JobID|User|State|Start|End|NodeList\n";
    for (int job = 0; job < 7 * nodes / 20; ++job) {
        const int first = 1 + (job / 7 * 20);
        jobs += fmt::format("{}|u{}|COMPLETED|2026-03-0{}T01:00:00|2026-03-0{}T23:00:00|n[{}-{}]\n", job + 1,
                            job % 9, 2 + (job % 7), 2 + (job % 7), first, first + 19);
    }
    scratch.put("bundle/messages", log.text());
    scratch.put("bundle/topology.csv", testing::topologyTable(nodes, 5, 20));
    scratch.put("bundle/sacct.txt", jobs);
}

void failures() {
    std::vector<double> times(3);
    auto activity = testing::NullCluster{.nodes = 20'000, .failures = 100'000}.survey();
    for (auto& time : times) {
        Progress progress;
        time = millisecondsOf([&] { correlation::judge(detectAndCorrelate(activity, {}), {}, progress); });
    }
    report("correlate 100,000 failures, 999 permutations", times, 10'000);

    times.clear();
    activity = testing::NullCluster{.nodes = 20'000, .failures = 5'000}.survey();
    for (int minutes = 1; minutes <= 60; ++minutes) {
        Settings settings;
        settings.set(setting::correlationWindow, minutes);
        times.push_back(millisecondsOf([&] { detectAndCorrelate(activity, settings); }));
    }
    report("5,000 failures: all that a slider recomputes", times, 100, 100);
    dragOnThePage();
}

} // namespace faultline::bench
