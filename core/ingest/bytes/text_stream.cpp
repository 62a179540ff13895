#include "core/ingest/bytes/text_stream.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace faultline::ingest {
namespace {

constexpr std::size_t sniffedBytes = 4096;

std::unique_ptr<Transcoder> transcoderIfUtf16(PeekStream& source) {
    const auto encoding = detectUtf16(source.peek(sniffedBytes));
    return encoding.empty() ? nullptr : std::make_unique<Transcoder>(encoding.c_str(), "UTF-8");
}

bool isControl(char c) {
    return static_cast<unsigned char>(c) < 0x20 && !isBlank(c) && c != '\x1B';
}

} // namespace

TextStream::TextStream(ByteStream& source)
    : source_(source), utf16_(transcoderIfUtf16(source_)), converted_([this] { return nextUtf16Piece(); }),
      text_(utf16_ ? static_cast<ByteStream&>(converted_) : source_) {
    const auto whole = text_.peek(sniffedBytes);
    const auto head = whole.substr(0, sniffedBytes);
    binary_ = static_cast<std::size_t>(std::ranges::count_if(head, isControl)) * 20 > head.size();
    linesEndInCr_ = !contains(whole, "\n") && std::ranges::count(whole, '\r') > 1;
    if (std::array<char, 3> mark{}; head.starts_with("\xEF\xBB\xBF")) {
        text_.read(mark);
    }
}

std::size_t TextStream::read(std::span<char> buffer) {
    const auto count = text_.read(buffer);
    if (linesEndInCr_) {
        std::ranges::replace(buffer.first(count), '\r', '\n');
    }
    return count;
}

std::string TextStream::nextUtf16Piece() {
    std::string text;
    for (std::string bytes; text.empty() && source_.appendTo(bytes); bytes.clear()) {
        text = utf16_->convert(bytes, Transcoder::Extent::piece);
    }
    return text;
}

} // namespace faultline::ingest
