#pragma once

#include "core/catalog/faults.h"
#include "core/catalog/illnesses.h"
#include "core/cluster/node_kinds.h"
#include "core/logstore/log.h"

// Everything in a case that points to a node's illness, whichever source it comes from.
namespace faultline::findings {

using catalog::Illness;

struct Sign {
    enum class Kind : std::uint8_t {
        /// A log line that a signature matches.
        line,
        /// A check that failed or could not finish.
        check,
        /// The reason for which the scheduler drained the node.
        drain
    };

    /// noNode where the source names none.
    NodeId node{};
    Kind kind = Kind::line;
    /// `bad` for a fault, `warning` for a corrected or passing one, `unknown` for an unfinished check.
    Tone tone = Tone::warning;
    /// A later check of the same tool passed, or the node was put back in service.
    bool cleared = false;
    /// Depending on `kind`, a row of the log, or an index into Signs::checks or Records::downtimes.
    std::uint32_t at = 0;
    const Illness* illness = nullptr;
    std::optional<Time> time;
    const catalog::Fault* fault = nullptr;
};

struct Signs {
    std::shared_ptr<const Log> log;
    std::shared_ptr<const catalog::Faults> faults;
    NodeKinds kinds;
    /// The snapshot's checks, after comparison with the baseline and with like nodes.
    std::vector<CheckResult> checks;
    /// By node.
    std::vector<Sign> all;

    const Snapshot& snapshot() const { return *log->snapshot; }
    std::span<const Sign> of(NodeId node) const;
    Evidence evidenceOf(const Sign& sign) const;
    /// The sign's message, in a few words.
    std::string wordsOf(const Sign& sign) const;
};

using SignsPtr = std::shared_ptr<const Signs>;

} // namespace faultline::findings
