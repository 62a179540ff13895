#pragma once

#include "core/cluster/log_records.h"
#include "core/cluster/process_label.h"

// The prefixes that launchers and libraries stack before each line of a job's output.
namespace faultline {

/// The views point into the line.
struct OutputLine {
    ProcessLabel process;
    /// As nodeNameOf() gives it; empty if no prefix names one.
    std::string_view host;
    /// The host is only a word before a colon, as pdsh and PALS write it. So is "top5: 91.2".
    bool hostIsGuess = false;
    /// It has two [rankN] prefixes, of which the first was the local rank.
    bool doublesRank = false;
    /// A prefix is one that only the processes of a parallel job write.
    bool isOfParallelJob = false;
    Stamp stamp;
    /// The stamp is the scheduler's, whose clock may be in another zone than a container's.
    bool isSchedulerStamp = false;
    std::optional<Severity> severity;
    /// With its indent.
    std::string_view message;
};

/// Removes the time that a container runtime or `kubectl logs --timestamps` puts before a line. Leaves
/// `text` alone if it has none.
bool takeContainerStamp(std::string_view& text, Stamp& stamp);

/// Removes "E0326 15:43:36.380684 12398 event.go:289] ", which klog and glog put before a message.
bool takeLevelAndDay(std::string_view& text, Stamp& stamp, std::optional<Severity>& severity);

/// `text` has no line end and no colour codes.
OutputLine splitOutputLine(std::string_view text);

/// Removes the first of a line's messages and returns it. A line holds several if a progress bar was redrawn
/// in it, or if one process wrote into the middle of another's line.
std::string_view takeMessage(std::string_view& line);

/// Without a domain or an interface, such as "-hsn2". Empty for an address, a container's id or localhost.
std::string_view nodeNameOf(std::string_view host);

} // namespace faultline
