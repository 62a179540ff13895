#include "core/ingest/joboutput/recognition.h"

#include "core/base/text.h"
#include "core/catalog/output_patterns.h"
#include "core/cluster/output_line.h"
#include "core/cluster/output_names.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/limits.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace {

using Role = catalog::OutputPattern::Role;

/// What kinds of line a text has.
struct Marks {
    bool death = false;
    bool parallelJob = false;
    bool traceback = false;
    bool training = false;
};

/// Without this test, every import of an unknown file would pay for compiling the patterns.
bool mayHaveMarks(std::string_view text) {
    static const RE2 cue(
        R"(srun: |\*\*\* |CANCELLED|error: Detected|Traceback|\]:|:\d+ ?[\]:]|exit|Exit|EXIT|Killed|[Ss]ignal|SIGNAL|)"
        R"(fault|Aborted|Bus error|PBS: |TERM_|job\.exception|[Ll]oss)",
        RE2::Latin1);
    return RE2::PartialMatch(text, cue);
}

Marks marksIn(std::string_view text) {
    Marks marks;
    if (!mayHaveMarks(text)) {
        return marks;
    }
    const auto patterns = catalog::availableOutputPatterns({});
    for (std::size_t end = 0; !text.empty() && !marks.death;
         text.remove_prefix(std::min(end + 1, text.size()))) {
        end = text.find_first_of("\r\n");
        end = std::min(end, text.size());
        const auto line = splitOutputLine(text.substr(0, end));
        const auto* pattern = patterns->match(line.message).pattern;
        marks.parallelJob = marks.parallelJob || line.isOfParallelJob;
        marks.traceback = marks.traceback || line.message.starts_with("Traceback (most recent call last)");
        if (pattern != nullptr) {
            // A bare KeyboardInterrupt or "Killed" may be in any log.
            const bool ends = pattern->role == Role::exit || pattern->role == Role::decision ||
                              (pattern->fatal && pattern->cause == catalog::DeathCause::hostMemory) ||
                              line.message.starts_with("srun: error: ");
            marks.death = ends && contains(trim(line.message), " ");
            marks.training = marks.training || pattern->role == Role::loss || pattern->role == Role::nan;
        }
    }
    return marks;
}

bool isSlurmDaemonLog(const Format* format) {
    return format == &slurmdLogFormat || format == &slurmctldFormat;
}

bool isGeneric(const Format* format) {
    return format == nullptr || format == &textLogFormat || isTableOfAnything(format->name);
}

/// What a tool prints when a job's script calls it.
bool isToolOutput(const Format* format) {
    return format->readTranscript != nullptr || format == &ncclTextFormat || format == &gemmFormat ||
           format == &thermalFormat || format == &nvidiaSmiCsvFormat || format == &nvidiaSmiInventoryFormat ||
           format == &iblinkinfoFormat || format == &ibqueryerrorsFormat || format == &sacctFormat ||
           format == &sinfoFormat || format == &scontrolNodesFormat || format == &captureFormat;
}

bool holdsNcclTest(std::string_view text) {
    static const RE2 telling(
        R"(# +nThread +\d|Collective test starting|algbw +busbw|: Test (?:NCCL|CUDA|HIP) failure)",
        RE2::Latin1);
    return RE2::PartialMatch(text, telling);
}

/// A script that puts "[$(date)]" before its own lines writes what dmesg -T does.
bool holdsKernelLines(std::string_view text) {
    static const RE2 telling(
        R"(Linux version |\] (?:NVRM|nvidia|usb|pci\w*|ACPI|audit|EXT4-fs|XFS|Lustre\w*|mlx\d\w*|EDAC|mce|systemd|IPv6|nvme)\b|Call Trace:|oom-kill[e:])",
        RE2::Latin1);
    return RE2::PartialMatch(text, telling);
}

/// The user named the file itself, and not a folder or an archive that holds it.
bool wasNamed(std::string_view path) {
    return path.find('/', 1) == std::string_view::npos;
}

bool isNamedLog(std::string_view path) {
    return contains(path.substr(path.rfind('/') + 1), ".log");
}

/// Any text may be what a program printed, so a file without marks is taken on its name or on the user's
/// word.
bool isNamedAsOutput(std::string_view path, const Format* format, const ReadOptions& options) {
    const auto name = outputNameOf(path);
    const bool isLog = isNamedLog(path);
    if (options.expectsJobOutput) {
        if (name.isStream || (isLog && (wasNamed(path) || format == nullptr)) ||
            (wasNamed(path) && (format == nullptr || format == &textLogFormat))) {
            return true;
        }
    }
    if (format == nullptr) {
        return name.isStream || (isLog && !name.process.empty());
    }
    return name.isSchedulersName || (format == &textLogFormat && name.isStream && !name.number.empty());
}

AsJobOutput onlyIf(bool isJob) {
    return isJob ? AsJobOutput::only : AsJobOutput::no;
}

bool isStreamOfJob(std::string_view path, const ReadOptions& options) {
    const auto name = outputNameOf(path);
    return name.isStream && (!name.number.empty() || options.expectsJobOutput);
}

/// Any text with columns passes for a table of measurements, which says nothing of jobs.
AsJobOutput recogniseInTable(std::string_view start, std::string_view path, const Format* format,
                             const ReadOptions& options) {
    if (format == &measurementTableFormat && options.expectsJobOutput && wasNamed(path) &&
        !containsAny(path, {".csv", ".tsv"})) {
        return AsJobOutput::only;
    }
    if (const auto marks = marksIn(start.substr(0, detectedBytes));
        marks.death || marks.parallelJob || marks.traceback) {
        return AsJobOutput::only;
    }
    return isNamedAsOutput(path, format, options) ? AsJobOutput::also : AsJobOutput::no;
}

/// For a file that is read as a tool's output.
bool isAlsoOfJob(const Marks& marks, std::string_view path, const Format* format,
                 const ReadOptions& options) {
    const auto name = outputNameOf(path);
    // Of a pasted terminal only the tools' output is kept, unless its name says that a job's script traced
    // itself.
    if (format == &captureFormat) {
        return (marks.death || marks.training || options.expectsJobOutput) &&
               (name.isStream || (options.expectsJobOutput && wasNamed(path)));
    }
    return marks.death || marks.traceback || marks.training ||
           (options.expectsJobOutput &&
            (name.isSchedulersName || (wasNamed(path) && (name.isStream || isNamedLog(path)))));
}

} // namespace

bool mayBeJobOutput(const Format* format, const ReadOptions& options) {
    return options.format.empty() && options.map.empty() &&
           (isGeneric(format) || isSlurmDaemonLog(format) || isToolOutput(format) || format == &dmesgFormat ||
            format == &ncclRasFormat);
}

AsJobOutput recogniseJobOutput(std::string_view start, std::string_view path, const Format* format,
                               const ReadOptions& options) {
    // A program, such as a.out.
    if (start.starts_with("\177ELF") || trim(start).empty()) {
        return AsJobOutput::no;
    }
    if (isSlurmDaemonLog(format)) {
        return onlyIf(isStreamOfJob(path, options));
    }
    if (format == &dmesgFormat) {
        return onlyIf(!holdsKernelLines(start) && (isStreamOfJob(path, options) || marksIn(start).death));
    }
    if (format != nullptr && isTableOfAnything(format->name)) {
        return recogniseInTable(start, path, format, options);
    }
    if ((format == &ncclTextFormat && !holdsNcclTest(start)) ||
        (isGeneric(format) && isNamedAsOutput(path, format, options))) {
        return AsJobOutput::only;
    }
    const auto marks = marksIn(start);
    if (isGeneric(format) || format == &ncclRasFormat) {
        return onlyIf(marks.death || marks.parallelJob ||
                      (marks.traceback && (format == nullptr || marks.training)));
    }
    return isAlsoOfJob(marks, path, format, options) ? AsJobOutput::also : AsJobOutput::no;
}

} // namespace faultline::ingest
