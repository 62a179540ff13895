// A central syslog from tests/simulators/make_syslog.py, beside lnav and DuckDB. tests/bench/logs.sh makes
// the files and installs the peers, and passes them on in the environment.
#include "core/base/text.h"
#include "core/stats/summary.h"
#include "tests/bench/bench.h"
#include "tests/bench/log_peers.h"
#include "tests/bench/usage.h"
#include "tests/driver/window_driver.h"
#include "tests/support/scratch.h"
#include "views/pages/logs/line_list.h"

#include <QtWidgets>

namespace faultline::bench {
namespace {

void expectChange(testing::WindowDriver& user, const faultline::logs::SelectionPtr& before) {
    if (user.workspace.lines().selection() == before) {
        fail("a step changed nothing, so its time would mean nothing");
    }
}

/// From the mouse's move until the last widget has painted, for selections of half to nearly all of the time.
std::vector<double> brushTime(testing::WindowDriver& user) {
    auto& view = user.find<plots::FigureView>("overview");
    const auto& axis = std::get<Chart>(view.figure().body).x;
    const auto left = view.positionOfX(axis.min) + QPoint(2, 0);
    const auto width = view.positionOfX(axis.max) - left;
    std::vector<double> frames;
    user.press(view, left);
    for (int frame = 0; frame < 100; ++frame) {
        const auto before = user.workspace.lines().selection();
        frames.push_back(millisecondsOf(
            [&] { user.moveTo(view, left + (width * (50 + std::abs((frame % 98) - 49)) / 100)); }));
        expectChange(user, before);
    }
    user.release(view, left + width);
    user.trigger("clearSelection");
    return frames;
}

/// From the release of the mouse, over all the time and a tenth to nine tenths of the nodes.
std::vector<double> brushNodes(testing::WindowDriver& user) {
    auto& view = user.find<plots::FigureView>("heat");
    std::vector<double> frames;
    for (std::size_t frame = 0; frame < 27; ++frame) {
        const auto nodes = logFor(user.workspace.request())->nodesInOrder;
        const auto end = view.positionOf(nodes[nodes.size() * (1 + (frame % 9)) / 10]).value();
        user.press(view, view.positionOf(nodes[nodes.size() / 100]).value());
        user.moveTo(view, end);
        const auto before = user.workspace.lines().selection();
        frames.push_back(millisecondsOf([&] { user.release(view, end); }));
        expectChange(user, before);
        user.trigger("clearSelection");
    }
    return frames;
}

void search(testing::WindowDriver& user, const std::string& pattern, double scale) {
    std::vector<double> firsts;
    std::vector<double> wholes;
    for (int run = 0; run < 3; ++run) {
        QElapsedTimer clock;
        clock.start();
        const QObject listener;
        QObject::connect(&user.workspace.lines(), &views::LogFeed::changed, &listener, [&] {
            if (firsts.size() == wholes.size()) {
                firsts.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
            }
        });
        wholes.push_back(millisecondsOf([&] {
            user.workspace.filterLines(
                [&](LineFilter& filter) { filter.query = {pattern, TextQuery::Syntax::regex}; });
            user.settle();
        }));
        if (user.find<views::LineList>("lines").count() == 0) {
            fail("{} matches nothing", pattern);
        }
        QObject::disconnect(&user.workspace.lines(), nullptr, &listener, nullptr);
        user.trigger("clearSelection");
    }
    report("search `" + pattern + "`", wholes, 1500 * scale);
    report("  its first hits", firsts, 0);
}

/// `scale` is how many times the targets for five million lines apply.
void browse(const std::filesystem::path& saved, double scale) {
    std::vector<double> openings;
    std::vector<double> surveys;
    Workbench(saved, Workbench::Access::write)
        .documents()
        .save("window.choices", Value::Record{{views::pageChoice, page::logs.key}});
    for (int run = 0; run < 3; ++run) {
        testing::WindowDriver user;
        openings.push_back(millisecondsOf([&] {
            user.workspace.open(saved);
            const auto* lines = user.window.findChild<views::LineList*>("lines");
            testing::waitWhile([&] { return !user.workspace.lines().selection() || !lines->isVisible(); });
        }));
        if (user.find<views::LineList>("lines").visibleLines().empty()) {
            fail("the page shows no line");
        }
        surveys.push_back(openings.back() + millisecondsOf([&] { user.settle(); }));
    }
    report("reopening, to the drawn page", openings, 1000 * scale);
    report("  and until its outages are found too", surveys, 0);
    testing::WindowDriver user;
    user.drop(saved, "Logs");
    report("brushing time", brushTime(user), 50 * scale);
    report("brushing nodes", brushNodes(user), 50 * scale);
    for (const auto* pattern :
         {"topology change", "session (opened|closed) for user \\w+", "[a-f0-9]{2}:[a-z]{2}:[a-z]\\d\\b"}) {
        search(user, pattern, scale);
    }
}

} // namespace

void logs() {
    const auto log = qEnvironmentVariable("FAULTLINE_BENCH_LOG").toStdString();
    if (log.empty()) {
        fmt::print("logs: left out; tests/bench/logs.sh runs it\n");
        return;
    }
    const testing::Scratch scratch;
    const auto saved = scratch / "log.faultline";
    const auto small = compareWithPeers(log, saved);
    startPart("in the window");
    browse(saved, 1);

    const auto largeLog = qEnvironmentVariable("FAULTLINE_BENCH_LARGE_LOG").toStdString();
    if (!largeLog.empty()) {
        startPart("with ten times the lines");
        compareWithSmallerLog(largeLog, saved, small);
        browse(saved, 12);
        reportAtMost("peak memory of the window, MB", peakMegabytesOfThisProgram(), 600);
    }
    if (const auto real = qEnvironmentVariable("FAULTLINE_BENCH_REAL_LOGS").toStdString();
        std::filesystem::exists(real)) {
        measureRealLogs(real);
    }
}

} // namespace faultline::bench
