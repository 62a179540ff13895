#pragma once

#include "core/base/string_table.h"
#include "core/logstore/templates/shape.h"

namespace faultline::ingest {

/// A cache in front of templates::Shaper. Most lines differ from an earlier one only in their digits, so it
/// is keyed by the line with its digits masked, which Shaper calls the outline.
class ShapeMemo {
public:
    /// Valid until the next call.
    StringTable::Key shapeOf(std::string_view program, std::string_view message, std::uint8_t tag);

private:
    /// The shape has a digit, so other lines of its outline may have other shapes.
    static constexpr std::uint32_t varies = UINT32_MAX;
    /// Only the outline's hash is kept: comparing its text would take as long as masking, and a 64-bit hash
    /// gives a false match about once in 10^15 lines.
    struct Slot {
        std::uint64_t outline = 0;
        std::uint32_t shape = varies;
    };

    templates::Shaper shaper_;
    StringTable shapes_;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << 14U);
};

} // namespace faultline::ingest
