#include "app/window/banner.h"

#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

Banner::Banner(QWidget* parent) : QFrame(parent), message_(views::plainLabel()), button_(new QPushButton) {
    setObjectName("banner");
    message_->setWordWrap(true);
    message_->setMinimumWidth(1);
    auto* dismiss = new QToolButton;
    dismiss->setProperty("quiet", true);
    dismiss->setText(tr("Dismiss"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 4, 6, 4);
    row->addWidget(message_, 1);
    row->addWidget(button_);
    row->addWidget(dismiss);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(button_, &QPushButton::clicked, this, [this] { action_(); });
    hide();
}

void Banner::announce(const QString& message, const QString& buttonText, std::function<void()> action) {
    message_->setText(message);
    button_->setText(buttonText);
    action_ = std::move(action);
    show();
}

} // namespace faultline::window
