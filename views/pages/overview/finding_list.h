#pragma once

#include "core/cluster/snapshot.h"
#include "core/findings/observed.h"

#include <QListWidget>

namespace faultline::views {

/// Findings in whole sentences, each with buttons that copy it and its nodes.
class FindingList : public QListWidget {
    Q_OBJECT

public:
    explicit FindingList(QWidget* parent = nullptr);

    void setFindings(std::vector<findings::Finding> findings, const Snapshot& snapshot);
    /// As if it had been clicked.
    void open(int row);

signals:
    void opened(const faultline::findings::Finding& finding);

private:
    class Painter;
    QWidget* buttonsFor(int row);
    void copyText(int row);
    void copyNodes(int row);

    std::vector<findings::Finding> findings_;
    /// Each finding as it is drawn.
    std::vector<Remark> shown_;
};

} // namespace faultline::views
