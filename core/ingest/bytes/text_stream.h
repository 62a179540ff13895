#pragma once

#include "core/base/transcoder.h"
#include "core/ingest/bytes/byte_stream.h"

namespace faultline::ingest {

/// Text as the parsers and the case want it: no byte-order mark, UTF-16 as UTF-8, and LF in a file
/// whose lines end in a bare CR. All other bytes pass unchanged.
class TextStream : public ByteStream {
public:
    explicit TextStream(ByteStream& source);

    bool isBinary() const { return binary_; }
    std::size_t read(std::span<char> buffer) override;

private:
    std::string nextUtf16Piece();

    PeekStream source_;
    /// Null unless the source is UTF-16.
    std::unique_ptr<Transcoder> utf16_;
    PieceStream converted_;
    PeekStream text_;
    bool binary_ = false;
    bool linesEndInCr_ = false;
};

} // namespace faultline::ingest
