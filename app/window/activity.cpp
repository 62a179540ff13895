#include "app/window/activity.h"

#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

Activity::Activity(views::Background& work, QWidget* parent) : QWidget(parent) {
    auto* label = views::plainLabel({}, "soft");
    auto* bar = new QProgressBar;
    bar->setTextVisible(false);
    bar->setFixedWidth(140);
    auto* cancel = views::quietButton("cancel", tr("Cancel"), &work, &views::Background::cancel);
    views::layOutRow(this, {label, bar, cancel}, {.margins = views::noMargins});

    auto* ticker = new QTimer(this);
    ticker->setInterval(100);
    const auto follow = [this, &work, label, bar, ticker] {
        const int percent = static_cast<int>(std::min(work.fraction(), 1.0) * 100);
        label->setText(percent > 0 ? tr("%1 %2%").arg(work.label()).arg(percent) : work.label());
        bar->setValue(percent);
        setVisible(!work.label().isEmpty());
        if (work.label().isEmpty()) {
            ticker->stop();
        } else if (!ticker->isActive()) {
            ticker->start();
        }
    };
    connect(ticker, &QTimer::timeout, this, follow);
    connect(&work, &views::Background::activityChanged, this, follow);
    hide();
}

} // namespace faultline::window
