#pragma once

#include "core/cluster/scope.h"
#include "core/features/health/signs.h"

namespace faultline::health {

/// All the signs of one illness on one node.
struct Finding {
    /// From the mildest to the worst.
    enum class Standing : std::uint8_t { cleared, incomplete, seen, grave, failing };

    NodeId node{};
    const Illness* illness = nullptr;
    Standing standing = Standing::cleared;
    /// Checks, then drains, then lines, each in order of time.
    std::vector<const Sign*> signs;
    /// The number of bursts. Signs that follow each other within five minutes are one burst.
    std::size_t bursts = 0;
    std::optional<Time> first;
    std::optional<Time> last;
};

Term termOf(Finding::Standing standing);

struct Findings {
    SignsPtr signs;
    /// The worst first.
    std::vector<Finding> all;
    /// The results of checks within the scope, as indexes into Signs::checks.
    std::vector<std::uint32_t> checks;

    const Snapshot& snapshot() const { return signs->snapshot(); }
};

using FindingsPtr = std::shared_ptr<const Findings>;

Findings find(SignsPtr signs, const Scope& scope);
/// The findings of one node, over the whole case.
std::vector<Finding> findingsOf(const Signs& signs, NodeId node);

/// The advice of the fault if the gravest sign is a check; otherwise the remedy of the illness.
std::string remedyOf(const Finding& finding);
/// What its signs say, each thing once: "GPU 0, GPU 1: HW Slowdown is active".
std::string detailOf(const Signs& signs, const Finding& finding);
/// The evidence of one sign for each distinct message in detailOf().
std::vector<Evidence> evidenceOf(const Signs& signs, const Finding& finding);

} // namespace faultline::health
