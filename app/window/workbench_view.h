#pragma once

#include "app/window/banner.h"
#include "app/window/page_bar.h"
#include "views/panels/sources_panel.h"
#include "views/panels/time_bar.h"
#include "views/plots/enlarger.h"

#include <QMenu>
#include <QStackedWidget>

namespace faultline::window {

/// An open case on screen: the tabs, the axis of time, the pages, and the panels at their sides. The user's
/// layout is remembered between runs.
class WorkbenchView : public QWidget {
    Q_OBJECT

public:
    explicit WorkbenchView(views::Workspace& workspace, QWidget* parent = nullptr);

    /// Adds the commands that change what is on show.
    void fillMenus(QMenu& view, QMenu& go);
    Banner& banner() { return *banner_; }
    void showSourceDetails() { sources_->showDetails(); }
    /// False if no card was enlarged.
    bool shrinkCard();
    /// The file in docs/ that describes the page on show.
    std::string_view manualOfPage() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Panel {
        QAction* action;
        /// Without room it is hidden at first. The user's choice for that case is remembered apart.
        std::function<bool()> hasRoom;
        std::function<void(bool)> show;
        /// If set, it shows the panel for a while in spite of the lack of room.
        std::function<bool()> isNeeded;

        QString key() const;
    };

    QWidget* buildLeftPanel();
    QWidget* buildPinButton();
    void addPanel(const char* name, const QString& label, const QKeySequence& keys,
                  std::function<bool()> hasRoom, std::function<void(bool)> show);
    void fitPanels();
    void enlargeCard();
    void fillGoMenu(QMenu& go);

    views::Workspace* workspace_;
    PageBar* bar_;
    Banner* banner_;
    views::TimeBar* timeBar_;
    QStackedWidget* pages_;
    views::SourcesPanel* sources_;
    plots::Enlarger* enlarger_ = nullptr;
    std::vector<Panel> panels_;
};

} // namespace faultline::window
