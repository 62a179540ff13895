#pragma once

#include "core/ingest/bundles/bundle.h"
#include "core/ingest/bytes/walk.h"

namespace faultline::ingest {

/// Passes files on to the next visitor, adding the context that their bundle gives. An archive's members come
/// in any order, so they are held here, compressed, until the files that describe them have been read.
class BundleVisitor : public FileVisitor {
public:
    using Finder = std::optional<FoundBundle> (*)(std::string_view path);

    BundleVisitor(Finder find, FileVisitor& next) : find_(find), next_(&next) {}

    void visit(const Origin& origin, ByteStream& content) override;
    void reject(const Origin& origin, SourceStatus status, std::string_view cause) override;
    /// Call it after the last file.
    void finish();

private:
    struct HeldFile {
        Origin origin;
        std::vector<std::string> pieces;
        std::optional<Damage> damage;
    };

    /// Switches to the file's bundle, and returns the file's path within it. Absent for a file in no bundle.
    std::optional<std::string_view> enter(const Origin& origin);
    static HeldFile hold(const Origin& origin, ByteStream& content);
    static PieceStream replay(const HeldFile& file);
    void pass(Origin origin, ByteStream& content);
    void release();

    Finder find_;
    FileVisitor* next_;
    std::string root_;
    std::unique_ptr<Bundle> bundle_;
    bool isDescribed_ = false;
    bool gaveFiles_ = false;
    std::vector<HeldFile> held_;
};

} // namespace faultline::ingest
