#include "core/ingest/line_reader.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/limits.h"

#include <algorithm>
#include <utility>

namespace faultline::ingest {
namespace {

constexpr std::size_t blockBytes = std::size_t{256} << 10U;

} // namespace

std::size_t countLineEnds(std::string_view text) {
    // The count for one stride fits a byte, which lets the compiler vectorise the loop.
    constexpr std::size_t stride = 128;
    std::size_t count = 0;
    for (; text.size() >= stride; text.remove_prefix(stride)) {
        unsigned char found = 0;
        for (std::size_t at = 0; at < stride; ++at) {
            found += static_cast<unsigned char>(text[at] == '\n');
        }
        count += found;
    }
    return count + static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

bool LineReader::nextBlock() {
    buffer_.erase(0, blockSize_);
    position_ = 0;
    blockSize_ = 0;
    try {
        while (!ended_ && (blockSize_ == 0 || buffer_.size() < blockBytes)) {
            const auto before = buffer_.size();
            ended_ = !text_->appendTo(buffer_);
            if (const auto end = std::string_view(buffer_).substr(before).rfind('\n');
                end != std::string_view::npos) {
                blockSize_ = before + end + 1;
            }
            if (buffer_.size() - blockSize_ > maxLineBytes) {
                throw Damage(Damage::Kind::cut, "a line is longer than " + formatBytes(maxLineBytes));
            }
        }
    } catch (const Damage& damage) {
        damage_ = damage;
        ended_ = true;
        buffer_.resize(blockSize_);
    }
    if (ended_) {
        blockSize_ = buffer_.size();
    }
    if (blockSize_ > 0 && keep_) {
        keep_(count_ + 1, std::string_view(buffer_).substr(0, blockSize_));
    }
    return blockSize_ > 0;
}

std::optional<Line> LineReader::next() {
    if (position_ >= blockSize_ && !nextBlock()) {
        return std::nullopt;
    }
    const auto left = std::string_view(buffer_).substr(position_, blockSize_ - position_);
    const auto end = left.find('\n');
    Line line{left.substr(0, end), ++count_, end != std::string_view::npos};
    position_ += line.text.size() + 1;
    while (line.text.ends_with('\r')) {
        line.text.remove_suffix(1);
    }
    if (!isAscii(line.text) || contains(line.text, "\x1B")) {
        cleaned_ = cleanedLine(line.text);
        line.text = cleaned_;
    }
    if (isPrompt(line.text)) {
        line.prompt = std::exchange(line.text, "");
    } else if (!relay_.take(line.text)) {
        line.text = "";
    }
    return line;
}

std::string LineReader::rest() {
    std::string text;
    while (const auto line = next()) {
        text.append(line->text).append("\n");
        if (text.size() > maxDocumentBytes) {
            fail("it is larger than {}, the limit for one JSON document", formatBytes(maxDocumentBytes));
        }
    }
    return text;
}

void LineReader::skipToEnd() {
    while (position_ < blockSize_ || nextBlock()) {
        const auto left = std::string_view(buffer_).substr(position_, blockSize_ - position_);
        count_ += countLineEnds(left) + (left.ends_with('\n') ? 0 : 1);
        position_ = blockSize_;
    }
}

std::string_view withoutRankPrefix(std::string_view line) {
    if (line.starts_with('[')) {
        for (const std::string_view tag : {"]<stdout>:", "]<stderr>:"}) {
            if (const auto at = line.substr(0, 80).find(tag); at != std::string_view::npos) {
                return line.substr(at + tag.size());
            }
        }
    }
    const auto start = std::min(line.find_first_not_of(' '), line.size());
    const auto end = std::min(line.find_first_not_of("0123456789", start), line.size());
    const auto after = line.substr(end);
    return end > start && (after == ":" || after.starts_with(": ")) ? after.substr(1) : line;
}

} // namespace faultline::ingest
