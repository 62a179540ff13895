#pragma once

#include "core/features/outliers/grade.h"
#include "views/workspace/workspace.h"

#include <QComboBox>
#include <QLineEdit>
#include <QWidget>

namespace faultline::views {

/// Asks which nodes to bisect, offering the slow racks first, and starts the bisection.
class StartForm : public QWidget {
    Q_OBJECT

public:
    explicit StartForm(Workspace& workspace, QWidget* parent = nullptr);

    /// `mayCancel` when there is a bisection to go back to.
    void offer(const outliers::Result& grades, bool mayCancel);

signals:
    void finished();

private:
    void start();

    Workspace* workspace_;
    QComboBox* racks_;
    QLineEdit* nodes_;
    QLineEdit* good_;
    QComboBox* strategy_;
    QWidget* cancel_ = nullptr;
};

} // namespace faultline::views
