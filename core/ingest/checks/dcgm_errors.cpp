#include "core/base/text.h"
#include "core/ingest/checks/dcgm_run.h"

#include <re2/re2.h>

#include <array>
#include <deque>

namespace faultline::ingest::dcgm {
namespace {

using Kind = Meaning::Kind;

struct KnownError {
    std::string_view words;
    Kind kind = Kind::failure;
    std::string_view illness = {};
    std::string_view fault = {};
};

/// From DCGM's dcgm_errors.h and dcgm_errors.c; the comments give the error_id. The first match counts.
constexpr auto knownErrors = std::to_array<KnownError>({
    // 80, 132
    {"row remapping failed|uncorrectable row remap limit", Kind::damage, "gpu_memory", "remap_failure"},
    // 7, 8, 118
    {"or more retired pages|retired pages due to DBEs|SRAM Threshold Count", Kind::damage, "gpu_memory",
     "memory_worn_out"},
    // 6, 83, 84, 85
    {"pending retired page|pending page retirements|rows were remapped|remappings are pending", Kind::damage,
     "gpu_memory", "remap_pending"},
    // 4, 57, 103, 106
    {R"(double-bit ECC|Detected \d+ ecc_dbe)", Kind::damage, "gpu_memory", "gpu_memory_error"},
    // 81, 131, 120
    {"an uncontained error", Kind::damage, "gpu_memory", "xid-95"},
    {"a contained error", Kind::damage, "gpu_memory", "xid-94"},
    {"fallen off the bus", Kind::damage, "gpu_fault", "xid-79"},
    // 126; 125, 127, 128
    {"NODE_REBOOT", Kind::damage, "gpu_fault", "dcgm_reboot"},
    {R"(GPU \d+ (requires|operating).*Recovery action)", Kind::damage, "gpu_fault", "gpu_needs_reset"},
    // 9
    {"corrupt InfoROM|^Inforom$", Kind::damage, "gpu_fault", "dcgm_inforom"},
    // 52, 58, 79, 111
    {"(faulty|NaN-value) memory elements|memory mismatch|miscompare", Kind::damage, "gpu_memory"},
    // 15, 109
    {"Detected fatal (errors on )?NvSwitch", Kind::damage, "nvlink", "nvlink_error"},
    // 108, 112, 122, 123. DCGM calls some of these configuration, but no job can start.
    {R"(Fabric Manager \(|Fabric State is|IMEX .* status is|system not yet initialized)", Kind::failure,
     "nvlink", "dcgm_fabric"},
    // 48, 55, 60, 68, 74, 78, 117
    {"test is skipped|Skipping (test|plugin)|more gpus. Skipping|Test .* was skipped", Kind::skip, "other",
     "gpu_configuration"},
    // 18, 20, 23, 28, 29, 61, 72, 82, 96, and the names of version 3's checks
    {"could not be accessed directly|number of devices NVML returns|(deny|black)list|environment variable|"
     "persistence mode|is in a pending state|Enforced power limit|No valid GPUs|permissions to create|"
     "^Permissions and OS",
     Kind::configuration, "other", "gpu_configuration"},
    // 25
    {"graphics contexts|^Graphics Processes$", Kind::configuration, "rogue_processes", "gpu_configuration"},
    // 22, 24
    {"Cannot open library|from libnvidia-ml", Kind::failure, "gpu_driver", "dcgm_library"},
    // 11, 21, 26, 27, 32, 37, 47, 49, 53, 56, 67, 73, and a GPU that something else is using
    {"Cannot reliably read|Bad parameter to|connect to the host engine|Could not query field|"
     "get field information|not supported by this API|aborted early|collect stat|add field watches|"
     "Couldn't allocate|Error using DCGM API|bytes on the host|out of memory|busy or unavailable|"
     "memory copy utilization",
     Kind::unfinished},
    // 45, 46
    {"running at PCI link", Kind::failure, "pcie", "dcgm_pcie_link"},
    // 10, 12, 40 to 43
    {"(thermal|power) violation|maximum allowed temperature|clocks event for|being throttled|_slowdown",
     Kind::failure, "gpu_slowdown", "gpu_slowdown"},
    // 13, 14, 16, 17, 70, 71, 88, 99, 100, 115, 116, 119, 121
    {R"(NvLink errors|NvLinks are up|'s NvLink|on NvSwitch|over NVLink|Detected \d+ nvlink_)", Kind::failure,
     "nvlink", "nvlink"},
    // 3, 98, 104, 107
    {"PCIe_?replay", Kind::failure, "pcie"},
    // 5, 102, 105
    {"single-bit ECC|ecc_sbe", Kind::failure, "gpu_memory"},
});

/// dcgmi's table wraps a message at any character and pads the pieces, so blanks are ignored.
std::string withoutBlanks(std::string_view text) {
    std::string squeezed(text);
    std::erase_if(squeezed, isBlank);
    return squeezed;
}

} // namespace

Meaning meaningOf(std::string_view message, int severity) {
    static const auto patterns = [] {
        std::deque<RE2> list;
        for (const auto& error : knownErrors) {
            list.emplace_back("(?i)" + withoutBlanks(error.words));
        }
        return list;
    }();
    static const RE2 xidError(R"((?i)DetectedXID(\d{1,4}))");
    const auto text = withoutBlanks(message);
    if (int xid = 0; RE2::PartialMatch(text, xidError, &xid)) {
        return {Kind::damage, "gpu_fault", "xid-" + std::to_string(xid)};
    }
    for (std::size_t at = 0; at < patterns.size(); ++at) {
        if (const auto& error = knownErrors.at(at); RE2::PartialMatch(text, patterns[at])) {
            return {error.kind, error.illness, std::string(error.fault)};
        }
    }
    constexpr int isolate = 2;
    constexpr int configuration = 5;
    if (severity == configuration) {
        return {Kind::configuration, "other", "gpu_configuration"};
    }
    return {severity == isolate ? Kind::damage : Kind::failure};
}

} // namespace faultline::ingest::dcgm
