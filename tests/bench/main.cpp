// tests/bench/figures.py reads the lines that this program prints.
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/stats/summary.h"
#include "tests/bench/bench.h"
#include "tests/support/testing.h"
#include "views/widgets/theme.h"

#include <QApplication>

#include <fstream>
#include <thread>

namespace faultline::bench {
namespace {

bool missedTarget = false;

void reportFigure(std::string_view what, double value, std::string_view bound, double target, bool missed) {
    missedTarget = missedTarget || missed;
    fmt::print("{:<66} {:8.2f}    ({}target {} {:g})\n", what, value, missed ? "MISSED " : "", bound, target);
    std::fflush(stdout);
}

std::string describeMachine() {
    std::string processor = QSysInfo::currentCpuArchitecture().toStdString();
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);) {
        if (line.starts_with("model name")) {
            processor = trim(std::string_view(line).substr(line.find(':') + 1));
        }
    }
    return fmt::format("{}, {} cores, {}, {}", processor, std::thread::hardware_concurrency(),
                       QSysInfo::prettyProductName().toStdString(), FAULTLINE_COMPILER);
}

} // namespace

double millisecondsOf(const std::function<void()>& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void report(std::string_view what, const std::vector<double>& milliseconds, double medianTarget,
            double p95Target) {
    const auto figure = [&](double fraction, double target) {
        const double value = stats::quantile(milliseconds, fraction);
        const bool missed = target > 0 && value > target;
        missedTarget = missedTarget || missed;
        return fmt::format("{:8.1f} ms {:<22}", value,
                           target > 0 ? fmt::format("({}target {})", missed ? "MISSED " : "", target) : "");
    };
    fmt::print("{:<52} n={:<4} median {} p95 {}\n", what, milliseconds.size(), figure(0.5, medianTarget),
               figure(0.95, p95Target));
    std::fflush(stdout);
}

void reportAtLeast(std::string_view what, double value, double target) {
    reportFigure(what, value, "at least", target, value < target);
}

void reportAtMost(std::string_view what, double value, double target) {
    reportFigure(what, value, "at most", target, value > target);
}

void startPart(std::string_view title) {
    fmt::print("part: {}\n", title);
}

} // namespace faultline::bench

/// Runs the benchmark that the argument names, or all.
int main(int argc, char** argv) {
    using namespace faultline;
    // As the program does, since the window runs in this process.
    reuseFreedMemory();
    testing::isolateFromUser();
    const QApplication application(argc, argv);
    views::applyTheme(plots::Colours::light());
    fmt::print("machine: {}\n", bench::describeMachine());
    bool found = false;
    for (const auto& [name, run] :
         std::initializer_list<std::pair<std::string_view, void (*)()>>{{"outliers", bench::outliers},
                                                                        {"nccl", bench::nccl},
                                                                        {"logs", bench::logs},
                                                                        {"failures", bench::failures},
                                                                        {"zoom", bench::zoom},
                                                                        {"health", bench::health},
                                                                        {"postmortem", bench::postmortems},
                                                                        {"hardware", bench::hardware},
                                                                        {"prediction", bench::prediction},
                                                                        {"telemetry", bench::telemetry},
                                                                        {"reports", bench::bugReports},
                                                                        {"secrets", bench::secrets},
                                                                        {"words", bench::randomWords},
                                                                        {"pull", bench::pulls},
                                                                        {"growth", bench::growth}}) {
        if (argc < 2 || name == argv[1]) {
            found = true;
            fmt::print("benchmark: {}\n", name);
            std::fflush(stdout);
            run();
            fmt::print("finished: {}\n", name);
        }
    }
    if (!found) {
        fmt::print(stderr, "There is no benchmark called {}\n", argv[1]);
        return 2;
    }
    return bench::missedTarget ? 1 : 0;
}
