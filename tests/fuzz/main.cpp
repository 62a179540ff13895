// FAULTLINE_FUZZ names the target. Without it, the program lists them.
#include "core/base/error.h"
#include "tests/fuzz/targets.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

faultline::fuzz::Target chosenTarget() {
    const auto all = faultline::fuzz::targets();
    const char* name = std::getenv("FAULTLINE_FUZZ");
    if (name != nullptr && all.contains(name)) {
        return all.at(name);
    }
    for (const auto& entry : all) {
        fmt::print("{}\n", entry.first);
    }
    std::fflush(stdout);
    std::_Exit(name == nullptr ? 0 : 2);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto target = chosenTarget();
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const faultline::Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
    }
    return 0;
}
