#include "app/window/banner.h"

#include "core/present/window_words.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

Banner::Banner(QWidget* parent) : QFrame(parent), message_(views::wrappedLabel()), button_(new QPushButton) {
    setObjectName("banner");
    message_->setMinimumWidth(1);
    auto* dismiss = views::quietButton("", tr("Dismiss"), this, &QWidget::hide);
    views::layOutRow(this, {{message_, 1}, button_, dismiss}, {.margins = {12, 4, 6, 4}});
    connect(button_, &QPushButton::clicked, this, [this] { action_(); });
    hide();
}

void Banner::announce(const QString& message, const QString& buttonText, std::function<void()> action) {
    message_->setText(qs(inWindowWords(message.toStdString())));
    button_->setText(buttonText);
    action_ = std::move(action);
    show();
}

} // namespace faultline::window
