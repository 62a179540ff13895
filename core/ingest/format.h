#pragma once

#include "core/cluster/record_builder.h"
#include "core/cluster/source.h"
#include "core/ingest/bytes/file_context.h"
#include "core/ingest/line_reader.h"
#include "core/ingest/logs/log_line.h"
#include "core/ingest/tables/table_layout.h"

#include <memory>
#include <span>

namespace faultline::ingest {

/// The start of a file, for detectors to look at.
class Sample {
public:
    Sample(std::string_view text, const ReadOptions& options, Relay relay = Relay::none);

    /// Without colour codes, prompts and host labels. Each line keeps its number.
    std::string_view text() const { return text_; }
    /// The text as it is in the file.
    std::string_view raw() const { return raw_; }
    Relay relay() const { return relay_; }
    const ReadOptions& options() const { return *options_; }
    /// The first few hundred lines, cleaned as they are for a parser.
    const std::vector<std::string>& lines() const;
    /// Absent unless the file is a table.
    const std::optional<TableLayout>& table() const;

private:
    std::string_view raw_;
    std::string_view text_;
    /// Owns `text_` if cleaning changed the file's text.
    std::shared_ptr<const std::string> cleaned_;
    const ReadOptions* options_;
    Relay relay_;
    mutable std::optional<std::vector<std::string>> lines_;
    mutable std::optional<std::optional<TableLayout>> table_;
};

/// One command's output or one file inside a bug report or a capture. It becomes a source of its own.
struct FileSection {
    std::string name;
    std::string text;
    FileContext context = {};
};

/// One file being parsed: where its lines come from, and where its records and warnings go.
class Parse : public RecordBuilder {
public:
    Parse(Source& source, const Sample& sample, LineReader& lines, std::string pathHost = {})
        : source_(&source), sample_(&sample), lines_(&lines), pathHost_(std::move(pathHost)) {
        lines.takeOff(sample.relay());
    }

    std::vector<FileSection> sections;

    Source& source() { return *source_; }
    const ReadOptions& options() const { return source_->options; }
    const Sample& sample() const { return *sample_; }
    LineReader& lines() { return *lines_; }
    Evidence at(LineNumber line) const { return {source_->id, line}; }

    /// The node that `--host` names, for content that names none. Absent without that option.
    std::optional<NodeId> givenHost();

    /// The node that the file's path names; empty if it names none.
    const std::string& pathHost() const { return pathHost_; }

    /// Warns the user of a guess or of unusual input. Line 0 means the whole file.
    void warn(LineNumber line, std::string_view message);
    /// Counts a line that should have held data and could not be read.
    void skip(LineNumber line, std::string_view cause);
    /// Calls `read`, and counts the line as skipped if that throws an Error.
    void skipOnError(LineNumber line, const auto& read) {
        try {
            read();
        } catch (const Error& error) {
            skip(line, error.what());
        }
    }
    /// Call it with the text of each time that is parsed. It warns once if the times name no zone.
    void checkZoneOf(std::string_view time);
    /// Gives up on the file; none of its records count.
    [[noreturn]] void refuse(LineNumber line, std::string_view cause,
                             SourceStatus status = SourceStatus::failed);

    // These three take a format string and its values, as fail() does.
    template <typename First, typename... Rest>
    void warn(LineNumber line, fmt::format_string<First, Rest...> message, First&& first, Rest&&... rest) {
        warn(line, fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
    }
    template <typename First, typename... Rest>
    [[noreturn]] void refuse(LineNumber line, fmt::format_string<First, Rest...> cause, First&& first,
                             Rest&&... rest) {
        refuse(line, fmt::format(cause, std::forward<First>(first), std::forward<Rest>(rest)...));
    }
    /// Refuses a table until the user assigns its columns, or says how its dates or numbers are written.
    template <typename... Args>
    [[noreturn]] void askUser(LineNumber line, fmt::format_string<Args...> cause, Args&&... args) {
        source_->needsColumns = true;
        refuse(line, fmt::format(cause, std::forward<Args>(args)...));
    }

    /// What refuse() throws, once the source has its status and its message.
    class Refused : public Error {
    public:
        using Error::Error;
    };

private:
    Source* source_;
    const Sample* sample_;
    LineReader* lines_;
    std::string pathHost_;
    /// A file writes all its times in one way, so only the first few are checked.
    int zoneChecksLeft_ = 200;
};

struct Transcript;

/// A kind of input file. Each lives in one file of formats/.
struct Format {
    /// The name that `--as` takes.
    std::string_view name;
    std::string_view title;
    /// Looks at the content, never only at the file's name.
    bool (*detect)(const Sample& sample);
    /// May be null for a log that gives no records or warnings besides its lines.
    void (*parse)(Parse& file) = nullptr;
    /// If set, it edits the whole text before that is parsed or stored, for example to blank secrets.
    void (*rewrite)(std::string& text) = nullptr;

    struct Log {
        /// Null for a format that is not a log.
        LineParser (*parserFor)(const Sample& sample) = nullptr;
        /// False for a log of a whole cluster, whose path names no node.
        bool hostMayBeInPath = true;
    };
    Log log = {};

    /// Set for a tool that examines one node. It picks the tool's lines out of mixed output.
    void (*readTranscript)(const Transcript& transcript) = nullptr;
    /// The parser splits the file into sections, and only their text is stored.
    bool hasSections = false;
    /// Its lines are what a job printed.
    bool isJobOutput = false;

    bool isLog() const { return log.parserFor != nullptr; }
};

/// The built-in formats, in the order in which they are tried.
std::span<const Format* const> formats();
/// The format that `--as` names, which may be one of the user's own. Throws for an unknown name.
const Format& formatNamed(const ReadOptions& options);

/// The built-in format that a source was read as; null if there is none.
const Format* formatOf(const Source& source);
bool isLog(const Source& source);
/// Whether it was read as nothing but a job's output.
bool isOnlyJobOutput(const Source& source);

/// The user's own log format that `--as` names or that fits; null if there is none.
const LogPattern* patternFor(const Sample& sample);

} // namespace faultline::ingest
