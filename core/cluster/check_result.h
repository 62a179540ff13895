#pragma once

#include "core/base/time.h"
#include "core/cluster/log_records.h"
#include "core/cluster/part.h"

#include <optional>
#include <string>

namespace faultline {

/// One result from a tool that examines a node. A snapshot holds them from the oldest to the newest.
struct CheckResult {
    /// Stored in cases, and ordered from the mildest.
    enum class Outcome : std::uint8_t {
        passed,
        /// Worth knowing, and no fault: a port that may never have had a cable.
        noted,
        /// The tool did not get this far, so the result does not show health.
        incomplete,
        failed
    };

    /// noNode if neither the file nor its path names one.
    NodeId node = noNode;
    std::optional<Time> time;
    std::string tool;
    /// The check's name as the tool gives it, or one of the constants below.
    std::string check;
    /// Empty if it must be inferred from the check's words. A pass without one covers all that the tool
    /// checks.
    std::string illness;
    Outcome outcome = Outcome::passed;
    /// For a failure, the id of its fault; empty for the illness's default fault.
    std::string fault;
    Part part;
    std::string serial;
    /// For an inventory: the model of its GPUs, or the models of its adapters with blanks between them.
    std::string model;
    std::string detail;
    std::optional<double> value;
    /// What Faultline's health script did about it, and before which job.
    std::string action;
    std::string job;
    Evidence evidence;
    /// It is the first reading of a piece of a longer series, and may only show again what the piece before
    /// had found.
    bool mayLinger = false;
};

/// Checks whose value counts the parts that a node has, to be compared with its baseline or its peers.
inline constexpr std::string_view gpuInventory = "GPUs";
inline constexpr std::string_view portInventory = "fabric ports";

/// The pass of a whole run of NHC or of the health script.
inline constexpr std::string_view allChecks = "all checks";
/// A pass that only shows a GPU in the lists of checks, with its UUID as the detail and its index as the
/// value. Analyses read the GPU's attributes instead.
inline constexpr std::string_view gpuIdentity = "GPU identity";
/// A node state that the scheduler lists without a time. Its outcome is `noted`, and it has a fault.
inline constexpr std::string_view nodeState = "node state";
/// The `tool` of results from the script that `faultline health script` writes.
inline constexpr std::string_view healthScriptName = "faultline-health";

} // namespace faultline
