#include "core/ingest/file_text.h"

#include "core/ingest/limits.h"

namespace faultline::ingest {

FileText::FileText(ByteStream& content)
    : raw_(content), decoded_(raw_), blanked_(decoded_), hashed_(blanked_), text_(hashed_) {}

void FileText::skipToEnd() {
    if (const auto& damage = blanked_.damage()) {
        throw Damage(*damage);
    }
    decoded_.skipToEnd();
}

void FileText::BlankingStream::blankNextLines() {
    buffer_.erase(0, blanked_);
    blanked_ = given_ = 0;
    try {
        while (!ended_ && blanked_ == 0) {
            const auto before = buffer_.size();
            ended_ = !source_->appendTo(buffer_);
            if (const auto end = std::string_view(buffer_).substr(before).rfind('\n');
                end != std::string_view::npos) {
                blanked_ = before + end + 1;
            } else if (buffer_.size() > maxLineBytes) {
                blanked_ = buffer_.size();
            }
        }
    } catch (const Damage& damage) {
        damage_ = damage;
        ended_ = true;
    }
    blanked_ = ended_ ? buffer_.size() : blanked_;
    blanker_.blank(std::span(buffer_).first(blanked_));
}

std::size_t FileText::BlankingStream::read(std::span<char> buffer) {
    if (given_ == blanked_) {
        blankNextLines();
    }
    const auto count = buffer_.copy(buffer.data(), std::min(buffer.size(), blanked_ - given_), given_);
    given_ += count;
    if (count == 0 && damage_) {
        throw Damage(*damage_);
    }
    return count;
}

} // namespace faultline::ingest
