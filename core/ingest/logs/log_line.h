#pragma once

#include "core/cluster/log_records.h"

#include <functional>

namespace faultline::ingest {

class Sample;

/// The parsed start of a message. The views point into its line or into the parser.
struct LogLine {
    Stamp stamp;
    std::string_view host;
    std::string_view program;
    std::string_view message;
    std::optional<Severity> severity;
};

/// How well a line fits a format.
enum class Fit : std::uint8_t {
    /// It starts no message.
    none,
    /// The line can be parsed, but is no evidence for this format.
    loose,
    firm
};

/// Reads one line, without its line end. Each block of a file gets a copy, on any thread.
using LineParser = std::function<Fit(std::string_view text, LogLine& line)>;

/// The Format::Log::parserFor of a log whose lines are read alike in every file.
template <Fit (*Read)(std::string_view text, LogLine& line)>
LineParser fixedParser(const Sample& /*sample*/) {
    return Read;
}

/// Whether enough of a file's first lines are messages, and most of those fit firmly.
bool fitsSample(const Sample& sample, const LineParser& parser);

/// A table may have times in its first column too, but has a header above all of them.
bool standsUnderHeader(const Sample& sample, const LineParser& parser);

/// Whether text holds bytes that no program logs on purpose, or a terminal's colour codes.
bool hasControlBytes(std::string_view text);

/// The result of salvage(), which parses a line with control bytes, such as a crash leaves before the next
/// boot's first line. The views in `line` point into `scratch`.
struct Salvage {
    Fit fit = Fit::none;
    /// The bytes were junk, and not colour codes.
    bool junk = false;
};
Salvage salvage(std::string_view text, const LineParser& parser, LogLine& line, std::string& scratch);

/// "[2026-03-01T04:05:06.789] error: ...", as all of Slurm's daemons write it.
Fit readSlurmLine(std::string_view text, LogLine& line);

/// The hosts that a syslog or console line of slurmctld, or of Cray's node health checker, reports as down.
/// It returns quickly for any other line.
std::vector<std::string> hostsReportedDown(const LogLine& line);

} // namespace faultline::ingest
