#include "views/plots/rows_drawing.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

constexpr std::size_t shades = 32;

/// The colours by tone and shade. A serious cell has a strong colour however few its lines.
std::array<std::array<QRgb, shades>, 7> heatInks(const Colours& colours) {
    std::array<std::array<QRgb, shades>, 7> inks{};
    for (std::size_t tone = 0; tone < inks.size(); ++tone) {
        const double faintest =
            idAt<Tone>(tone) == Tone::plain ? 0.26 : (idAt<Tone>(tone) == Tone::warning ? 0.45 : 0.8);
        const double strongest = idAt<Tone>(tone) == Tone::plain ? 0.65 : 1;
        for (std::size_t shade = 0; shade < shades; ++shade) {
            inks.at(tone).at(shade) =
                colours
                    .wash(idAt<Tone>(tone),
                          faintest + ((strongest - faintest) * static_cast<double>(shade) / (shades - 1)))
                    .rgb();
        }
    }
    return inks;
}

std::vector<std::size_t> badCellsInEachRow(const HeatMap& map) {
    std::vector<std::size_t> counts(map.rows.size());
    for (auto cell = map.tones.begin();
         (cell = std::find(cell, map.tones.end(), Tone::bad)) != map.tones.end(); ++cell) {
        ++counts[static_cast<std::size_t>(cell - map.tones.begin()) % counts.size()];
    }
    return counts;
}

/// A heat map, drawn straight into the pixels that it has.
class HeatDrawing : public RowsDrawing {
public:
    HeatDrawing(const HeatMap& map, QCPAxis& x)
        : RowsDrawing(map.rows, badCellsInEachRow(map), x), map_(&map) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        drawCells(painter, area, *look.colours);
        drawRows(painter, area, look, look.colours->surface);
        markRareErrors(painter, area, *look.colours);
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const auto area = axis().axisRect()->rect();
        const double share =
            (axis().pixelToCoord(position.x() + 0.5) - map_->x.min) / (map_->x.max - map_->x.min);
        if (!area.contains(position) || share < 0 || share >= 1) {
            return std::nullopt;
        }
        const auto row = rowAt(position.y());
        const auto column = static_cast<std::size_t>(share * static_cast<double>(map_->columns));
        const auto& nodes = map_->rows[row].nodes;
        return Item{nodes.size() == 1 ? Ref(nodes[0]) : Ref(),
                    static_cast<std::uint32_t>((column * map_->rows.size()) + row)};
    }

private:
    double pixelOf(double column) const {
        return axis().coordToPixel(
            std::lerp(map_->x.min, map_->x.max, column / static_cast<double>(map_->columns)));
    }

    /// The worst tone among the cells, and its greatest count.
    std::pair<Tone, std::uint32_t> worstOf(std::pair<std::size_t, std::size_t> columns,
                                           std::pair<std::size_t, std::size_t> rows) const {
        std::pair<Tone, std::uint32_t> worst{};
        for (auto column = columns.first; column < columns.second; ++column) {
            const auto top = column * map_->rows.size();
            for (auto cell = top + rows.first; cell < top + rows.second; ++cell) {
                worst = std::max(worst, {map_->tones[cell], map_->counts[cell]});
            }
        }
        return worst;
    }

    /// Scaling an image down would drop cells, and with them the one that failed. So cells share pixels here.
    void drawCells(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        const auto columnAt = [&](int x) {
            const auto all = static_cast<double>(map_->columns);
            return std::clamp((x - pixelOf(0)) / (pixelOf(all) - pixelOf(0)) * all, 0.0, all);
        };
        const auto first = static_cast<std::size_t>(columnAt(area.left()));
        const auto columns = static_cast<std::size_t>(std::ceil(columnAt(area.right() + 1))) - first;
        if (columns == 0) {
            return;
        }
        // Far beyond the edges, the painter's numbers would overflow.
        const double left = std::max(pixelOf(static_cast<double>(first)), -1e4);
        const double right = std::clamp(pixelOf(static_cast<double>(first + columns)), left + 2, 2e4);
        const auto rows = map_->rows.size();
        const double ratio = painter.device()->devicePixelRatioF();
        const auto width = std::min(columns, static_cast<std::size_t>((right - left) * ratio));
        const auto height = std::min(rows, static_cast<std::size_t>(area.height() * ratio));
        QImage image(static_cast<int>(width), static_cast<int>(height), QImage::Format_ARGB32_Premultiplied);
        const auto inks = heatInks(colours);
        const auto scale = static_cast<float>(shades - 1) /
                           std::log2(static_cast<float>(std::max(std::ranges::max(map_->counts), 8U)));
        for (std::size_t y = 0; y < height; ++y) {
            const std::span pixels(reinterpret_cast<QRgb*>(image.scanLine(static_cast<int>(y))), width);
            for (std::size_t x = 0; x < width; ++x) {
                const auto [tone, count] =
                    worstOf({first + (x * columns / width), first + ((x + 1) * columns / width)},
                            {y * rows / height, (y + 1) * rows / height});
                pixels[x] =
                    count == 0
                        ? colours.surface.rgb()
                        : inks.at(indexOf(tone))
                              .at(static_cast<std::size_t>(std::log2(static_cast<float>(count)) * scale));
            }
        }
        painter.save();
        painter.setClipRect(area);
        painter.drawImage(QRectF(left, area.top(), right - left, area.height()), image);
        painter.restore();
    }

    void markRareErrors(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        // Many errors are visible by their colour, and marks for them would hide everything else.
        constexpr std::ptrdiff_t mostMarks = 200;
        if (std::ranges::count(map_->tones, Tone::bad) > mostMarks) {
            return;
        }
        const auto rows = map_->rows.size();
        for (std::size_t cell = 0; cell < map_->tones.size(); ++cell) {
            const std::size_t column = cell / rows;
            if (const double x =
                    map_->tones[cell] == Tone::bad ? pixelOf(static_cast<double>(column) + 0.5) : -1;
                x >= area.left() && x <= area.right()) {
                drawMark(painter, {x, (topOf(cell % rows) + topOf((cell % rows) + 1)) / 2}, 6, Tone::bad,
                         colours.of(Tone::bad));
            }
        }
    }

    const HeatMap* map_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const HeatMap& map, QCPAxis& x) {
    return std::make_unique<HeatDrawing>(map, x);
}

} // namespace faultline::plots
