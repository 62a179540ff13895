#pragma once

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

} // namespace faultline::ingest
