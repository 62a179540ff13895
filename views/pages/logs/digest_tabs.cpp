#include "views/pages/logs/digest_tabs.h"

#include "core/features/logs/present/describe.h"
#include "views/widgets/layout.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr int hideColumn = 0;

/// An action on the current row, in the table's menu and on a key.
void addRowAction(TableView* table, const QString& label, QKeySequence::StandardKey key,
                  std::function<void(std::size_t row)> act) {
    auto* action = table->grid().addAction(label, key, table, [table, act = std::move(act)] {
        if (const auto index = table->grid().currentIndex(); index.isValid()) {
            act(table->model().sourceRow(index.row()));
        }
    });
    action->setShortcutContext(Qt::WidgetShortcut);
}

} // namespace

DigestTabs::DigestTabs(Workspace& workspace, QWidget* parent)
    : QTabWidget(parent), workspace_(&workspace), templates_(named<TableView>("templates")),
      known_(named<TableView>("known")), bookmarks_(named<TableView>("bookmarks")) {
    setObjectName("digests");
    setTabPosition(QTabWidget::South);
    addTab(templates_, tr("Templates"));
    addTab(known_, tr("Known lines"));
    addTab(bookmarks_, tr("Bookmarks"));
    connect(this, &QTabWidget::currentChanged, this, &DigestTabs::refresh);
    connectTemplates();
    connectOthers();
}

void DigestTabs::connectTemplates() {
    connect(templates_, &TableView::clicked, this, [this](std::size_t row, int column) {
        if (column == hideColumn) {
            hideTemplate(row);
            return;
        }
        const bool adds = QApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
        workspace_->filterLines([&](LineFilter& filter) {
            const auto text = templateAt(row);
            const bool wasChosen = std::erase(filter.templates, text) > 0;
            filter.templates.resize(adds ? filter.templates.size() : 0);
            if (!wasChosen) {
                filter.templates.push_back(text);
            }
        });
    });
    connect(templates_, &TableView::opened, this, [this](std::size_t row) {
        workspace_->filterLines([&](LineFilter& filter) { filter.templates = {templateAt(row)}; });
    });
    addRowAction(templates_, tr("Hide this template"), QKeySequence::Delete,
                 [this](std::size_t row) { hideTemplate(row); });
}

void DigestTabs::connectOthers() {
    const auto choose = [this](std::size_t row, bool toggles) {
        const auto& id = knownShown_->all.at(row).signature->id;
        workspace_->filterLines(
            [&](LineFilter& filter) { filter.signature = toggles && filter.signature == id ? "" : id; });
    };
    connect(known_, &TableView::clicked, this, [choose](std::size_t row) { choose(row, true); });
    connect(known_, &TableView::opened, this, [choose](std::size_t row) { choose(row, false); });
    connect(bookmarks_, &TableView::opened, this, [this](std::size_t row) {
        if (const auto place = bookmarksShown_->at(row).place) {
            emit bookmarkOpened(*place);
        }
    });
    addRowAction(bookmarks_, tr("Remove this bookmark"), QKeySequence::Delete, [this](std::size_t row) {
        workspace_->change([bookmark = bookmarksShown_->at(row)](Workbench& workbench, const Settings&) {
            removeBookmark(workbench.documents(), bookmark);
        });
    });
}

std::string DigestTabs::templateAt(std::size_t row) const {
    return selection_->log().templates[faultline::indexOf(selection_->templates.at(row).id)].text();
}

void DigestTabs::hideTemplate(std::size_t row) {
    workspace_->filterLines([&](LineFilter& filter) { filter.hide(templateAt(row)); });
}

void DigestTabs::showTemplates() {
    auto table = selection_ ? logs::templateTable(selection_, false) : Table();
    table.columns.insert(table.columns.begin() + hideColumn,
                         {"hide", "", [](std::size_t) { return "×"; }, 0, Audience::people,
                          "Click × to hide a template's lines."});
    templates_->setTable(std::move(table));
    templates_->selectWhere([this](std::size_t row) {
        return std::ranges::count(selection_->query.filter.templates, templateAt(row)) > 0;
    });
    // Their content changes with every step of a brush, and so cannot size them.
    const auto& columns = templates_->model().shown().columns;
    for (const auto& [key, width] : {std::pair("hide", 22), {"trend", 82}, {"ratio", 54}}) {
        templates_->grid().setColumnWidth(
            static_cast<int>(std::ranges::find(columns, key, &Column::key) - columns.begin()), width);
    }
}

void DigestTabs::refresh() {
    knownShown_ = workspace_->results().of<logs::knownFor>();
    bookmarksShown_ = workspace_->results().of<logs::bookmarksFor>();
    const bool newSelection = std::exchange(selection_, workspace_->lines().selection()) != selection_;
    // A table holds its log, so those that are not on show are emptied and not left behind.
    if (currentWidget() != templates_) {
        templates_->setTable({});
    } else if (newSelection || templates_->model().shown().columns.empty()) {
        showTemplates();
    }
    known_->setTable(currentWidget() == known_ ? logs::knownTable(knownShown_) : Table());
    known_->selectWhere([this](std::size_t row) {
        return knownShown_->all[row].signature->id == workspace_->state().lines.signature;
    });
    bookmarks_->setTable(currentWidget() == bookmarks_ ? bookmarkTable(*bookmarksShown_) : Table());
}

} // namespace faultline::views
