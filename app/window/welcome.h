#pragma once

#include "app/window/commands.h"
#include "views/widgets/empty_state.h"

namespace faultline::window {

/// What the window shows while its case is empty: what can be dropped on it, and the recent cases.
class Welcome : public views::EmptyState {
public:
    Welcome(Commands& commands, views::Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;

private:
    Commands* commands_;
    QWidget* recent_;
};

} // namespace faultline::window
