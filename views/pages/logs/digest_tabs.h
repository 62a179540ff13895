#pragma once

#include "core/features/logs/feature.h"
#include "core/workbench/inspection.h"
#include "views/widgets/table_view.h"
#include "views/workspace/workspace.h"

#include <QTabWidget>

namespace faultline::views {

/// The selected lines in short: their templates, the known ones among them, and the user's bookmarks.
/// A click on a row narrows the lines to it.
class DigestTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit DigestTabs(Workspace& workspace, QWidget* parent = nullptr);

    void refresh();

signals:
    void bookmarkOpened(faultline::Evidence place);

private:
    void connectTemplates();
    void connectOthers();
    void showTemplates();
    std::string templateAt(std::size_t row) const;
    void hideTemplate(std::size_t row);

    Workspace* workspace_;
    logs::SelectionPtr selection_;
    std::shared_ptr<const logs::Known> knownShown_;
    std::shared_ptr<const std::vector<Bookmark>> bookmarksShown_;
    TableView* templates_;
    TableView* known_;
    TableView* bookmarks_;
};

} // namespace faultline::views
