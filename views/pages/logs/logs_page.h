#pragma once

#include "core/features/logs/selection.h"
#include "views/pages/logs/digest_tabs.h"
#include "views/pages/logs/lines_card.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"

namespace faultline::views {

/// Every line of every log, under a heat map of them and a list of their templates.
class LogsPage : public Page {
    Q_OBJECT

public:
    explicit LogsPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;

    logs::SelectionPtr drawn_;
    plots::FigureView* heat_;
    DigestTabs* digests_;
    LinesCard* lines_;
};

} // namespace faultline::views
