// A simulated week of 2,000 nodes: over five million lines of syslog, over 5,000 crashes, and a job a day on
// each rack.
#include "tests/bench/bench.h"
#include "tests/driver/window_driver.h"
#include "tests/support/scratch.h"

#include <QtWidgets>

namespace faultline::bench {
namespace {

/// `step` sends one event of the mouse. A step is painted when every plot shows the new range, and sharp when
/// the plots that count in bins have counted again.
void measureSteps(testing::WindowDriver& user, const std::string& what,
                  const std::function<void(int)>& step) {
    std::vector<double> painted;
    std::vector<double> sharp;
    for (int at = 0; at < 96; ++at) {
        const auto before = user.workspace.time().shown();
        painted.push_back(millisecondsOf([&] {
            step(at);
            QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            QApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
        }));
        sharp.push_back(painted.back() + millisecondsOf([&] { user.settle(); }));
        if (user.workspace.time().shown() == before) {
            fail("a step changed nothing, so its time would mean nothing");
        }
    }
    report(what + ", painted", painted, 16);
    report("  and with its finer bins", sharp, 0);
}

void zoomAndPan(testing::WindowDriver& user, const char* page, const char* plot) {
    user.showPage(page);
    auto* canvas = user.find<plots::FigureView>(plot).canvas();
    const auto centre = canvas->rect().center();
    // From the whole week to five hours, and back.
    measureSteps(user, fmt::format("{}: a step of zoom", page),
                 [&](int at) { testing::WindowDriver::turnWheel(*canvas, centre, at % 24 < 12 ? 1 : -1); });
    testing::WindowDriver::turnWheel(*canvas, centre, 2);
    user.press(user.find<plots::FigureView>(plot), centre, {});
    measureSteps(user, fmt::format("{}: a step of pan, over four days", page), [&](int at) {
        const auto place = centre + QPoint(5 * (1 + std::abs(((at + 12) % 24) - 12)), 0);
        QMouseEvent move(QEvent::MouseMove, place, canvas->mapToGlobal(place), Qt::NoButton, Qt::LeftButton,
                         {});
        QApplication::sendEvent(canvas, &move);
    });
    user.release(user.find<plots::FigureView>(plot), centre);
    user.workspace.time().show(std::nullopt);
}

} // namespace

void zoom() {
    const testing::Scratch scratch;
    writeCrashingCluster(scratch, 3, 5100);
    testing::WindowDriver user;
    user.drop(scratch / "bundle");
    const auto outages = user.workspace.outages();
    reportAtLeast("lines, in millions", user.workspace.lines().selection()->log().size() / 1e6, 5);
    reportAtLeast("failures",
                  static_cast<double>(std::ranges::count_if(
                      outages->all, [&](const auto& outage) { return outages->isFailure(outage); })),
                  5000);
    zoomAndPan(user, "Failures", "timeline");
    zoomAndPan(user, "Logs", "heat");
}

} // namespace faultline::bench
