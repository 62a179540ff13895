#include "tests/driver/clipping.h"

#include "app/window/page_area.h"
#include "views/widgets/elided_label.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace faultline::testing {
namespace {

bool isTooSmall(const QWidget& widget) {
    if (const auto* label = qobject_cast<const QLabel*>(&widget)) {
        // An ElidedLabel says that it is cut, and has the rest as a tooltip.
        return !label->text().isEmpty() && dynamic_cast<const views::ElidedLabel*>(label) == nullptr &&
               (label->wordWrap() ? label->heightForWidth(label->width()) > label->height()
                                  : label->sizeHint().width() > label->width());
    }
    const auto* button = qobject_cast<const QAbstractButton*>(&widget);
    return button != nullptr && !button->text().isEmpty() &&
           button->fontMetrics().horizontalAdvance(button->text()) + 4 > button->width();
}

} // namespace

std::vector<std::string> clippedIn(const QWidget& window, bool mayScrollDown) {
    std::vector<std::string> found;
    for (const auto* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible() || widget->isWindow()) {
            continue;
        }
        const auto name =
            fmt::format("{} {} '{}'", widget->metaObject()->className(), widget->objectName().toStdString(),
                        widget->property("text").toString().left(60).toStdString());
        if (const auto* area = dynamic_cast<const window::PageArea*>(widget)) {
            if (const int wider = area->horizontalScrollBar()->maximum(),
                higher = area->verticalScrollBar()->maximum();
                wider > 0 || (higher > 0 && !mayScrollDown)) {
                found.push_back(fmt::format("the page is {} px too wide and {} px too high", wider, higher));
            }
        } else if (isTooSmall(*widget)) {
            found.push_back(name + " is too small for its text");
        } else if (widget->focusPolicy() != Qt::NoFocus &&
                   !widget->parentWidget()->rect().contains(widget->geometry())) {
            found.push_back(name + " sticks out of its parent");
        }
    }
    return found;
}

} // namespace faultline::testing
