#pragma once

#include "views/workspace/workspace.h"

#include <QComboBox>

namespace faultline::views {

/// Chooses the SKU baseline, and leads to making a new one.
class BaselineBox : public QComboBox {
    Q_OBJECT

public:
    explicit BaselineBox(Workspace& workspace);

    void showPopup() override;

private:
    void list(bool withUsersOwn);
    void act(int row);

    Workspace* workspace_;
};

/// One undoable step. An empty name means peers only.
void chooseBaseline(Workspace& workspace, const std::string& name);

} // namespace faultline::views
