#pragma once

#include "core/cluster/source.h"
#include "core/ingest/bytes/byte_stream.h"
#include "core/ingest/bytes/file_context.h"

namespace faultline::ingest {

/// Where a file was found.
struct Origin {
    /// Inside an archive: the archive's path, then the member's.
    std::string path;
    /// The length of the folders in `path` above the user's input. They say nothing about the data.
    std::size_t outerLength = 0;
    /// When it was last written.
    std::optional<Time> modified;
    /// Replaces the node that `path` would suggest. Set for a section of another file, and for stored text
    /// that is parsed again.
    std::optional<std::string> pathHost;
    FileContext context = {};
    /// As `path`, but absolute and without links. Empty for a pipe.
    std::string location = {};
    /// Set for the answer of a server.
    std::optional<Pulled> pulled = {};

    /// The origin of a file inside this one.
    Origin member(const std::string& name, std::optional<Time> written) const {
        return {.path = path + "/" + name,
                .outerLength = outerLength,
                .modified = written,
                .location = location.empty() ? "" : location + "/" + name};
    }

    std::string_view innerPath() const { return std::string_view(path).substr(outerLength); }
};

class FileVisitor {
public:
    virtual ~FileVisitor() = default;
    /// A file that is neither compressed nor an archive.
    virtual void visit(const Origin& origin, ByteStream& content) = 0;
    virtual void reject(const Origin& origin, SourceStatus status, std::string_view cause) = 0;
};

/// Visits every file in the inputs, through folders and nested archives. Nothing is unpacked to disk. Paths
/// are relative to `root`, unless it is empty.
void walk(std::span<const std::filesystem::path> inputs, const std::filesystem::path& root,
          FileVisitor& visitor, Progress& progress);

} // namespace faultline::ingest
