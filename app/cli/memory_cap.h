#pragma once

#include <string_view>

// Login nodes often cap a process's address space, as `ulimit -v` does.
namespace faultline::cli {

inline constexpr std::string_view outOfMemory =
    "there is not enough memory for this input. If `ulimit -v` caps it, raise the cap";

/// Keeps threads from using up a cap, and has a lack of memory that nothing can catch end as any other error
/// does.
void prepareForMemoryCap();

/// Ends the program at once with the exit status of an error. It needs no memory.
[[noreturn]] void exitNow(std::string_view message);

} // namespace faultline::cli
