#include "views/plots/export.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "views/plots/plot.h"
#include "views/plots/qt_text.h"

namespace faultline::plots {

std::string paintPng(const Figure& figure, QSize size) {
    Plot plot;
    plot.setFigure(figure);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const auto image =
        plot.toPixmap(size.width(), size.height(), 2).toImage().convertToFormat(QImage::Format_RGB888);
    // Qt gives an empty image when it has no memory for one.
    if (!image.save(&buffer, "PNG")) {
        fail("there is not enough memory to draw the plot");
    }
    return buffer.data().toStdString();
}

QSize sizeInReport(const Figure& figure, bool inSummary) {
    if (const auto* tree = std::get_if<Tree>(&figure.body)) {
        return {1064, 60 + (58 * static_cast<int>(tree->rows.size()))};
    }
    const auto* map = std::get_if<CellMap>(&figure.body);
    constexpr std::size_t fewRows = 8;
    if (map != nullptr && map->rows.size() <= fewRows &&
        std::ranges::all_of(map->rows, [](const CellMap::Row& row) { return row.cells.size() <= 40; })) {
        return {inSummary ? 1064 : 532, 68 + (25 * static_cast<int>(map->rows.size()))};
    }
    if (inSummary && !std::holds_alternative<Traces>(figure.body) &&
        !std::holds_alternative<Coefficients>(figure.body)) {
        return {1064, std::holds_alternative<Chart>(figure.body) ? 230 : 300};
    }
    return isWide(figure) ? QSize(1064, 400) : QSize(532, 280);
}

std::string paintForReport(const Figure& figure, bool inSummary) {
    return paintPng(figure, sizeInReport(figure, inSummary));
}

void saveFigure(const Figure& figure, QSize size, const std::filesystem::path& path) {
    if (lower(path.extension().string()) != ".pdf") {
        writeFile(path, paintPng(figure, size));
        return;
    }
    replaceFile(path, [&](const std::filesystem::path& draft) {
        Plot plot;
        plot.setFigure(figure);
        if (!plot.savePdf(qs(draft.string()), size.width(), size.height(), QCP::epNoCosmetic, "Faultline",
                          qs(figure.title))) {
            fail("{}: cannot be written", path.string());
        }
    });
}

} // namespace faultline::plots
