#include "core/ingest/logs/shape_memo.h"

#include "core/base/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace faultline::ingest {

StringTable::Key ShapeMemo::shapeOf(std::string_view program, std::string_view message, std::uint8_t tag) {
    constexpr std::size_t mostBytes = std::size_t{2} << 20U;
    if (shapes_.bytes() > mostBytes) {
        *this = ShapeMemo();
    }
    const auto outline = shaper_.outlineOf(program, message);
    const std::uint64_t hash = XXH3_64bits(outline.data(), outline.size()) + tag;
    auto& slot = slots_[hash & (slots_.size() - 1)];
    if (slot.outline == hash && slot.shape != varies) {
        return shapes_[slot.shape];
    }
    const StringTable::Key shape(shaper_.shapeOf(program, message), tag);
    if (slot.outline != hash) {
        slot = {hash, std::ranges::any_of(shape.text, isDigit) ? varies : shapes_.add(shape)};
    }
    return shape;
}

} // namespace faultline::ingest
