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
            idAt<Tone>(tone) == Tone::good ? 0.16 : (idAt<Tone>(tone) == Tone::warning ? 0.45 : 0.8);
        for (std::size_t shade = 0; shade < shades; ++shade) {
            inks.at(tone).at(shade) =
                colours
                    .wash(idAt<Tone>(tone),
                          faintest + ((1 - faintest) * static_cast<double>(shade) / (shades - 1)))
                    .rgb();
        }
    }
    return inks;
}

/// A heat map, drawn straight into the pixels that it has.
class HeatDrawing : public RowsDrawing {
public:
    HeatDrawing(const HeatMap& map, QCPAxis& x) : RowsDrawing(map.rows, x), map_(&map) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        drawCells(painter, area, *look.colours);
        drawRows(painter, area, look, look.colours->surface);
        markRareErrors(painter, area, *look.colours);
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const auto area = axis().axisRect()->rect();
        if (!area.contains(position)) {
            return std::nullopt;
        }
        const auto row = rowAt(position.y());
        const auto column = static_cast<std::size_t>(position.x() - area.left()) * map_->columns /
                            static_cast<std::size_t>(area.width());
        const auto& nodes = map_->rows[row].nodes;
        return Item{nodes.size() == 1 ? Ref(nodes[0]) : Ref(),
                    static_cast<std::uint32_t>((column * map_->rows.size()) + row)};
    }

private:
    void drawCells(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        const auto rows = map_->rows.size();
        // Scaling an image down would drop rows, and with them the one that failed. So rows share pixels
        // here.
        const auto height =
            std::min(rows, static_cast<std::size_t>(area.height() * painter.device()->devicePixelRatioF()));
        QImage image(static_cast<int>(map_->columns), static_cast<int>(height), QImage::Format_RGB32);
        const auto inks = heatInks(colours);
        const auto scale = static_cast<float>(shades - 1) /
                           std::log2(static_cast<float>(std::max(std::ranges::max(map_->counts), 8U)));
        for (std::size_t y = 0; y < height; ++y) {
            const std::span pixels(reinterpret_cast<QRgb*>(image.scanLine(static_cast<int>(y))),
                                   map_->columns);
            for (std::size_t column = 0; column < map_->columns; ++column) {
                std::pair<Tone, std::uint32_t> worst{};
                for (auto cell = (column * rows) + (y * rows / height);
                     cell < (column * rows) + ((y + 1) * rows / height); ++cell) {
                    worst = std::max(worst, {map_->counts[cell] > 0 ? map_->tones[cell] : Tone::plain,
                                             map_->counts[cell]});
                }
                const auto [tone, count] = worst;
                pixels[column] =
                    count == 0
                        ? colours.surface.rgb()
                        : inks.at(indexOf(tone))
                              .at(static_cast<std::size_t>(std::log2(static_cast<float>(count)) * scale));
            }
        }
        painter.drawImage(area, image);
    }

    void markRareErrors(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        // Many errors are visible by their colour, and marks for them would hide everything else.
        constexpr std::ptrdiff_t mostMarks = 200;
        if (std::ranges::count(map_->tones, Tone::bad) > mostMarks) {
            return;
        }
        const auto rows = map_->rows.size();
        for (std::size_t cell = 0; cell < map_->tones.size(); ++cell) {
            if (map_->tones[cell] == Tone::bad) {
                const std::size_t column = cell / rows;
                const double x = area.left() + (area.width() * (static_cast<double>(column) + 0.5) /
                                                static_cast<double>(map_->columns));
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
