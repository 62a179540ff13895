#pragma once

#include <QObject>

namespace faultline::window {

/// Lets the window's shortcuts through the line edit that has the focus, which would swallow some. Undo stays
/// with the line edit only while it holds typing that has not been entered.
class WindowKeys : public QObject {
public:
    explicit WindowKeys(QWidget* window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace faultline::window
