#include "views/pages/logs/lines_card.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/logs/feature.h"
#include "views/pages/logs/clock_dialog.h"
#include "views/pages/logs/context_dialog.h"
#include "views/plots/enlarger.h"
#include "views/plots/qt_text.h"
#include "views/widgets/elided_label.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace faultline::views {

LinesCard::LinesCard(Workspace& workspace, QWidget* parent)
    : QFrame(parent), workspace_(&workspace), list_(named<LineList>("lines")), count_(plainLabel({}, "soft")),
      remarks_(new ElidedLabel), detail_(new ElidedLabel) {
    setProperty("card", true);
    setFocusProxy(list_);
    count_->setObjectName("lineCount");
    detail_->setObjectName("lineDetail");
    remarks_->setProperty("role", "soft");
    auto* clocks = quietButton("clocks", tr("Clocks…"), this, &LinesCard::openClocks);
    auto* saveLines = quietButton("saveLines", tr("Save…"), this, &LinesCard::save);
    auto* header = nestedRow({plainLabel(tr("Lines"), "heading"),
                              count_,
                              {remarks_, 1},
                              clocks,
                              saveLines,
                              plots::enlargeButton(this)},
                             {.margins = {6, 0, 0, 0}, .spacing = 8});

    auto* around = quietButton("around", tr("Lines around"), this, &LinesCard::openContext);
    auto* mark = quietButton("bookmark", tr("Bookmark…"), this, &LinesCard::bookmark);
    auto* hideAlike = quietButton("hideTemplate", tr("Hide its template"), this, &LinesCard::hideTemplate);
    lineButtons_ = {around, mark, hideAlike};
    auto* footer = nestedRow({{detail_, 1}, around, mark, hideAlike}, {.margins = {6, 0, 0, 0}});
    list_->addAction(tr("Show only its file"), this, [this] {
        if (const auto row = list_->current()) {
            const auto& log = selection_->log();
            workspace_->filterLines([&](LineFilter& filter) {
                filter.file = log.snapshot->source(log.evidence(*row).source).path;
            });
        }
    });
    list_->addAction(tr("Lines around"), this, &LinesCard::openContext);
    list_->addAction(tr("Bookmark…"), Qt::Key_B, this, &LinesCard::bookmark)
        ->setShortcutContext(Qt::WidgetShortcut);
    list_->addAction(tr("Hide its template"), QKeySequence::Delete, this, &LinesCard::hideTemplate)
        ->setShortcutContext(Qt::WidgetShortcut);

    layOutColumn(this, {header, {list_, 1}, footer}, {.margins = {4, 4, 4, 3}, .spacing = 0});

    connect(list_, &LineList::opened, this, &LinesCard::openContext);
    connect(list_, &LineList::picked, this, [this](LogRow row) {
        showCurrent();
        if (const auto& log = selection_->log();
            log.node(row) != noNode && log.snapshot.get() == &workspace_->snapshot()) {
            workspace_->setFocus(log.node(row));
        }
    });
    // The text of other lines must be unpacked, so they wait until the axis has come to rest.
    scrollDelay_.setSingleShot(true);
    scrollDelay_.setInterval(120);
    connect(&workspace.time(), &plots::TimeAxis::moved, &scrollDelay_, qOverload<>(&QTimer::start));
    connect(&scrollDelay_, &QTimer::timeout, this, [this] {
        if (const auto zoom = workspace_->time().zoom()) {
            list_->scrollInto(*zoom);
        }
    });
    connect(list_, &LineList::pointedAt, &workspace.time(), &plots::TimeAxis::setCrosshair);
    searchTicker_.setInterval(100);
    connect(&searchTicker_, &QTimer::timeout, this, &LinesCard::showCount);
    connect(&workspace, &Workspace::stateChanged, &searchTicker_, qOverload<>(&QTimer::start));
}

void LinesCard::refresh() {
    list_->setBookmarked(mapped(*workspace_->results().of<logs::bookmarksFor>(),
                                [](const Bookmark& each) { return each.place.value_or(Evidence()); }));
    selection_ = workspace_->lines().selection();
    if (!selection_) {
        list_->setRows(nullptr, std::make_shared<logs::Rows>());
        return;
    }
    list_->setRows(selection_->query.log, {selection_, &selection_->rows});
    list_->setQuery(selection_->query.filter.query);
    const auto remarks =
        mapped(selection_->log().remarks, [](const Remark& remark) { return remark.text.text(); });
    remarks_->setText(qs(remarks.empty() ? "" : "·  " + join(remarks, " ")));
    remarks_->setToolTip(plainTooltip(join(remarks, "\n")));
    followOutages();
    showCount();
    showCurrent();
}

void LinesCard::followOutages() {
    const auto& named = workspace_->state().focus.outages;
    const auto outages = workspace_->outages();
    if (!outages || outages->activity->log != selection_->query.log ||
        std::exchange(followed_, named) == named) {
        return;
    }
    if (const auto marked = failures::findNamed(*outages, named); !marked.empty()) {
        const auto& first = outages->all[marked[0]];
        list_->showRow(first.telling.value_or(
            first.pause != nullptr ? first.pause->last
                                   : selection_->log().between(first.start, std::nullopt).first));
    }
}

void LinesCard::showCount() {
    const auto& feed = workspace_->lines();
    if (!feed.isSearching()) {
        searchTicker_.stop();
    }
    const auto number = [](std::size_t count) { return qs(formatNumber(static_cast<double>(count), 0)); };
    const std::size_t all = selection_ ? selection_->log().size() : 0;
    count_->setText(
        (list_->count() == all ? number(all) : tr("%1 of %2").arg(number(list_->count()), number(all))) +
        (feed.isSearching() ? tr(", searching %1%").arg(static_cast<int>(feed.searchedFraction() * 100))
                            : ""));
}

void LinesCard::showCurrent() {
    const auto row = list_->current();
    for (auto* button : lineButtons_) {
        button->setEnabled(row.has_value());
    }
    std::string text = "Click a line to see its source and its meaning.";
    if (row) {
        const auto& log = selection_->log();
        const auto place = log.evidence(*row);
        const auto* known = log.kind(*row).signature;
        text =
            fmt::format("{}:{}{}", log.snapshot->source(place.source).name(), place.line,
                        known != nullptr ? fmt::format("  ·  {}. {}", known->title, known->explanation) : "");
    }
    detail_->setText(qs(text));
    detail_->setEnabled(row.has_value());
    detail_->setToolTip(plainTooltip(row ? text : ""));
}

void LinesCard::showAround(Evidence place) {
    if (const auto row = selection_ ? selection_->log().rowAt(place) : std::nullopt) {
        list_->showRow(*row);
        showCurrent();
        if (!list_->current()) {
            (new ContextDialog(selection_->query.log, *row, this))->show();
        }
    } else {
        workspace_->reveal(place);
    }
}

void LinesCard::openContext() {
    if (const auto row = list_->current()) {
        auto* dialog = new ContextDialog(selection_->query.log, *row, this);
        connect(workspace_, &Workspace::snapshotChanged, dialog, &QDialog::close);
        dialog->show();
    }
}

void LinesCard::openClocks() {
    const auto row = list_->current();
    (new ClockDialog(*workspace_, row ? std::optional(selection_->log().evidence(*row).source) : std::nullopt,
                     this))
        ->open();
}

void LinesCard::bookmark() {
    const auto row = list_->current();
    if (!row) {
        return;
    }
    const auto place = selection_->log().evidence(*row);
    const auto& bookmarks = *workspace_->results().of<logs::bookmarksFor>();
    const auto earlier = std::ranges::find(bookmarks, std::optional(place), &Bookmark::place);
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Bookmark"));
    dialog->setLabelText(tr("A note on this line, for yourself and for the report:"));
    dialog->setTextValue(earlier != bookmarks.end() ? qs(earlier->note) : "");
    guardTypedText(dialog, [dialog, before = dialog->textValue()] { return dialog->textValue() != before; });
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, place, snapshot = selection_->log().snapshot](const QString& note) {
                workspace_->change(
                    [snapshot, place, text = note.toStdString()](Workbench& workbench, const Settings&) {
                        setBookmark(workbench.documents(), *snapshot, place, text);
                    });
            });
    dialog->open();
}

void LinesCard::hideTemplate() {
    if (const auto row = list_->current()) {
        const auto& log = selection_->log();
        workspace_->filterLines(
            [&](LineFilter& filter) { filter.hide(log.templates[indexOf(log.kind(*row).phrase)].text()); });
    }
}

void LinesCard::save() {
    const auto selection = selection_;
    const auto name = askWhereToSave(this, tr("Save these lines"), "lines.csv",
                                     {tr("Table (*.csv)"), tr("The lines as they stood (*.log)")});
    if (!name.isEmpty()) {
        workspace_->file().exportLines(pathOf(name), selection);
    }
}

} // namespace faultline::views
