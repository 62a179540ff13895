#pragma once

#include "core/base/scanner.h"
#include "core/cluster/stamp_text.h"
#include "core/ingest/logs/log_line.h"

// The fields at the start of a log's line, in the manner of core/base/scanner.h.
namespace faultline::ingest {

/// Syslog's priority, "<34>", as the line's severity.
bool takePriority(std::string_view& text, LogLine& line);

/// "sshd[123]: ", as the line's program.
bool takeTag(std::string_view& text, LogLine& line);

/// "[ 1234.567890] ", which syslog leaves in the kernel's messages.
void skipUptime(std::string_view& text);

/// klog's header inside a message of syslog's. Its level is the line's severity, since the journal has one
/// priority for all that a service prints.
void takeKlogHeader(std::string_view& text, LogLine& line);

/// The "node1: " that pdsh and clush put before each line, as the line's host.
bool takeHostPrefix(std::string_view& text, LogLine& line);

/// Whether a word could be a host's name or address.
bool isHostName(std::string_view word);

} // namespace faultline::ingest
