#pragma once

#include "core/base/string_table.h"
#include "core/ingest/logs/log_line.h"
#include "core/ingest/terminal.h"

#include <mutex>

// Reading one block of a log's lines, on any thread.
namespace faultline::ingest {

/// The hosts and the shapes of one file, which the threads that read its blocks share.
class Vocabulary {
public:
    Vocabulary();

    /// Adds a block's hosts and shapes, and renumbers `columns` from the block's numbers to the file's.
    void adopt(const StringTable& hosts, const StringTable& shapes, LogColumns& columns);

    /// The first is empty, and stands for a line that names no host.
    std::vector<std::string> hosts() const;
    std::vector<LogShape> shapes() const;
    std::size_t shapeCount() const { return shapes_.size(); }
    /// Some shapes or hosts were dropped at maxShapeBytes or maxHosts.
    bool overflowed() const { return overflowed_; }

private:
    std::uint32_t addShape(const StringTable::Key& shape);

    std::mutex mutex_;
    StringTable hosts_;
    StringTable shapes_;
    bool overflowed_ = false;
};

/// How many lines have one kind of problem, and the first of them.
struct PeerOutlier {
    std::uint64_t count = 0;
    LineNumber first = 0;

    void add(LineNumber line, std::uint64_t more = 1) {
        first = count == 0 ? line : first;
        count += more;
    }
};

struct PeerOutliers {
    /// Lines without a time that are neither blank nor indented.
    PeerOutlier timeless;
    /// Lines with binary junk and no readable message.
    PeerOutlier junk;
    /// Lines with binary junk beside a readable message.
    PeerOutlier salvaged;
    /// Lines that several nodes printed, and that clush -b or dshbak -c wrote only once.
    PeerOutlier folded;
};

struct Block {
    LogColumns columns;
    /// For each line, how much of it comes before its program or message: its time and its host.
    std::vector<std::uint32_t> heads;
    PeerOutliers peerOutliers;
};

/// What a block must know of the lines before it.
struct BlockStart {
    LineNumber line = 1;
    RelayReader relay;
    /// False for a log of a whole cluster, which is not about the node that it was fetched from.
    bool relayNamesNode = true;
};

Block readBlock(std::string_view text, const BlockStart& start, const LineParser& parser,
                Vocabulary& vocabulary);

} // namespace faultline::ingest
