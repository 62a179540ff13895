#pragma once

#include "core/cluster/source.h"
#include "views/workspace/workspace.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>

namespace faultline::views {

/// Where a log stands on the clock, and whose it is: its zone, year, shift, boot time and node.
class ClockDialog : public QDialog {
    Q_OBJECT

public:
    /// It opens on `first`, if that is a log.
    ClockDialog(Workspace& workspace, std::optional<SourceId> first, QWidget* parent);

    void accept() override;

private:
    void showSource();
    /// The logs that the change is for, and the name by which a setting means them all.
    std::pair<std::vector<Source>, std::string> chosen() const;
    void apply();

    Workspace* workspace_;
    std::vector<Source> logs_;
    QComboBox* file_;
    QComboBox* reach_;
    QComboBox* zone_;
    QLineEdit* year_;
    QLineEdit* host_;
    QLineEdit* shift_;
    QLineEdit* boot_;
    QLabel* notes_;
};

} // namespace faultline::views
