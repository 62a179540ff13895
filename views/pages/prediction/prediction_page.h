#pragma once

#include "core/features/prediction/forecast.h"
#include "views/pages/page.h"
#include "views/pages/prediction/prediction_lists.h"
#include "views/plots/figure_view.h"
#include "views/widgets/control_panel.h"
#include "views/widgets/tally_bar.h"
#include "views/workspace/background.h"

#include <QLabel>
#include <QProgressBar>
#include <QTimer>

#include <filesystem>

namespace faultline::views {

/// Could the failures have been seen coming? It trains only while on show, and the sliders only score again.
class PredictionPage : public Page {
    Q_OBJECT

public:
    explicit PredictionPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    QWidget* buildResults();
    QWidget* buildWaiting();
    QWidget* buildSaveButton();

    void refresh() override;
    void hideEvent(QHideEvent* event) override;
    void present(prediction::ForecastPtr forecast, const prediction::Curves& curves);
    void drawTimeline();
    /// To a file or, with an empty path, in the case.
    void save(const std::filesystem::path& path);

    prediction::ForecastPtr forecast_;
    TallyBar* tally_;
    plots::FigureView* timeline_;
    plots::FigureView* tradeoffs_;
    ControlPanel* controls_;
    PredictionLists* lists_;
    QLabel* absence_;
    QProgressBar* progress_;
    QTimer ticker_;
    /// What the job at work is training on, so that a job for something else can stop it.
    std::pair<std::shared_ptr<const Log>, Settings> subject_;
    Background work_{this};
};

} // namespace faultline::views
