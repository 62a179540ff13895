#include "app/cli/progress_line.h"

#include <fmt/format.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>

#if __has_include(<unistd.h>)
#include <unistd.h>
#else
#include <io.h>
#endif

namespace faultline::cli {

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
