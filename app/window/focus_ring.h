#pragma once

#include <QPointer>
#include <QWidget>

namespace faultline::window {

/// Draws one kind of ring on whatever the keyboard has moved the focus to, in any window of the program.
class FocusRing : public QObject {
public:
    explicit FocusRing(QObject* parent);

private:
    void moveTo(QWidget* focused);

    QPointer<QWidget> ring_;
};

} // namespace faultline::window
