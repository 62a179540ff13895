#include "core/cluster/gpu_hardware.h"

#include <re2/re2.h>

namespace faultline {

bool hasWiredNvlinks(std::string_view model) {
    static const RE2 board(R"((?i)SXM|\b(?:H100|H200|H20|G?B[123]00)\b)");
    // The export models have fewer links by design.
    static const RE2 other(R"((?i)PCIe|NVL\b|[AH]800)");
    return RE2::PartialMatch(model, board) && !RE2::PartialMatch(model, other);
}

bool hasRackFabric(std::string_view model) {
    static const RE2 rack(R"((?i)\bGB[23]00\b)");
    return RE2::PartialMatch(model, rack);
}

bool isAmdGpu(std::string_view model) {
    static const RE2 amd(R"((?i)\b(?:AMD|Instinct|Radeon|MI\d{2,3}[AX]?)\b)");
    return RE2::PartialMatch(model, amd);
}

} // namespace faultline
