#include "core/ingest/checks/nhc_messages.h"

#include "core/base/text.h"

#include <re2/re2.h>

namespace faultline::ingest::nhc {
namespace {

/// For Azure's check_gpu_count. Half the expected GPUs or fewer, or too many, suggests another VM size's
/// config.
bool lacksGpus(std::string_view message) {
    static const RE2 counts(R"(Expected to see (\d+) but found (\d+))");
    int expected = 0;
    int found = 0;
    return RE2::PartialMatch(message, counts, &expected, &found) && found < expected && found > expected / 2;
}

/// Each of Azure's codes is a fault of faults.toml. Empty for a code that adds nothing to the illness.
std::string faultOfCode(const std::string& code, std::string_view message) {
    if (code == "2009" && lacksGpus(message)) {
        return "missing_gpu";
    }
    if (code == "2007" && contains(message, "Row remap pending")) {
        return "nhc2007_pending";
    }
    return code == "2001" ? "" : "nhc" + code;
}

Part gpuIn(std::string_view message) {
    static const RE2 named(R"((?:^|on )GPU (?:id )?(\d{1,3})(?:: | has | failed| throttled|$))");
    std::string index;
    return RE2::PartialMatch(message, named, &index) ? Part::gpu(index) : Part();
}

} // namespace

CheckResult failureOf(std::string_view said, const std::string& running) {
    // Azure passes echo's options to a function that takes none.
    static const RE2 parts(R"((?:-e |\\t|ERROR:|\s)*(?:(check_\w+): +)?(.*))");
    static const RE2 mentioned(R"(\b(check_\w+))");
    static const RE2 azureCode(R"((?i)Faul[te]Code: ?NHC(\d{4}))");
    static const RE2 stopped(R"(^(?:Script timed out|Terminated by signal|Watchdog timer unable)|\bNHCNA\b)");
    constexpr std::size_t longestDetail = 300;
    CheckResult result{.tool = tool, .outcome = CheckResult::Outcome::failed};
    std::string message;
    RE2::FullMatch(said, parts, &result.check, &message);
    if (result.check.empty() && !RE2::PartialMatch(message, mentioned, &result.check)) {
        result.check = running;
    }
    result.detail = shortened(trim(message), longestDetail);
    result.part = gpuIn(message);
    if (std::string code; RE2::PartialMatch(message, azureCode, &code)) {
        result.fault = faultOfCode(code, message);
    } else if (RE2::PartialMatch(message, stopped)) {
        result.outcome = CheckResult::Outcome::incomplete;
    } else if (result.check.starts_with("check_fs_") && message.starts_with("/snap/")) {
        result.fault = "check_configuration";
        result.detail += " (a snap is a read-only image, and always full: leave /snap out of the check)";
    }
    return result;
}

} // namespace faultline::ingest::nhc
