// What a job printed. Its lines are a log, and joboutput/place_reader.h gives its records.
#include "core/cluster/output_line.h"
#include "core/ingest/formats/registry.h"

namespace faultline::ingest {
namespace job_output {
namespace {

/// A job may print anything, and its last lines tell most. So recogniseJobOutput() decides, after the
/// detectors.
bool detect(const Sample& /*sample*/) {
    return false;
}

LineParser parserFor(const Sample& /*sample*/) {
    return [placeholder = std::string()](std::string_view text, LogLine& line) mutable {
        auto parts = splitOutputLine(text);
        // A terminal shows only the last state of a progress bar.
        if (const auto redrawn = parts.message.rfind('\r'); redrawn != std::string_view::npos) {
            parts.message.remove_prefix(redrawn + 1);
        }
        const bool namesHost = !parts.host.empty() && (!parts.hostIsGuess || parts.process.empty());
        if (!namesHost) {
            placeholder = placeholderHost(parts.process);
        }
        line = {.stamp = parts.stamp.kind == Stamp::Kind::none ? Stamp{Stamp::Kind::nearby} : parts.stamp,
                .host = namesHost ? parts.host : placeholder,
                .program = jobOutputProgram,
                .message = parts.message,
                .severity = parts.severity};
        return Fit::firm;
    };
}

} // namespace
} // namespace job_output

const Format jobOutputFormat{.name = "job-output",
                             .title = "the output of a job",
                             .detect = job_output::detect,
                             .log = {.parserFor = job_output::parserFor, .hostMayBeInPath = false},
                             .isJobOutput = true};

} // namespace faultline::ingest
