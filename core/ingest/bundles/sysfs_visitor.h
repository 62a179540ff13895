#pragma once

#include "core/ingest/bytes/walk.h"

#include <map>

namespace faultline::ingest {

/// A copy of /sys/class/infiniband is hundreds of files of one value each. This passes them on as one file,
/// with a line for each as `grep -r .` prints it, and any other file as it is.
class SysfsVisitor : public FileVisitor {
public:
    explicit SysfsVisitor(FileVisitor& next) : next_(&next) {}

    void visit(const Origin& origin, ByteStream& content) override;
    void reject(const Origin& origin, SourceStatus status, std::string_view cause) override;
    /// Call it after the last file.
    void finish();

private:
    FileVisitor* next_;
    /// Of the file that is being gathered, and the folder that all its parts are in.
    Origin origin_;
    std::string root_;
    /// By the path from its adapter on.
    std::map<std::string, std::string> values_;
};

} // namespace faultline::ingest
