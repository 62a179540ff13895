#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include <functional>

namespace faultline::window {

/// A message across the top of the window, with one thing to do about it.
class Banner : public QFrame {
public:
    explicit Banner(QWidget* parent = nullptr);

    void announce(const QString& message, const QString& buttonText, std::function<void()> action);

private:
    QLabel* message_;
    QPushButton* button_;
    std::function<void()> action_;
};

} // namespace faultline::window
