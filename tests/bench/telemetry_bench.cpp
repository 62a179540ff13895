// A simulated machine as large as Fermi, for three months: 9.7M readings of volts and amps from 360 power
// modules, 2.6M temperatures of 320 boards, 78,000 jobs and 775,000 events.
#include "core/features/telemetry/feature.h"
#include "core/features/telemetry/present/sheets.h"
#include "core/features/telemetry/settings.h"
#include "core/stats/random.h"
#include "tests/bench/bench.h"
#include "tests/bench/usage.h"
#include "tests/driver/window_driver.h"
#include "tests/support/sensor_samples.h"
#include "views/pages/telemetry/telemetry_page.h"

#include <QtWidgets>

#include <fmt/format.h>

#include <numeric>

namespace faultline::bench {
namespace {

constexpr int fermiMidplanes = 20;
constexpr int fermiMinutes = 26'950 * 5;

std::string fermiPart(int midplane, char kind, int number) {
    return fmt::format("R{:02}-M{}-{}{:02}", midplane / 2, midplane % 2, kind, number);
}

void writeFermiSensors(const std::filesystem::path& folder, stats::Random& random) {
    std::ofstream power(folder / "power.csv");
    std::ofstream temperature(folder / "temperature.csv");
    power << "time,location,input_voltage,input_current\n";
    temperature << "time,component,metric,value\n";
    std::vector<double> loads(fermiMidplanes);
    for (int minute = 0; minute < fermiMinutes; minute += 5) {
        const auto stamp = testing::stampAtMinute(minute);
        for (int midplane = 0; midplane < fermiMidplanes; ++midplane) {
            const double load = loads[midplane] = (0.98 * loads[midplane]) + random.normal(0, 0.2);
            for (int module = 0; module < 18; ++module) {
                power << fmt::format("{},{},{:.1f},{:.2f}\n", stamp, fermiPart(midplane, 'B', module),
                                     229 + (2 * random.uniform()), 7 + load + random.uniform());
            }
            // They start a week later.
            for (int board = 0; minute % 15 == 0 && minute >= 10'600 && board < 16; ++board) {
                temperature << fmt::format("{},{},temperature,{:.1f}\n", stamp,
                                           fermiPart(midplane, 'N', board),
                                           48 + (4 * load) + (4 * random.uniform()));
            }
        }
    }
}

void writeFermiRecords(const std::filesystem::path& folder, stats::Random& random) {
    constexpr int jobCount = 78'000;
    constexpr int eventCount = 775'000;
    const auto anyBoard = [&] {
        const auto board = static_cast<int>(random.below(320));
        return fermiPart(board / 16, 'N', board % 16);
    };
    std::ofstream jobs(folder / "sacct.txt");
    jobs << "JobID|Partition|State|Submit|Start|End|NCPUS|NodeList\n";
    for (int job = 0; job < jobCount; ++job) {
        const double start = std::floor(fermiMinutes * random.uniform());
        const auto queue = random.below(6);
        jobs << fmt::format("{}|queue{}|COMPLETED|{}|{}|{}|{}|{}\n", job + 1, queue,
                            testing::stampAtMinute(start - static_cast<double>(random.below(600))),
                            testing::stampAtMinute(start),
                            testing::stampAtMinute(start + std::ceil(std::pow(1440, random.uniform()))),
                            64U << queue, anyBoard());
    }
    std::ofstream events(folder / "messages");
    constexpr std::array priorities = {2, 4, 4, 4, 6};
    for (int event = 0; event < eventCount; ++event) {
        const int priority = priorities.at(random.below(priorities.size()));
        events << fmt::format("<{}>{} {} ras: event of class {} on link {}\n", priority,
                              testing::stampAtMinute(fermiMinutes * (event + random.uniform()) / eventCount),
                              anyBoard(), priority, random.below(64));
    }
}

void analyseFermi(const std::filesystem::path& saved) {
    Workbench workbench(saved, Workbench::Access::read);
    auto request = workbench.ask({}, {});
    report("unpack the samples and the log, once", {millisecondsOf([&] { telemetry::frameFor(request); })},
           0);
    std::vector<double> matrix;
    std::vector<double> pairs;
    for (int round = 1; round <= 5; ++round) {
        // Another selection each time, so that nothing is at hand.
        request.scope.since = testing::atMinute(round);
        matrix.push_back(millisecondsOf([&] {
            const auto frame = telemetry::frameFor(request);
            std::vector<std::size_t> all(frame->metrics.size());
            std::iota(all.begin(), all.end(), 0);
            if (!telemetry::correlationsFor(request, frame, all)->pairs.at(0).p || all.size() < 17) {
                fail("the matrix lacks a part, so its time would mean nothing");
            }
        }));
        pairs.push_back(millisecondsOf([&] {
            const auto frame = telemetry::frameFor(request, "nodecard");
            if (telemetry::memberPairsFor(request, frame, frame->find("temperature").value())->pairs.size() !=
                320 * 319 / 2) {
                fail("some pairs of boards are missing, so their time would mean nothing");
            }
        }));
    }
    report("the system matrix with its p-values, by 5 min", matrix, 1000);
    report("temperature of all pairs of 320 boards", pairs, 2000);
    request.settings.set(setting::telemetryLevel, "nodecard");
    report("the page's matrix over all 320 boards, by 5 min",
           {millisecondsOf([&] { telemetry::sheetFor(request, {telemetry::SheetRequest::View::matrix}); })},
           0);
}

void zoomOnFermi(const std::filesystem::path& saved) {
    testing::WindowDriver user;
    user.workspace.open(saved);
    user.settle();
    user.showPage("Telemetry");
    testing::waitWhile([&] { return !user.find<views::TelemetryPage>().isIdle(); });
    auto& traces = user.find<plots::FigureView>("traces");
    const QPointF centre = traces.canvas()->rect().center();
    const double landmark = secondsOf(testing::atMinute(1000));
    std::vector<double> frames;
    for (int step = 0; step < 80; ++step) {
        const auto before = traces.positionOfX(landmark);
        frames.push_back(millisecondsOf([&] {
            QWheelEvent wheel(centre, centre, {}, {0, step < 40 ? 120 : -120}, Qt::NoButton, Qt::NoModifier,
                              Qt::NoScrollPhase, false);
            QApplication::sendEvent(traces.canvas(), &wheel);
            traces.canvas()->repaint();
        }));
        if (traces.positionOfX(landmark) == before) {
            fail("a step changed nothing, so its time would mean nothing");
        }
    }
    report("a step of zoom on the page, painted", frames, 33, 33);
}

} // namespace

void telemetry() {
    const testing::Scratch scratch;
    const auto folder = scratch / "fermi";
    const auto saved = scratch / "fermi.faultline";
    std::filesystem::create_directory(folder);
    stats::Random random(1);
    writeFermiSensors(folder, random);
    writeFermiRecords(folder, random);

    Usage import;
    import.add({testing::programPath(), "import", saved, folder});
    report("import a machine of Fermi's size", import.milliseconds, 15'000);
    reportAtMost("peak memory of the import, MB", import.megabytes, 1000);
    Usage verb;
    verb.add({testing::programPath(), "telemetry", saved});
    report("faultline telemetry on its case, with every lag", verb.milliseconds, 0);
    reportAtMost("peak memory of that, MB", verb.megabytes, 1000);
    analyseFermi(saved);
    // Writing 5 here starts the peak afresh, whatever ran before.
    std::ofstream("/proc/self/clear_refs") << 5;
    zoomOnFermi(saved);
    reportAtMost("peak memory of the window, MB", peakMegabytesOfThisProgram(), 1000);
}

} // namespace faultline::bench
