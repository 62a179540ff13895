#include "views/widgets/elided_label.h"

#include "views/plots/qt_text.h"

#include <QtWidgets>

namespace faultline::views {

ElidedLabel::ElidedLabel(QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && sizeHint().width() > width()) {
        QToolTip::showText(QCursor::pos(), plainTooltip(text().toStdString()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).drawText(rect(), Qt::AlignVCenter | Qt::TextSingleLine,
                            fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

} // namespace faultline::views
