#pragma once

#include <QLabel>

namespace faultline::views {

/// One line of plain text that takes what width it is given, and ends in an ellipsis if that is too little.
/// Its tooltip then has the whole.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(QWidget* parent = nullptr);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace faultline::views
