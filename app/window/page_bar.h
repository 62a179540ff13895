#pragma once

#include "views/workspace/workspace.h"

#include <QButtonGroup>
#include <QFrame>

class QHBoxLayout;

namespace faultline::window {

/// A tab for each page, in groups. The tab of a page that has no data is pale.
class PageBar : public QFrame {
    Q_OBJECT

public:
    explicit PageBar(views::Workspace& workspace, QWidget* parent = nullptr);

    /// At the right end.
    void addButton(QWidget* button);
    /// Its place in views::allPages().
    int current() const { return tabs_.checkedId(); }

signals:
    void currentChanged(int page);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void followChoice();
    void markEmptyPages();

    views::Workspace* workspace_;
    QHBoxLayout* row_;
    QButtonGroup tabs_;
    std::vector<QWidget*> headings_;
};

} // namespace faultline::window
