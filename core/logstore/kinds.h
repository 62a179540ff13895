#pragma once

#include "core/logstore/log.h"
#include "core/logstore/signature_matcher.h"

#include <unordered_map>

namespace faultline {

/// Which signature each line of a log has.
class LineSignatures {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// Settles what the shapes alone can.
    LineSignatures(std::vector<Signature> signatures, std::span<const std::string_view> shapes);
    LineSignatures(const LineSignatures&) = delete;
    LineSignatures& operator=(const LineSignatures&) = delete;
    ~LineSignatures() = default;

    /// `none` for a shape whose lines have no signature, or must be read.
    std::uint32_t ofShape(std::uint32_t shape) const { return ofShape_[shape]; }

    struct Read {
        /// Those that were given, and then a copy for each title that captures have filled in.
        std::vector<Signature> signatures;
        /// Each row that its shape did not settle, with its place in `signatures` or `none`. In order.
        std::vector<std::pair<LogRow, std::uint32_t>> ofRow;
    };
    /// Reads the remaining lines. Of the log's kinds it needs only the shapes, and which continue.
    Read readLines(const Log& log) const;

private:
    std::vector<LogRow> unsettledRows(const Log& log) const;

    std::vector<Signature> signatures_;
    SignatureMatcher matcher_;
    std::vector<std::uint32_t> ofShape_;
    /// Only for the shapes that are not settled.
    std::unordered_map<std::uint32_t, std::vector<SignatureMatcher::Candidate>> candidates_;
};

/// The shapes of all a case's logs as one list.
struct CaseShapes {
    CaseShapes(store::CaseFile& file, const Snapshot& snapshot);

    /// Sorted, without repeats.
    TextList texts;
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

/// Of all the lines of a case that are not masked, whether or not they were loaded.
struct LineCounts {
    std::vector<std::uint64_t> ofVariant;
    std::uint64_t offClock = 0;
};

/// Gives a log whose rows are in place its shapes, kinds, templates and known rows.
void describeKinds(Log& log, LogStorage& storage, CaseShapes shapes, std::vector<Signature> signatures,
                   const LineCounts& counts);

} // namespace faultline
