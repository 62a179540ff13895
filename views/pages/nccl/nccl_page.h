#pragma once

#include "core/features/nccl/diagnosis.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"

#include <QComboBox>

class QPushButton;

namespace faultline::views {

/// Who is to blame for slow runs, beside the runs' curves, racks and pairs.
class NcclPage : public Page {
    Q_OBJECT

public:
    explicit NcclPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    QWidget* buildContent();
    void connectParts();
    void refresh() override;
    void openRun(Ref run);

    nccl::DiagnosisPtr diagnosis_;
    const nccl::Family* family_ = nullptr;
    bool byIslands_ = true;

    QComboBox* families_;
    QComboBox* order_;
    SectionView* findings_;
    plots::FigureView* curves_;
    plots::FigureView* racks_;
    plots::FigureView* matrix_;
    TableView* runs_;
    QPushButton* bisect_;
    std::optional<GroupId> rack_;
};

} // namespace faultline::views
