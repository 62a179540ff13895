#include "core/ingest/file_text.h"

#include "core/ingest/limits.h"

#include <utility>

namespace faultline::ingest {

FileText::FileText(ByteStream& content)
    : raw_(content), decoded_(raw_), blanked_(decoded_), hashed_(blanked_), text_(hashed_) {}

void FileText::skipToEnd() {
    if (const auto& damage = blanked_.damage()) {
        throw Damage(*damage);
    }
    decoded_.skipToEnd();
}

std::size_t FileText::BlankingStream::blankInPlace(std::span<char> buffer) {
    if (ended_ || buffer_.size() >= buffer.size()) {
        return 0;
    }
    const auto held = buffer_.copy(buffer.data(), buffer_.size());
    const std::string_view text(buffer.data(), held + source_->read(buffer.subspan(held)));
    ended_ = text.size() == held;
    const auto whole = text.rfind('\n') + 1;
    buffer_ = text.substr(whole);
    blanker_.blank(buffer.first(whole));
    return whole;
}

void FileText::BlankingStream::readToLineEnd() {
    while (!ended_ && blanked_ == 0) {
        const auto before = buffer_.size();
        ended_ = !source_->appendTo(buffer_);
        const auto end = std::string_view(buffer_).substr(before).rfind('\n');
        blanked_ = end != std::string_view::npos ? before + end + 1
                                                 : (buffer_.size() > maxLineBytes ? buffer_.size() : 0);
    }
}

std::size_t FileText::BlankingStream::read(std::span<char> buffer) {
    if (given_ == blanked_) {
        buffer_.erase(0, std::exchange(blanked_, 0));
        given_ = 0;
        try {
            if (const auto count = blankInPlace(buffer); count > 0) {
                return count;
            }
            readToLineEnd();
        } catch (const Damage& damage) {
            damage_ = damage;
            ended_ = true;
        }
        blanked_ = ended_ ? buffer_.size() : blanked_;
        blanker_.blank(std::span(buffer_).first(blanked_));
    }
    const auto count = buffer_.copy(buffer.data(), std::min(buffer.size(), blanked_ - given_), given_);
    given_ += count;
    if (count == 0 && damage_) {
        throw Damage(*damage_);
    }
    return count;
}

} // namespace faultline::ingest
