#pragma once

#include "core/features/bisect/status.h"
#include "core/features/feature.h"

namespace faultline::bisect {

extern const Feature feature;

inline constexpr std::string_view bisectionsDocument = "bisections";

/// The last is the one in progress.
using Bisections = std::vector<StatusPtr>;
/// Those that the case keeps, with all its runs taken in, whatever the scope. The case is not changed.
std::shared_ptr<const Bisections> bisectionsFor(const Request& request);

/// What the bisections know of these nodes, which NCCL's runs alone leave in doubt. They also count marks.
std::vector<Remark> settledAmong(const Bisections& bisections, const Snapshot& snapshot,
                                 std::span<const NodeId> suspects);

} // namespace faultline::bisect
