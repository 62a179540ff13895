#include "app/cli/interrupt.h"

#include <csignal>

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

} // namespace faultline::cli
