#pragma once

#include "views/workspace/workspace.h"

#include <QLineEdit>
#include <QToolButton>

namespace faultline::views {

/// The controls of the one axis of time: its range to read and to type, its history and its zone. It hides
/// while the case has no time.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    explicit TimeBar(Workspace& workspace, QWidget* parent = nullptr);

    void startTyping();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitHint();
    void followAxis();
    void takeRange();
    void fillZoneMenu();

    Workspace* workspace_;
    QLineEdit* range_;
    QToolButton* back_;
    QToolButton* forward_;
    QToolButton* out_;
    QToolButton* whole_;
    QToolButton* select_;
    QToolButton* zone_;
    QWidget* hint_;
};

} // namespace faultline::views
