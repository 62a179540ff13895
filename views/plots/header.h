#pragma once

#include "core/present/figure.h"
#include "views/plots/colours.h"

#include <QFont>
#include <QRect>

#include <span>

namespace faultline::plots {

QFont sized(QFont font, int pixels, QFont::Weight weight = QFont::Normal);

/// A plot's title and legend. The legend stands beside the title where it fits, and otherwise in rows under
/// it.
class Header {
public:
    Header() = default;
    /// `firstRow` is where the title goes. The legend also explains the kinds of `flags`.
    Header(const Figure& figure, std::span<const AxisFlag> flags, const QFont& font, QRect firstRow);

    /// Of all its rows.
    int bottom() const { return bottom_; }
    /// Whether `position` is on a title that had to be shortened.
    bool isOnCutTitle(QPoint position) const { return titleIsCut_ && titleRow_.contains(position); }
    void draw(QPainter& painter, const Colours& colours) const;

private:
    struct Entry {
        QString label;
        Tone tone = Tone::plain;
        std::optional<AxisFlag::Kind> flag = {};
        QRect place = {};
    };

    QFont font_;
    QString title_;
    QRect titleRow_;
    bool titleIsCut_ = false;
    std::vector<Entry> entries_;
    int bottom_ = 0;
};

} // namespace faultline::plots
