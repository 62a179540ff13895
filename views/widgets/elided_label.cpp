#include "views/widgets/elided_label.h"

#include <QPainter>

namespace faultline::views {

ElidedLabel::ElidedLabel(QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).drawText(rect(), static_cast<int>(alignment() | Qt::AlignVCenter) | Qt::TextSingleLine,
                            fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

} // namespace faultline::views
