#pragma once

#include "core/present/figure.h"

#include <QRectF>

class QFontMetrics;

namespace faultline::plots {

/// Where the blocks and boxes of a Tiers go. Each block is as wide as those below it need, and its boxes fill
/// it as a row of labelled boxes or, where they are too many, as a grid of cells.
struct TiersLayout {
    enum class Labels : std::uint8_t { none, across, upright };

    struct Block {
        /// Around its boxes.
        QRectF place;
        Labels labels = Labels::none;
    };

    /// By tier, the strip that it has across the figure.
    std::vector<QRectF> bands;
    std::vector<Block> blocks;
    std::vector<QRectF> boxes;

    TiersLayout() = default;
    TiersLayout(const Tiers& tiers, const QRectF& area, const QFontMetrics& metrics);
};

} // namespace faultline::plots
