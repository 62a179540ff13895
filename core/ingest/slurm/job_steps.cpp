#include "core/ingest/slurm/job_steps.h"

#include "core/base/text.h"
#include "core/ingest/slurm/words.h"

#include <algorithm>
#include <array>

namespace faultline::ingest::slurm {
namespace {

/// A step that completes this soon after another died has only cleaned up.
constexpr std::chrono::minutes longestCleanUp(1);

/// Linux's numbers, whatever this program runs on: SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
constexpr std::array crashSignals = {4, 6, 7, 8, 11};
constexpr int killSignal = 9;

} // namespace

bool JobSteps::isWork(std::string_view stepId) {
    const auto dot = stepId.find('.');
    return dot != std::string_view::npos && dot + 1 < stepId.size() && isDigit(stepId[dot + 1]);
}

void JobSteps::add(const Step& step) {
    const auto state = jobState(step.state);
    const int signal = step.signal.value_or(0);
    // The database calls every step CANCELLED that a signal ended, and names the user if there was one.
    const bool signalled = state == "CANCELLED" && !contains(step.state, " by ");
    if (state == "COMPLETED") {
        anyCompleted_ = true;
        lastCompletion_ = std::max(lastCompletion_, step.end);
    } else if (state == "FAILED" || (signalled && std::ranges::count(crashSignals, signal) > 0)) {
        if (!death_ || step.end >= death_->end) {
            // An export without ExitCode does not say how it failed.
            death_ = {step.end, std::max(step.exitCode.value_or(0), signal == 0 ? 1 : 0), signal};
        }
    } else if (signalled && signal == killSignal) {
        killed_ = {step.end, 0, signal};
    }
}

void JobSteps::markDeath(Job& job) const {
    const auto& death = death_ || anyCompleted_ ? death_ : killed_;
    if (!death || job.state != "COMPLETED") {
        return;
    }
    const bool wentOn =
        death->end && lastCompletion_ ? *lastCompletion_ - *death->end > longestCleanUp : anyCompleted_;
    if (!wentOn) {
        job.exitCode = death->exitCode;
        job.signal = death->signal;
    }
}

void markDeathByDerivedExitCode(std::string_view cell, Job& job) {
    if (cell.empty() || job.state != "COMPLETED" || !job.start || !job.end ||
        *job.end - *job.start > longestCleanUp) {
        return;
    }
    Job highest;
    readExitCode(cell, highest);
    job.exitCode = std::max(job.exitCode, highest.exitCode);
}

} // namespace faultline::ingest::slurm
