#pragma once

#include "core/logstore/log.h"

namespace faultline {

/// The shapes of all a case's logs as one list.
struct CaseShapes {
    CaseShapes(store::CaseFile& file, const Snapshot& snapshot);

    /// Sorted, without repeats.
    std::vector<std::string> texts;
    /// Each is a place in `texts` and the severity that the line states.
    std::vector<std::pair<std::uint32_t, std::optional<Severity>>> variants;
    /// For each log, each of its own shapes' place in `variants`.
    std::vector<std::vector<std::uint32_t>> ofLog;
};

/// Until describeKinds(), each variant has two kinds: of the line that starts a message, and of those that go
/// on with it.
constexpr std::uint32_t kindOfVariant(std::uint32_t variant) {
    return 2 * variant;
}
constexpr std::uint32_t continuationOf(std::uint32_t kind) {
    return kind | 1U;
}

/// Gives a log whose rows are in place its shapes, kinds, templates and known rows.
void describeKinds(Log& log, LogStorage& storage, CaseShapes shapes, std::vector<Signature> signatures);

} // namespace faultline
