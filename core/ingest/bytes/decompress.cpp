#include "core/ingest/bytes/decompress.h"

#include "core/ingest/bytes/archive_stream.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

namespace faultline::ingest {
namespace {

using namespace std::string_view_literals;

/// The loop that both codecs share: feed input, take output, and tell a clean end from a cut one.
/// libarchive is not used for these two, since it accepts a bad gzip checksum and loses the end of a cut
/// file.
class Inflater : public ByteStream {
public:
    Inflater(ByteStream& source, std::string_view codec) : source_(&source), codec_(codec) {}

    std::size_t read(std::span<char> buffer) final {
        for (bool moreInput = true;;) {
            if (const auto produced = inflate(input_, buffer); produced > 0) {
                return produced;
            }
            if (!input_.empty()) {
                continue;
            }
            if (!moreInput) {
                break;
            }
            held_.clear();
            moreInput = source_->appendTo(held_);
            input_ = held_;
        }
        if (!atFrameEnd) {
            throw Damage(Damage::Kind::cut, fmt::format("the {} data is cut short", codec_));
        }
        return 0;
    }

protected:
    /// Removes the bytes that it consumes from `input`, and returns how much of `output` it filled.
    virtual std::size_t inflate(std::span<char>& input, std::span<char> output) = 0;

    [[noreturn]] void corrupt(std::string_view detail) const {
        throw Damage(Damage::Kind::corrupt, fmt::format("the {} data is corrupt ({})", codec_, detail));
    }

    bool atFrameEnd = false;

private:
    ByteStream* source_;
    std::string_view codec_;
    std::string held_;
    std::span<char> input_;
};

class GzipStream : public Inflater {
public:
    explicit GzipStream(ByteStream& source) : Inflater(source, "gzip") {
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP;
    }

private:
    std::size_t inflate(std::span<char>& input, std::span<char> output) override {
        if (atFrameEnd) {
            // Members may follow each other, and tapes pad the last with zeros.
            while (!input.empty() && input[0] == '\0') {
                input = input.subspan(1);
            }
            if (input.empty()) {
                return 0;
            }
            isal_inflate_reset(&state_);
            state_.crc_flag = ISAL_GZIP;
        }
        state_.next_in = reinterpret_cast<std::uint8_t*>(input.data());
        state_.avail_in = static_cast<std::uint32_t>(input.size());
        state_.next_out = reinterpret_cast<std::uint8_t*>(output.data());
        state_.avail_out = static_cast<std::uint32_t>(output.size());
        if (const int code = isal_inflate(&state_); code < 0 || code == ISAL_NEED_DICT) {
            corrupt(code == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "invalid block");
        }
        input = input.last(state_.avail_in);
        atFrameEnd = state_.block_state == ISAL_BLOCK_FINISH;
        return output.size() - state_.avail_out;
    }

    inflate_state state_{};
};

class ZstdStream : public Inflater {
public:
    explicit ZstdStream(ByteStream& source) : Inflater(source, "zstd") {}

private:
    std::size_t inflate(std::span<char>& input, std::span<char> output) override {
        if (atFrameEnd && input.empty()) {
            return 0;
        }
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{output.data(), output.size(), 0};
        const auto code = ZSTD_decompressStream(context_.get(), &out, &in);
        if (ZSTD_isError(code) != 0) {
            corrupt(ZSTD_getErrorName(code));
        }
        input = input.subspan(in.pos);
        atFrameEnd = code == 0;
        return out.pos;
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

} // namespace

std::unique_ptr<ByteStream> decompress(PeekStream& source) {
    const auto head = source.peek(10);
    if (head.starts_with("\x1F\x8B")) {
        return std::make_unique<GzipStream>(source);
    }
    // pzstd starts with a skippable frame.
    if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18")) {
        return std::make_unique<ZstdStream>(source);
    }
    const bool isBzip2 = head.starts_with("BZh") && head.size() >= 10 && head.substr(4, 6) == "1AY&SY";
    if (isBzip2 || head.starts_with("\xFD\x37zXZ\0"sv)) {
        auto stream = std::make_unique<ArchiveStream>(source, ArchiveStream::Kind::compressed);
        stream->nextMember();
        return stream;
    }
    return nullptr;
}

} // namespace faultline::ingest
