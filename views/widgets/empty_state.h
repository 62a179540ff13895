#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace faultline::views {

/// What a page shows while it has no data: which files would fill it, and the commands that make them.
class EmptyState : public QWidget {
public:
    EmptyState(const QString& title, const QString& explanation, const QString& commands,
               QWidget* parent = nullptr);

    /// Adds a form above the buttons.
    void addForm(QLayout* form);
    void addButton(QWidget* button);
    /// Adds text under the buttons.
    void addFooter(QWidget* footer) { inside_->addWidget(footer); }

private:
    QHBoxLayout* buttons_;
    QVBoxLayout* inside_;
};

} // namespace faultline::views
