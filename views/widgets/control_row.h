#pragma once

#include <QWidget>

namespace faultline::views {

/// A page's controls side by side, on a second line where the window is narrow. They stay above an enlarged
/// card.
class ControlRow : public QWidget {
public:
    /// `growing`, if it is one of the parts, takes the spare room of its line.
    ControlRow(std::initializer_list<QWidget*> parts, QWidget* growing, QWidget* parent = nullptr);

protected:
    bool event(QEvent* event) override;

private:
    void arrange();

    std::vector<QWidget*> parts_;
    QWidget* growing_;
};

} // namespace faultline::views
