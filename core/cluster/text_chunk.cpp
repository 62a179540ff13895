#include "core/cluster/text_chunk.h"

#include <algorithm>

namespace faultline {

TextChunk::TextChunk(Evidence first, std::string text) : first_(first), text_(std::move(text)) {
    while (starts_.back() < text_.size()) {
        starts_.push_back(std::min(text_.find('\n', starts_.back()), text_.size() - 1) + 1);
    }
}

std::string_view TextChunk::rawLine(LineNumber line) const {
    const auto at = line - first_.line;
    return std::string_view(text_).substr(starts_[at], starts_[at + 1] - starts_[at]);
}

} // namespace faultline
