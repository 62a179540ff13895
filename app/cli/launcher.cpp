#include "app/cli/launcher.h"

#include "core/base/error.h"
#include "core/base/ranges.h"

#ifndef _WIN32
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <csignal>
#include <list>
#include <optional>
#include <thread>

#ifdef __APPLE__
extern char** environ;
#endif

namespace faultline::cli {

#ifdef _WIN32

std::vector<Ending> runTogether(std::span<const Launch>, std::chrono::milliseconds, const Progress&) {
    fail("`bisect run` needs a POSIX system, such as the cluster's login node");
}

#else

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// srun needs a moment after SIGTERM to cancel its job.
constexpr auto grace = 5s;

class Child {
public:
    explicit Child(const Launch& launch) {
        auto copies = launch.arguments;
        auto arguments = mapped(copies, [](std::string& argument) { return argument.data(); });
        arguments.push_back(nullptr);

        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, launch.output.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        const int error = posix_spawnp(&id_, arguments[0], &files, &attributes, arguments.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&files);
        if (error != 0) {
            fail("the launcher {} cannot be started: {}", launch.arguments[0],
                 std::generic_category().message(error));
        }
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        stop();
        while (!hasEnded()) {
            std::this_thread::sleep_for(10ms);
        }
    }

    /// Sends SIGTERM. hasEnded() sends SIGKILL once the grace period is over.
    void stop() {
        if (!ending_ && !stoppedAt_) {
            stoppedAt_ = Clock::now();
            kill(-id_, SIGTERM);
        }
    }

    bool hasEnded() {
        if (ending_) {
            return true;
        }
        // Looked at without reaping, so that its group's id cannot pass to another process before the kill.
        siginfo_t info{};
        const bool exited = waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
                            info.si_pid == id_;
        if (exited || (stoppedAt_ && Clock::now() > *stoppedAt_ + grace)) {
            if (stoppedAt_) {
                kill(-id_, SIGKILL);
            }
            int status = 0;
            waitpid(id_, &status, 0);
            ending_ = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                       stoppedAt_.has_value()};
        }
        return ending_.has_value();
    }

    Ending ending() const { return ending_.value(); }

private:
    pid_t id_ = 0;
    std::optional<Clock::time_point> stoppedAt_;
    std::optional<Ending> ending_;
};

} // namespace

std::vector<Ending> runTogether(std::span<const Launch> launches, std::chrono::milliseconds limit,
                                const Progress& progress) {
    std::list<Child> children;
    for (const auto& launch : launches) {
        children.emplace_back(launch);
    }
    const auto deadline = Clock::now() + limit;
    while (std::cmp_less(std::ranges::count_if(children, &Child::hasEnded), children.size())) {
        if (progress.cancelled() || Clock::now() > deadline) {
            std::ranges::for_each(children, &Child::stop);
        }
        std::this_thread::sleep_for(10ms);
    }
    progress.throwIfCancelled();
    return mapped(children, &Child::ending);
}

#endif

} // namespace faultline::cli
