#include "app/window/page_bar.h"

#include "core/base/ranges.h"
#include "core/features/bisect/feature.h"
#include "core/features/health/feature.h"
#include "views/pages/registry.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

using views::Workspace;

PageBar::PageBar(Workspace& workspace, QWidget* parent)
    : QFrame(parent), workspace_(&workspace), row_(new QHBoxLayout(this)) {
    setObjectName("pages");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row_->setContentsMargins(6, 0, 6, 1);
    row_->setSpacing(2);
    std::string_view group;
    for (const auto& entry : views::allPages()) {
        if (std::exchange(group, entry.group) != entry.group) {
            auto* rule = views::named<QFrame>("groupRule");
            rule->setFixedSize(1, 14);
            row_->addSpacing(3);
            row_->addWidget(rule);
            row_->addSpacing(3);
            if (!group.empty()) {
                row_->addWidget(headings_.emplace_back(views::plainLabel(" " + qs(group).toUpper() + " ")));
            }
        }
        auto* tab = views::makeButton<QToolButton>("", qs(entry.name.label), this, [&workspace, &entry] {
            workspace.choose(views::pageChoice, std::string(entry.name.key));
        });
        tab->setObjectName("tab." + qs(entry.name.key));
        tab->setProperty("tab", true);
        tab->setCheckable(true);
        tabs_.addButton(tab, static_cast<int>(tabs_.buttons().size()));
        row_->addWidget(tab);
    }
    row_->addStretch();
    tabs_.button(0)->setChecked(true);

    connect(&tabs_, &QButtonGroup::idToggled, this, [this](int page, bool checked) {
        if (checked) {
            emit currentChanged(page);
        }
    });
    connect(&workspace, &Workspace::choiceChanged, this, &PageBar::followChoice);
    connect(&workspace, &Workspace::snapshotChanged, this, &PageBar::markEmptyPages);
    connect(&workspace, &Workspace::outagesChanged, this, &PageBar::markEmptyPages);
    connect(&workspace.time(), &plots::TimeAxis::wholeChanged, this, &PageBar::markEmptyPages);
    workspace.results().follow<bisect::bisectionsFor, health::signsFor>(this, [this] { markEmptyPages(); });
}

void PageBar::addButton(QWidget* button) {
    row_->addWidget(button);
}

void PageBar::followChoice() {
    const auto pages = views::allPages();
    const auto chosen = std::ranges::find(pages, workspace_->choice(views::pageChoice),
                                          [](const views::PageEntry& entry) { return entry.name.key; });
    tabs_.button(chosen == pages.end() ? 0 : static_cast<int>(chosen - pages.begin()))->setChecked(true);
}

void PageBar::markEmptyPages() {
    for (int page = 0; const auto& entry : views::allPages()) {
        auto* tab = tabs_.button(page++);
        const bool empty = entry.hasData != nullptr && !entry.hasData(*workspace_);
        if (tab->property("empty").toBool() != empty) {
            // Its two weights differ in width, and the tabs must not move as results arrive.
            tab->setMinimumWidth(std::max(tab->minimumWidth(), tab->sizeHint().width()));
            tab->setProperty("empty", empty);
            tab->setToolTip(empty ? tr("Nothing for this page yet. Open it to see what would fill it.") : "");
            style()->unpolish(tab);
            style()->polish(tab);
        }
    }
}

void PageBar::resizeEvent(QResizeEvent* event) {
    // The groups' headings are the first to go in a narrow window.
    const int hidden = sumOf(headings_, [](const QWidget* heading) {
        return heading->isHidden() ? heading->sizeHint().width() + 2 : 0;
    });
    const bool fit = row_->sizeHint().width() + hidden <= width();
    for (auto* heading : headings_) {
        heading->setVisible(fit);
    }
    QFrame::resizeEvent(event);
}

} // namespace faultline::window
