#pragma once

#include "core/present/table.h"
#include "views/plots/easel.h"

#include <QColor>
#include <QFont>

namespace faultline::views {

/// Lays out content from top to bottom on pages, in pixels of 1/96 inch.
class Flow {
public:
    static constexpr QSizeF pageSize{794, 1123};
    static constexpr double left = 50;
    static constexpr double width = pageSize.width() - (2 * left);
    static constexpr double top = 52;
    static constexpr double bottom = pageSize.height() - 62;

    using Drawing = std::function<void(plots::Easel&)>;
    struct Type {
        Type(int pixels, QColor ink, QFont::Weight weight = QFont::Normal, bool fixedWidth = false);
        QFont font;
        QColor colour;
        double lineHeight;
        QStringList wrap(const QString& text, double room) const;
    };

    int pageCount() const { return static_cast<int>(pages_.size()); }
    const std::vector<Drawing>& page(int number) const { return pages_.at(static_cast<std::size_t>(number)); }

    /// How far down the last page the next content goes.
    double y() const { return y_; }
    /// Does nothing at the top of a page.
    void startPage() { need(bottom); }
    /// Starts a new page unless there is this much room on the present one, and says whether it did.
    bool need(double height);
    /// Reserves the next `height` of the page, starting a new page if need be.
    QRectF take(double height);
    void skip(double height) { y_ += y_ > top ? height : 0; }
    void put(Drawing drawing) { pages_.back().push_back(std::move(drawing)); }
    void fill(const QRectF& place, const QColor& colour);
    void card(const QRectF& place, const QColor& colour);
    void mark(QPointF centre, double size, Tone tone);
    void write(const QRectF& place, const QStringList& lines, const Type& type,
               Qt::Alignment side = Qt::AlignLeft);
    /// Writes wrapped text, which may run over several pages.
    void paragraph(const QString& text, const Type& type, double indent = 0, const QColor& ground = {});

private:
    std::vector<std::vector<Drawing>> pages_{1};
    double y_ = top;
};

/// Columns are as wide as their cells where there is room, and the heading is repeated on each page.
/// A `roomy` table has larger type, and its nodes in bold.
void layOutTable(Flow& flow, const Table& table, bool roomy);

} // namespace faultline::views
