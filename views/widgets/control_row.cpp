#include "views/widgets/control_row.h"

#include "core/base/ranges.h"
#include "views/plots/enlarger.h"

#include <QEvent>

namespace faultline::views {

ControlRow::ControlRow(std::initializer_list<QWidget*> parts, QWidget* growing, QWidget* parent)
    : QWidget(parent), parts_(parts), growing_(growing) {
    setProperty(plots::Enlarger::staysProperty, true);
    for (auto* part : parts_) {
        part->setParent(this);
    }
}

bool ControlRow::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest ||
        event->type() == QEvent::Show) {
        arrange();
    }
    return QWidget::event(event);
}

// By hand, since a layout whose height depends on its width makes the page ask for every plot's full height.
void ControlRow::arrange() {
    static constexpr int gap = 12;
    constexpr int gapBetweenLines = 4;
    const auto shown = filtered(parts_, [](const QWidget* part) { return !part->isHidden(); });
    const auto widthOf = [](const QWidget* part) {
        return part->sizeHint().expandedTo(part->minimumSize()).width();
    };
    const int height = maxOf(shown, [](const QWidget* part) { return part->sizeHint().height(); });
    int y = 0;
    for (auto first = shown.begin(); first != shown.end(); y += height + gapBetweenLines) {
        int used = widthOf(*first);
        auto end = first + 1;
        for (; end != shown.end() && used + gap + widthOf(*end) <= width(); ++end) {
            used += gap + widthOf(*end);
        }
        for (int x = 0; first != end; ++first) {
            (*first)->setGeometry(x, y, widthOf(*first) + (*first == growing_ ? width() - used : 0), height);
            x += (*first)->width() + gap;
        }
    }
    setFixedHeight(std::max(y - gapBetweenLines, 0));
}

} // namespace faultline::views
