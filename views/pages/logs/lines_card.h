#pragma once

#include "core/features/logs/selection.h"
#include "views/pages/logs/line_list.h"
#include "views/workspace/workspace.h"

#include <QFrame>
#include <QLabel>
#include <QTimer>
#include <QToolButton>

namespace faultline::views {

/// The selected lines, with their count above them, and under them what the current one is and can be done
/// with.
class LinesCard : public QFrame {
    Q_OBJECT

public:
    explicit LinesCard(Workspace& workspace, QWidget* parent = nullptr);

    void refresh();
    void showAround(Evidence place);

private:
    /// Scrolls, once, to the line that tells of the first outage in focus.
    void followOutages();
    void showCount();
    void showCurrent();
    void openContext();
    void openClocks();
    void bookmark();
    void hideTemplate();
    void save();

    Workspace* workspace_;
    logs::SelectionPtr selection_;
    std::vector<std::pair<std::string, Time>> followed_;
    LineList* list_;
    QLabel* count_;
    QLabel* remarks_;
    QLabel* detail_;
    std::vector<QToolButton*> lineButtons_;
    QTimer searchTicker_;
    QTimer scrollDelay_;
};

} // namespace faultline::views
