#pragma once

#include "core/base/time.h"
#include "core/ingest/bytes/file_context.h"

#include <memory>

namespace faultline::ingest {

/// A folder that a tool gathered, in which some files say where and when the others were written. All paths
/// are relative to its root.
class Bundle {
public:
    enum class Role : std::uint8_t {
        /// Not read, and not listed among the sources.
        passedOver,
        /// It only describes the other files.
        describes,
        evidence,
        /// It describes all the other files, so none need be held back after it, and it is imported too.
        manifest
    };

    virtual ~Bundle() = default;

    virtual Role roleOf(std::string_view path) const = 0;
    /// Reads a file whose role is `describes` or `manifest`.
    virtual void learn(std::string_view path, std::string_view text) = 0;
    /// Call it after the last learn(). Absent for a file that another one makes redundant.
    virtual std::optional<FileContext> contextOf(std::string_view path) const = 0;
    /// Called for each file to be imported, before any call of contextOf().
    virtual void expect(std::string_view /*path*/) {}
};

struct FoundBundle {
    /// The length of its root's path, with the slash.
    std::size_t rootLength = 0;
    std::unique_ptr<Bundle> bundle;
};

/// Each returns the bundle of its kind that holds a file, if the file's path shows one.
std::optional<FoundBundle> sosReportAround(std::string_view path);
std::optional<FoundBundle> collectionAround(std::string_view path);

/// resources/collect.sh puts a manifest into its bundle, with a row for each command that it ran or file that
/// it copied.
inline constexpr std::string_view manifestHeader = "file\tnode\ttime\tzone\toffset\tstatus\tcommand\tmessage";

struct ManifestRow {
    /// Relative to the bundle's root. A command that printed nothing leaves no file.
    std::string file;
    /// Empty for the machine on which the script ran.
    std::string node;
    std::optional<Time> time;
    /// The time zone of the times in the file.
    std::string zone;
    int status = 0;
    std::string command;
    /// The end of what the command or ssh said when it failed.
    std::string message;
};

std::optional<ManifestRow> manifestRowOn(std::string_view line);

} // namespace faultline::ingest
