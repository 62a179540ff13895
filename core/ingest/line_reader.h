#pragma once

#include "core/cluster/ids.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/bytes/byte_stream.h"
#include "core/ingest/terminal.h"

#include <functional>
#include <optional>

namespace faultline::ingest {

struct Line {
    /// UTF-8, without its line end or colour codes. Valid until the next line is read.
    std::string_view text;
    LineNumber number = 0;
    /// False for a last line with no line end, which may have been cut.
    bool ended = true;
    /// A shell's prompt, with its command, from a pasted terminal. `text` is then empty.
    std::string_view prompt = {};
};

/// Splits text into lines, and passes each block of lines, unchanged, to `keep`.
class LineReader {
public:
    using Keep = std::function<void(LineNumber firstLine, std::string_view lines)>;

    explicit LineReader(ByteStream& text, Keep keep = {}) : text_(&text), keep_(std::move(keep)) {}

    /// From now on, host prefixes are removed from lines, and banners become empty lines.
    void takeOff(Relay relay) { relay_ = RelayReader(relay); }

    std::optional<Line> next();
    /// All the lines that are left, joined by LF.
    std::string rest();
    void skipToEnd();

    LineNumber count() const { return count_; }
    /// Why the text ended early. The line that was cut is not returned, since a number in it may be cut too.
    const std::optional<Damage>& damage() const { return damage_; }

private:
    bool nextBlock();

    ByteStream* text_;
    Keep keep_;
    std::string buffer_;
    std::size_t blockSize_ = 0;
    std::size_t position_ = 0;
    std::string cleaned_;
    RelayReader relay_;
    LineNumber count_ = 0;
    bool ended_ = false;
    std::optional<Damage> damage_;
};

std::size_t countLineEnds(std::string_view text);

/// Removes what srun -l and mpirun --tag-output put before each line: " 12: " and "[1,0]<stdout>:".
std::string_view withoutRankPrefix(std::string_view line);

} // namespace faultline::ingest
