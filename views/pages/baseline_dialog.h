#pragma once

#include "core/catalog/baselines.h"
#include "views/workspace/workspace.h"

#include <QDialog>
#include <QLineEdit>
#include <QTableWidget>

namespace faultline::views {

/// Adds a baseline to the user's file, and judges the case by it. It deletes itself on closing.
class BaselineDialog : public QDialog {
    Q_OBJECT

public:
    /// With `fromFleet`, the figures start from the medians of the present selection.
    BaselineDialog(Workspace& workspace, bool fromFleet, QWidget* parent);

    void accept() override;

private:
    void addRow(const std::string& test, const std::string& unit, const catalog::Limits& limits);
    catalog::Baseline entered() const;

    Workspace* workspace_;
    QLineEdit* name_;
    QTableWidget* figures_;
};

} // namespace faultline::views
