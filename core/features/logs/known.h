#pragma once

#include "core/cluster/scope.h"
#include "core/logstore/log.h"
#include "core/present/section.h"

// What the lines with a signature come to.
namespace faultline::logs {

/// The lines of one signature on one node, or on several.
struct Occurrence {
    const Signature* signature = nullptr;
    std::size_t lines = 0;
    /// Lines of a node that follow each other within five minutes are one burst.
    std::size_t bursts = 0;
    LogRow first = 0;
    LogRow last = 0;

    /// A fault of the hardware that was not corrected.
    bool condemns() const {
        return signature->cause == Signature::Cause::hardware && signature->severity >= Severity::error;
    }
};

struct Known {
    std::shared_ptr<const Log> log;
    /// By NodeId, the worst first.
    std::vector<std::vector<Occurrence>> ofNode;

    struct Summary : Occurrence {
        std::vector<NodeId> nodes;
    };
    /// A signature each, the worst first.
    std::vector<Summary> all;
};

Known findKnown(std::shared_ptr<const Log> log, const Scope& scope);

/// A row for each of Known::all.
Table knownTable(const std::shared_ptr<const Known>& known);
/// For the inspector. Empty if the node has no known lines.
std::vector<Section> inspect(const Known& known, NodeId node);

/// The catalogue itself.
Table signatureTable(std::span<const Signature> signatures);

} // namespace faultline::logs
