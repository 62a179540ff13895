#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace faultline {

/// Unwinds work that the user stopped. Not an Error, so that code which survives bad input lets it pass.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// Shared between long work and whoever watches it from another thread.
class Progress {
public:
    /// For work that nobody watches or cancels.
    static Progress& unwatched() {
        static Progress shared;
        return shared;
    }

    void expect(std::uint64_t units) { total_ += units; }
    void advance(std::uint64_t units) { done_ += units; }
    double fraction() const {
        const auto total = total_.load();
        return total == 0 ? 0 : static_cast<double>(done_) / static_cast<double>(total);
    }

    /// Safe to call from a signal handler.
    void cancel() { cancelled_ = true; }
    bool cancelled() const { return cancelled_; }
    void throwIfCancelled() const {
        if (cancelled_) {
            throw Cancelled();
        }
    }

private:
    std::atomic<std::uint64_t> total_ = 0;
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace faultline
