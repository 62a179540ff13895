#include "app/window/workbench_view.h"

#include "app/window/page_area.h"
#include "app/window/preferences.h"
#include "views/pages/page.h"
#include "views/pages/registry.h"
#include "views/panels/inspector.h"
#include "views/panels/time_overview.h"
#include "views/panels/topology_panel.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"
#include "views/workspace/note_dialog.h"

#include <QtWidgets>

namespace faultline::window {
namespace {

const views::PageEntry& pageAt(int place) {
    return views::allPages()[static_cast<std::size_t>(place)];
}

} // namespace

WorkbenchView::WorkbenchView(views::Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), bar_(new PageBar(workspace)), banner_(new Banner),
      timeBar_(new views::TimeBar(workspace)), pages_(new QStackedWidget),
      sources_(new views::SourcesPanel(workspace)) {
    for (const auto& entry : views::allPages()) {
        auto* page = entry.make(workspace);
        pages_->addWidget(new PageArea(page));
        for (int place = 0; auto* splitter : page->findChildren<QSplitter*>()) {
            rememberSizes(splitter, QString("%1.%2").arg(qs(entry.name.key)).arg(place++));
        }
    }
    auto* strip = new views::TimeOverview(workspace);
    auto* left = buildLeftPanel();
    auto* inspector = new views::Inspector(workspace);
    auto* middle =
        views::inColumn({banner_, timeBar_, strip, {pages_, 1}}, {.margins = views::noMargins, .spacing = 0});
    middle->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* columns = views::splitAcross({{left, 1}, {middle, 1}, {inspector, 1}});
    columns->setObjectName("columns");
    columns->setHandleWidth(1);
    for (const int side : {0, 2}) {
        columns->setStretchFactor(side, 0);
    }
    columns->setSizes({180, 900, 264});
    rememberSizes(columns, "columns");
    enlarger_ = new plots::Enlarger(columns);
    views::layOutColumn(this, {bar_, {columns, 1}}, {.margins = views::noMargins, .spacing = 0});

    bar_->addButton(buildPinButton());
    addPanel(
        "panel-left", tr("&Topology and sources"), Qt::CTRL | Qt::Key_B,
        [this] { return window()->width() >= 1200; }, [left](bool shown) { left->setVisible(shown); });
    addPanel(
        "panel-top", tr("Time &overview"), Qt::CTRL | Qt::Key_T,
        [this] { return window()->height() >= (pageAt(bar_->current()).isAboutTime ? 620 : 900); },
        [strip](bool shown) { strip->setWanted(shown); });
    addPanel(
        "panel-right", tr("&Inspector"), Qt::CTRL | Qt::Key_J, [this] { return window()->width() >= 1200; },
        [inspector](bool shown) { inspector->setVisible(shown); });
    panels_.back().isNeeded = [this] { return window()->width() >= 900 && workspace_->focus(); };
    connect(&workspace, &views::Workspace::focusChanged, this, &WorkbenchView::fitPanels);
    connect(bar_, &PageBar::currentChanged, this, [this](int page) {
        shrinkCard();
        fitPanels();
        // Qt would hand the focus to any part of the next page, and F11 would enlarge that.
        if (pages_->isAncestorOf(QApplication::focusWidget())) {
            QApplication::focusWidget()->clearFocus();
        }
        pages_->setCurrentIndex(page);
    });
}

QWidget* WorkbenchView::buildLeftPanel() {
    auto* heading = views::plainLabel(tr("Topology"), "heading");
    heading->setContentsMargins(8, 0, 0, 0);
    auto* left = views::named<QFrame>("leftPanel");
    left->setProperty("side", true);
    auto* panes = views::splitDown({{new views::TopologyPanel(*workspace_), 50}, {sources_, 15}});
    panes->setStretchFactor(1, 0);
    rememberSizes(panes, "left");
    views::layOutColumn(left, {heading, {panes, 1}}, {.margins = {2, 7, 0, 0}});
    return left;
}

QWidget* WorkbenchView::buildPinButton() {
    auto* pin = views::quietButton("pinView", tr("Pin…"), this, [this] {
        const auto& state = workspace_->state();
        auto about = state.scope;
        // The pinned plots are to show the time that is on screen.
        if (const auto zoom = workspace_->time().zoom();
            zoom && pageAt(bar_->current()).isAboutTime && !about.since && !about.until) {
            about.since = zoom->start;
            about.until = zoom->end;
        }
        views::editNote(*workspace_,
                        {.made = now(),
                         .about = std::move(about),
                         .page = std::string(pageAt(bar_->current()).name.key),
                         .test = workspace_->choice(views::shownTestChoice),
                         .lines = state.lines},
                        window());
    });
    pin->setToolTip(tr("Put this page's plots of the selection in the report, with a note"));
    connect(bar_, &PageBar::currentChanged, pin,
            [pin](int page) { pin->setEnabled(chapterOfPage(pageAt(page).name.key) != nullptr); });
    return pin;
}

void WorkbenchView::addPanel(const char* name, const QString& label, const QKeySequence& keys,
                             std::function<bool()> hasRoom, std::function<void(bool)> show) {
    auto* action = new QAction(label, this);
    action->setObjectName(name);
    action->setShortcut(keys);
    action->setCheckable(true);
    connect(action, &QAction::triggered, this, [this, place = panels_.size()](bool shown) {
        shrinkCard();
        QSettings().setValue(panels_[place].key(), shown);
        fitPanels();
    });
    panels_.push_back({action, std::move(hasRoom), std::move(show)});
    auto* button = views::iconButton(
        name, QString("%1 (%2)").arg(action->iconText(), keys.toString(QKeySequence::NativeText)), action,
        &QAction::trigger);
    button->setCheckable(true);
    connect(action, &QAction::toggled, button, &QToolButton::setChecked);
    bar_->addButton(button);
}

QString WorkbenchView::Panel::key() const {
    return "layout/" + action->objectName() + (hasRoom() ? "" : ".cramped");
}

void WorkbenchView::fitPanels() {
    const QSettings kept;
    for (const auto& panel : panels_) {
        panel.action->setChecked(
            kept.value(panel.key(), panel.hasRoom() || (panel.isNeeded && panel.isNeeded())).toBool());
        panel.show(panel.action->isChecked());
    }
}

void WorkbenchView::resizeEvent(QResizeEvent* event) {
    fitPanels();
    QWidget::resizeEvent(event);
}

void WorkbenchView::enlargeCard() {
    auto* card = QApplication::focusWidget();
    while (card != nullptr && !card->property("card").toBool()) {
        card = card->parentWidget();
    }
    if (card == nullptr || !pages_->isAncestorOf(card)) {
        card = nullptr;
        for (auto* each : pages_->currentWidget()->findChildren<QFrame*>()) {
            const bool isMain = each->property(views::Page::mainCardProperty).toBool();
            if (each->isVisible() && (isMain || (card == nullptr && each->property("card").toBool()))) {
                card = each;
            }
        }
    }
    enlarger_->toggle(card);
}

bool WorkbenchView::shrinkCard() {
    const bool wasEnlarged = enlarger_->card() != nullptr;
    enlarger_->restore();
    return wasEnlarged;
}

std::string_view WorkbenchView::manualOfPage() const {
    return pageAt(bar_->current()).manual;
}

void WorkbenchView::fillMenus(QMenu& view, QMenu& go) {
    view.addAction(tr("&Fill the window, or go back"), Qt::Key_F11, this, &WorkbenchView::enlargeCard)
        ->setObjectName("fillWindow");
    view.addSeparator();
    for (const auto& panel : panels_) {
        view.addAction(panel.action);
    }
    view.addAction(tr("&Reset the layout"), this,
                   [this] {
                       shrinkCard();
                       forgetLayout(this);
                       fitPanels();
                   })
        ->setObjectName("resetLayout");
    view.addSeparator();
    fillGoMenu(go);
}

void WorkbenchView::fillGoMenu(QMenu& go) {
    const auto count = static_cast<int>(views::allPages().size());
    const auto turnTo = [this](int page) {
        workspace_->choose(views::pageChoice, std::string(pageAt(page).name.key));
    };
    for (int page = 0; page < count; ++page) {
        go.addAction(qs(pageAt(page).name.label),
                     page < 10 ? QKeySequence(QString("Ctrl+%1").arg((page + 1) % 10)) : QKeySequence(), this,
                     [turnTo, page] { turnTo(page); });
    }
    go.addAction(tr("Next page"), Qt::CTRL | Qt::Key_PageDown, this,
                 [this, turnTo, count] { turnTo((bar_->current() + 1) % count); });
    go.addAction(tr("Previous page"), Qt::CTRL | Qt::Key_PageUp, this,
                 [this, turnTo, count] { turnTo((bar_->current() + count - 1) % count); });
    go.addSeparator();
    auto* axis = &workspace_->time();
    go.addAction(tr("Type a range of time"), Qt::CTRL | Qt::Key_G, timeBar_, &views::TimeBar::startTyping);
    go.addAction(tr("Zoom in"), axis, [axis] {
          axis->zoomBy(0.5);
      })->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    go.addAction(tr("Zoom out"), Qt::CTRL | Qt::Key_Minus, axis, [axis] { axis->zoomBy(2); });
    go.addAction(tr("Show all the time"), Qt::ALT | Qt::Key_Home, axis, [axis] { axis->show(std::nullopt); });
    go.addAction(tr("Back to the earlier range"), Qt::ALT | Qt::Key_Left, axis, &plots::TimeAxis::back);
    go.addAction(tr("Forward to the later range"), Qt::ALT | Qt::Key_Right, axis, &plots::TimeAxis::forward);
}

} // namespace faultline::window
