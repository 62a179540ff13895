#include "views/plots/tiers_layout.h"

#include "core/base/ranges.h"
#include "views/plots/qt_text.h"

#include <QFontMetrics>

#include <cmath>

namespace faultline::plots {
namespace {

using Labels = TiersLayout::Labels;

/// A block's boxes in rows.
struct BoxGrid {
    std::size_t columns = 1;
    QSizeF cell;
    Labels labels = Labels::none;

    double heightFor(std::size_t count) const {
        return cell.height() * std::ceil(static_cast<double>(count) / static_cast<double>(columns));
    }
};

/// What the boxes of one tier have in common.
struct TierStyle {
    double labelWidth = 0;
    double lineHeight = 0;
    bool isOfHosts = false;
};

BoxGrid gridFor(std::size_t count, QSizeF room, const TierStyle& style) {
    constexpr double largestCell = 18;
    const auto all = static_cast<double>(count);
    const auto columnsOf = [&](double width) {
        return std::clamp<std::size_t>(static_cast<std::size_t>(room.width() / width), 1, count);
    };
    // Lines could not reach the switches of a second row.
    BoxGrid across{columnsOf(style.labelWidth), {}, Labels::across};
    across.cell = {std::min(room.width() / static_cast<double>(across.columns), style.labelWidth + 24),
                   style.lineHeight + 8};
    if (room.width() >= style.labelWidth && across.heightFor(count) <= room.height() &&
        (style.isOfHosts || across.columns == count)) {
        return across;
    }
    if (room.width() / all >= style.lineHeight - 2 && room.height() >= std::min(style.labelWidth, 64.0)) {
        return {
            count,
            {std::min(room.width() / all, style.lineHeight + 12), std::min(room.height(), style.labelWidth)},
            Labels::upright};
    }
    BoxGrid best{count, {room.width() / all, std::min(room.height(), largestCell)}};
    const auto sizeOf = [](const BoxGrid& grid) { return std::min(grid.cell.width(), grid.cell.height()); };
    constexpr double roomyCell = 9;
    for (std::size_t rows = 2; rows <= count && sizeOf(best) < roomyCell &&
                               room.height() / static_cast<double>(rows) > sizeOf(best);
         ++rows) {
        const auto columns = (count + rows - 1) / rows;
        const auto width = std::min(room.width() / static_cast<double>(columns), largestCell);
        const BoxGrid trial{
            columns, {width, std::min({room.height() / static_cast<double>(rows), std::max(width, 4.0)})}};
        best = sizeOf(trial) > sizeOf(best) ? trial : best;
    }
    best.cell.setWidth(std::min(best.cell.width(), largestCell));
    return best;
}

/// By block, its left and right edge.
std::vector<std::pair<double, double>> spansOf(const Tiers& tiers, const QRectF& area) {
    // The last entry stands for the figure, whose children are the blocks without a parent.
    const auto root = tiers.blocks.size();
    std::vector<double> weights(root + 1);
    std::vector<double> ofChildren(root + 1);
    for (std::size_t at = 0; at < root; ++at) {
        const auto& block = tiers.blocks[at];
        const double count = block.count;
        weights[at] = std::max(ofChildren[at], block.tier == 0 ? std::sqrt(count) : count);
        ofChildren[block.parent.value_or(root)] += weights[at];
    }
    std::vector<std::pair<double, double>> spans(root + 1, {area.left(), area.right()});
    std::vector<double> taken(root + 1);
    for (auto at = root; at-- > 0;) {
        const auto parent = tiers.blocks[at].parent.value_or(root);
        const auto [left, right] = spans[parent];
        const auto unit = (right - left) / ofChildren[parent];
        spans[at] = {right - ((taken[parent] + weights[at]) * unit), right - (taken[parent] * unit)};
        taken[parent] += weights[at];
    }
    return spans;
}

std::vector<TierStyle> stylesOf(const Tiers& tiers, const QFontMetrics& metrics) {
    constexpr std::size_t mostMeasured = 400;
    std::vector<TierStyle> styles(tiers.tiers.size(), {0, static_cast<double>(metrics.height())});
    std::vector<std::size_t> measured(styles.size());
    for (const auto& block : tiers.blocks) {
        auto& style = styles[block.tier];
        style.isOfHosts = block.tier == 0;
        for (auto box = block.first; box < block.first + block.count && measured[block.tier]++ < mostMeasured;
             ++box) {
            style.labelWidth = std::max<double>(style.labelWidth,
                                                metrics.horizontalAdvance(qs(tiers.boxes[box].label)) + 14);
        }
    }
    return styles;
}

} // namespace

TiersLayout::TiersLayout(const Tiers& tiers, const QRectF& area, const QFontMetrics& metrics)
    : bands(tiers.tiers.size()), blocks(tiers.blocks.size()), boxes(tiers.boxes.size()) {
    const auto spans = spansOf(tiers, area);
    const auto styles = stylesOf(tiers, metrics);
    const auto tierCount = static_cast<double>(bands.size());
    const auto leastGap = std::clamp(area.height() / tierCount / 4, 8.0, 44.0);
    const auto gridOf = [&](std::size_t at, double height) {
        const auto width = spans[at].second - spans[at].first;
        return gridFor(tiers.blocks[at].count, {width - std::min(width / 8, 10.0), height},
                       styles[tiers.blocks[at].tier]);
    };
    // The tiers that need less than their share of the height leave it to the others.
    std::vector<double> heights(bands.size());
    const auto measure = [&](double offered) {
        std::ranges::fill(heights, 0);
        for (std::size_t at = 0; at < blocks.size(); ++at) {
            auto& height = heights[tiers.blocks[at].tier];
            height = std::max(height, gridOf(at, offered).heightFor(tiers.blocks[at].count));
        }
        return sumOf(heights, std::identity());
    };
    const auto room = std::max(area.height() - (leastGap * (tierCount - 1)), tierCount);
    auto offered = room;
    while (measure(offered) > room && offered > room / tierCount) {
        offered = std::max(offered * 0.92, room / tierCount);
    }
    const auto used = sumOf(heights, std::identity());
    const auto gap = std::min((area.height() - used) / std::max(tierCount - 1, 1.0), 130.0);
    auto bottom = area.center().y() + ((used + (gap * (tierCount - 1))) / 2);
    for (std::size_t tier = 0; tier < bands.size(); ++tier) {
        bands[tier] = {area.left(), bottom - heights[tier], area.width(), heights[tier]};
        bottom -= heights[tier] + gap;
    }

    for (std::size_t at = 0; at < blocks.size(); ++at) {
        const auto& block = tiers.blocks[at];
        const auto grid = gridOf(at, offered);
        // The switches of a row spread out over the blocks below them.
        const auto span = spans[at].second - spans[at].first;
        const auto columns = static_cast<double>(grid.columns);
        const auto pitch = grid.columns == block.count && block.tier > 1
                               ? std::max(span / columns, grid.cell.width())
                               : grid.cell.width();
        const auto width = (pitch * (columns - 1)) + grid.cell.width();
        blocks[at] = {{spans[at].first + ((span - width) / 2), bands[block.tier].top(), width,
                       grid.heightFor(block.count)},
                      grid.labels};
        for (std::size_t box = 0; box < block.count; ++box) {
            const std::size_t row = box / grid.columns;
            boxes[block.first + box] = {blocks[at].place.topLeft() +
                                            QPointF(pitch * static_cast<double>(box % grid.columns),
                                                    grid.cell.height() * static_cast<double>(row)),
                                        grid.cell};
        }
    }
}

} // namespace faultline::plots
