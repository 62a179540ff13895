#pragma once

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
    enum class Encoding : std::uint8_t { bytes, utf16Little, utf16Big };

    std::string nextUtf16Piece();

    PeekStream source_;
    PieceStream converted_;
    Encoding encoding_ = Encoding::bytes;
    std::string undecoded_;
    bool binary_ = false;
    bool linesEndInCr_ = false;
};

} // namespace faultline::ingest
