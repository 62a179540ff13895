#pragma once

#include "core/features/topology/pattern_offer.h"
#include "views/workspace/workspace.h"

#include <QWidget>

class QLabel;

namespace faultline::views {

/// Offers to read the racks from the nodes' names. It is hidden while there is no offer.
class PatternBar : public QWidget {
    Q_OBJECT

public:
    explicit PatternBar(Workspace& workspace, QWidget* parent = nullptr);

    /// An offer that was declined in this case is not made again.
    void setOffer(const std::optional<topology::PatternOffer>& offer);

private:
    Workspace* workspace_;
    QLabel* sentence_;
    std::string pattern_;
};

} // namespace faultline::views
