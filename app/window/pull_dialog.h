#pragma once

#include "app/pull/size.h"
#include "app/window/pull_form.h"
#include "views/plots/figure_view.h"
#include "views/workspace/workspace.h"

#include <QDialog>
#include <QLabel>

namespace faultline::window {

/// Asks a server how much it has, lets the user brush a part of that, and hands over what to pull.
class PullDialog : public QDialog {
    Q_OBJECT

public:
    PullDialog(views::Workspace& workspace, QWidget* parent);

signals:
    void chosen(const faultline::pull::Wanted& wanted);

private:
    void forgetSize(const QString& why);
    void askForSize();
    void brush(const Brush& brush);

    views::Workspace* workspace_;
    PullForm* form_;
    plots::FigureView* counts_;
    QLabel* status_;
    QPushButton* count_;
    QPushButton* pull_;
    /// What was counted, with the span that is brushed. Absent until the server has answered.
    std::optional<std::pair<pull::Wanted, pull::Size>> counted_;
    views::Background work_{this};
};

/// Runs the pull as the case's next change, with progress and cancel.
void pullInto(views::OpenCase& file, const pull::Wanted& wanted);

} // namespace faultline::window
