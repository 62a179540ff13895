#pragma once

#include "core/ingest/logs/string_table.h"
#include "core/logstore/templates/shape.h"

namespace faultline::ingest {

/// Gives the shapes that a Shaper would. Most lines differ from an earlier one in their digits alone, so it
/// remembers the shapes of recent outlines.
class ShapeMemo {
public:
    /// Valid until the next call.
    StringTable::Key shapeOf(std::string_view program, std::string_view message, std::uint8_t tag);

private:
    /// The shape has a digit, so other lines of its outline may have other shapes.
    static constexpr std::uint32_t varies = UINT32_MAX;
    /// An outline is known by its hash alone: fetching its text to compare would take as long as masking, and
    /// two of 64 bits agree by chance about once in 10^15 lines.
    struct Slot {
        std::uint64_t outline = 0;
        std::uint32_t shape = varies;
    };

    templates::Shaper shaper_;
    StringTable shapes_;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << 14U);
};

} // namespace faultline::ingest
