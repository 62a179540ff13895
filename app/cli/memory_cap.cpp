#include "app/cli/memory_cap.h"

#include "app/cli/call.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#endif

namespace faultline::cli {
namespace {

/// glibc gives each thread a heap of its own, which takes 64 MiB of address space however little it holds.
void fitHeapsToCap() {
#ifdef __GLIBC__
    constexpr rlim_t bytesPerHeap = rlim_t{512} << 20U;
    if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<rlim_t>(cap.rlim_cur / bytesPerHeap, 1, 64)));
    }
#endif
}

bool ranOutOfMemory() {
    if (!std::current_exception()) {
        // There was no room even for the exception.
        return errno == ENOMEM;
    }
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return true;
    } catch (...) {
        return false;
    }
}

#ifdef __GLIBC__
/// Static patterns are compiled before main(), and memory can run out there too.
[[gnu::constructor(101)]] void prepareBeforeMain() {
    prepareForMemoryCap();
}
#endif

} // namespace

void prepareForMemoryCap() {
    fitHeapsToCap();
    static const std::terminate_handler usual = std::set_terminate([] {
        if (ranOutOfMemory()) {
            exitNow(outOfMemory);
        }
        usual();
    });
}

void exitNow(std::string_view message) {
    for (const auto piece : {std::string_view("faultline: "), message, std::string_view("\n")}) {
        std::fwrite(piece.data(), 1, piece.size(), stderr);
    }
    std::_Exit(exitError);
}

} // namespace faultline::cli
