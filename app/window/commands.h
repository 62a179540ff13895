#pragma once

#include "views/workspace/workspace.h"

#include <QMenuBar>

namespace faultline::window {

class WorkbenchView;

/// What the menus do: each asks the user what it must, and then calls the workspace.
class Commands : public QObject {
    Q_OBJECT

public:
    Commands(views::Workspace& workspace, QWidget* window);

    void fillMenus(QMenuBar& bar, WorkbenchView& view);

    /// One case is opened; anything else is imported.
    void take(const views::OpenCase::Paths& paths, const ReadOptions& options = {});
    void importFiles();
    void importFolder();
    void pullFromServer();
    void openCase();
    void openDemo();
    void exportReport();
    /// Asks about an unsaved case. False if the user would rather stay.
    bool mayLeaveCase();

signals:
    void searchWanted();

private:
    /// Asks first, if the case is a simulated one.
    void addToCase(const QString& what, const std::function<void()>& add);
    void listRecentCases();
    void copyHostlist();
    void showHelp(std::string_view topic);
    bool saveCaseAs();
    void loadProfile();
    void saveProfile();
    void about();

    views::Workspace* workspace_;
    QWidget* window_;
    QMenu* recent_ = nullptr;
};

} // namespace faultline::window
