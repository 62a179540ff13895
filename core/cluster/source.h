#pragma once

#include "core/base/time.h"
#include "core/base/value.h"
#include "core/cluster/ids.h"
#include "core/cluster/provenance.h"

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace faultline {

/// One `--map ROLE=COLUMN`.
struct Assignment {
    std::string role;
    /// "A+B" joins two columns.
    std::string column;

    bool operator==(const Assignment&) const = default;
};

enum class DecimalMark : std::uint8_t { unknown, point, comma };

/// A log format of the user's own.
struct LogPattern {
    std::string name;
    /// With the named groups time and, if the lines have them, host, program, severity and message.
    std::string regex;
    /// A strptime format. Empty for the usual forms of time.
    std::string timeFormat;

    bool operator==(const LogPattern&) const = default;
};

/// What the user, or the bundle or report around a file, said about how to read it.
struct ReadOptions {
    std::string format;
    std::string host;
    std::string zone;
    std::optional<int> year;
    std::vector<Assignment> map;
    bool lowerIsBetter = false;
    DecimalMark decimal = DecimalMark::unknown;
    DateOrder dateOrder = DateOrder::unknown;
    /// The user's log formats. A source stores only the one that matched, so that anyone can parse it again.
    std::vector<LogPattern> patterns;
    /// For a table whose times are offsets: the moment that they count from, and their unit, such as "d".
    std::string origin;
    std::string offsetUnit;
    /// For a log of uptimes: when its node booted.
    std::optional<Time> boot;
    /// Every line of the log is of `host`, whatever the node was called when it wrote them.
    bool onlyHost = false;
    /// The log holds only the lines that a search found, so a shutdown would not show in it.
    bool isExcerpt = false;
    /// Which way is good in single columns of values: the role is "higher" or "lower". It goes before
    /// `lowerIsBetter` and the column's name.
    std::vector<Assignment> better = {};
    /// The user asks about jobs, so text of no known format is taken for a job's output. A case does not keep
    /// it.
    bool expectsJobOutput = false;

    bool operator==(const ReadOptions&) const = default;
    /// Whether any option is set, not counting `patterns`, which come with every import.
    bool choosesAny() const;
    TimeContext timeContext() const { return {Zone(zone), dateOrder, year}; }
};

/// What to alter in the options of a source that is read again.
using OptionsChange = std::function<void(ReadOptions&)>;

Value toValue(const ReadOptions& options);
ReadOptions readOptionsFrom(const Value& value);

enum class SourceStatus : std::uint8_t { ok, partial, duplicate, skipped, failed };

Term termOf(SourceStatus status);
SourceStatus sourceStatusNamed(std::string_view key);

/// The first words of the comment that marks a simulated file.
inline constexpr std::string_view simulationMark = "Simulated by faultline demo";

/// A file that was offered to a case, and what became of it.
struct Source {
    SourceId id{};
    /// Inside an archive: the archive's path, then the member's.
    std::string path;
    /// XXH3-128 in hex: of the content or, if secrets were blanked, of what was left, since a short password
    /// could be guessed from the hash of the original. Empty if the file was not read to its end.
    std::string hash;
    /// The host and the date, if the content lacks them. Equal content is a duplicate only if they match.
    std::string host;
    std::optional<Time> date;
    /// When the file was last written, if that is known. Nothing in it happened later.
    std::optional<Time> modified;
    /// When this copy came into the case.
    Time imported;
    /// In a snapshot: the number of the job that wrote an undated file, as in gpu_test.401.out.
    std::optional<std::int64_t> jobNumber;
    /// In a snapshot: it is not a log, and the case also holds a later copy of its file.
    bool superseded = false;
    Provenance provenance;

    std::string format;
    ReadOptions options;
    SourceStatus status = SourceStatus::ok;
    std::uint64_t bytes = 0;
    std::uint64_t lines = 0;
    std::uint64_t records = 0;
    std::uint64_t skippedLines = 0;
    std::uint64_t blankedSecrets = 0;
    /// What was skipped, assumed or refused. Each starts with the path, and the line where there is one.
    std::vector<std::string> warnings;

    /// Its text is in the case, so it can be shown and read again.
    bool kept = false;
    /// A table that the user has yet to assign the columns of.
    bool needsColumns = false;
    bool simulated = false;

    bool usable() const { return status == SourceStatus::ok || status == SourceStatus::partial; }
    bool unread() const { return status == SourceStatus::skipped || status == SourceStatus::failed; }
    /// Its paths and its identity. Every copy of its file shares at least one of them.
    std::set<std::string> places() const;
    /// When the case first held this line, which may have come with an earlier copy.
    Time importedAt(LineNumber line) const;
    /// When the first copy that held this line was written.
    std::optional<Time> modifiedAt(LineNumber line) const;
    /// Whether the paths are equal. Relative paths may start in different folders, so the files may differ.
    bool hasPathOf(const Source& other) const;
    /// Whether the two were certainly read from the same file.
    bool isSameFile(const Source& other) const;
    bool isLaterCopyOf(const Source& earlier) const;
    /// Whether `part` is its path, an ending of it or a folder on it.
    bool isNamedBy(std::string_view part) const;
    /// The path without its last part.
    std::string_view folder() const { return std::string_view(path).substr(0, path.find_last_of('/') + 1); }
    /// The path's last part.
    std::string_view name() const { return std::string_view(path).substr(path.find_last_of('/') + 1); }
};

} // namespace faultline
