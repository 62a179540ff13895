#include "core/ingest/bytes/text_stream.h"

#include "core/base/text.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

constexpr std::size_t sniffedBytes = 4096;

/// ASCII in UTF-16 has a zero in every other byte.
bool hasZerosOnlyAt(std::string_view head, std::size_t parity) {
    if (head.find('\0') == std::string_view::npos) {
        return false;
    }
    std::array<std::size_t, 2> zeros{};
    for (std::size_t at = 0; at < head.size(); ++at) {
        zeros.at(at % 2) += head[at] == '\0' ? 1 : 0;
    }
    return head.size() >= 8 && zeros.at(parity) * 5 > head.size() * 2 && zeros.at(1 - parity) == 0;
}

bool isControl(char c) {
    return static_cast<unsigned char>(c) < 0x20 && !isBlank(c) && c != '\x1B';
}

} // namespace

TextStream::TextStream(ByteStream& source)
    : source_(source), converted_([this] { return nextUtf16Piece(); }) {
    const auto whole = source_.peek(sniffedBytes);
    const auto head = whole.substr(0, sniffedBytes);
    std::size_t markSize = head.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
        markSize = 2;
        encoding_ = head[0] == '\xFF' ? Encoding::utf16Little : Encoding::utf16Big;
    } else if (hasZerosOnlyAt(head, 1)) {
        encoding_ = Encoding::utf16Little;
    } else if (hasZerosOnlyAt(head, 0)) {
        encoding_ = Encoding::utf16Big;
    } else {
        binary_ = static_cast<std::size_t>(std::ranges::count_if(head, isControl)) * 20 > head.size();
    }
    linesEndInCr_ = !contains(whole, "\n") && std::ranges::count(whole, '\r') > 1;
    if (std::array<char, 3> mark{}; markSize > 0) {
        source_.read(std::span(mark).first(markSize));
    }
}

std::size_t TextStream::read(std::span<char> buffer) {
    const auto count = encoding_ == Encoding::bytes ? source_.read(buffer) : converted_.read(buffer);
    if (linesEndInCr_) {
        std::ranges::replace(buffer.first(count), '\r', '\n');
    }
    return count;
}

std::string TextStream::nextUtf16Piece() {
    const auto unitAt = [&](std::size_t at) {
        const char32_t first = static_cast<unsigned char>(undecoded_[at]);
        const char32_t second = static_cast<unsigned char>(undecoded_[at + 1]);
        return static_cast<char32_t>(encoding_ == Encoding::utf16Little ? first | (second << 8U)
                                                                        : second | (first << 8U));
    };
    const auto isHigh = [](char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; };
    const auto isLow = [](char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; };

    std::string text;
    while (text.empty() && source_.appendTo(undecoded_)) {
        std::size_t at = 0;
        for (; at + 2 <= undecoded_.size(); at += 2) {
            char32_t character = unitAt(at);
            if (isHigh(character) && at + 4 > undecoded_.size()) {
                break;
            }
            if (isHigh(character) && isLow(unitAt(at + 2))) {
                at += 2;
                character = 0x10000 + ((character - 0xD800) << 10U) + (unitAt(at) - 0xDC00);
            }
            appendUtf8(text, isHigh(character) || isLow(character) ? U'\uFFFD' : character);
        }
        undecoded_.erase(0, at);
    }
    return text;
}

} // namespace faultline::ingest
