#include "app/cli/progress.h"

#include <fmt/format.h>

#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>

#if __has_include(<unistd.h>)
#include <unistd.h>
#else
#include <io.h>
#endif

namespace faultline::cli {
namespace {

std::atomic<Progress*> workToCancel = nullptr;

void onInterrupt(int signal) {
    if (auto* progress = workToCancel.load()) {
        progress->cancel();
    }
    std::signal(signal, SIG_DFL);
}

void handleWith(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
#ifdef SIGHUP
    // Under nohup, a hang-up stays ignored.
    if (std::signal(SIGHUP, handler) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
#endif
}

} // namespace

InterruptibleProgress::InterruptibleProgress() : outer_(workToCancel.exchange(this)) {
    handleWith(onInterrupt);
}

InterruptibleProgress::~InterruptibleProgress() {
    workToCancel = outer_;
    handleWith(outer_ != nullptr ? onInterrupt : SIG_DFL);
}

ProgressLine::ProgressLine(const Progress& progress, std::string label) {
    if (isatty(fileno(stderr)) == 0) {
        return;
    }
    const auto tick = [&progress, label = std::move(label)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        std::string shown;
        while (!never.wait_for(lock, stop, std::chrono::milliseconds(250),
                               [&] { return stop.stop_requested(); })) {
            const auto percent = static_cast<int>(std::min(progress.fraction(), 1.0) * 100);
            shown =
                fmt::format("{}{} (Ctrl-C cancels)", label, percent > 0 ? fmt::format(" {}%", percent) : "");
            std::fputs(("\r" + shown).c_str(), stderr);
        }
        std::fputs((shown.empty() ? "" : "\r" + std::string(shown.size(), ' ') + "\r").c_str(), stderr);
    };
    try {
        ticker_ = std::jthread(tick);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch)
        // Where no thread can be started, the work goes on without the line.
    }
}

} // namespace faultline::cli
