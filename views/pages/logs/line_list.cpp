// What LineList holds and how it is worked. line_list_painting.cpp draws it.
#include "views/pages/logs/line_list.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/logs/present/describe.h"
#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace faultline::views {

LineList::LineList(QWidget* parent) : QAbstractScrollArea(parent) {
    setFrameShape(QFrame::NoFrame);
    setFont(monospaceFont());
    setAccessibleName(tr("Lines"));
    viewport()->setMouseTracking(true);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    horizontalScrollBar()->setSingleStep(24);
    addAction(tr("Copy"), QKeySequence::Copy, this, &LineList::copy)->setShortcutContext(Qt::WidgetShortcut);
    addAction(tr("Show whole lines"), this, [this](bool whole) {
        wholeLines_ = whole;
        viewport()->update();
    })->setCheckable(true);
}

void LineList::setRows(std::shared_ptr<const Log> log, std::shared_ptr<const logs::Rows> rows) {
    const auto kept = current() && rows_->placeOf(*current_) - top() < rowsOnScreen()
                          ? *current_
                          : (top() > 0 && top() < count() ? (*rows_)[top()] : 0);
    const auto offset = rows_->placeOf(kept) - top();
    const bool sameLog = log == log_;
    log_ = std::move(log);
    rows_ = std::move(rows);
    if (!sameLog) {
        texts_.clear();
        current_.reset();
        widestLine_ = 0;
        const auto lengthOf = [this](NodeId node) { return log_->snapshot->name(node).size(); };
        const auto letters = std::clamp<std::size_t>(log_ ? maxOf(log_->nodesInOrder, lengthOf) : 0, 5, 40);
        nodeWidth_ = fontMetrics().horizontalAdvance(QString(static_cast<qsizetype>(letters) + 1, '0'));
    }
    fitScrollBars();
    const auto place = sameLog ? rows_->placeOf(kept) : count();
    verticalScrollBar()->setValue(place < count() ? static_cast<int>(place - std::min(place, offset)) : 0);
    viewport()->update();
}

void LineList::setQuery(const TextQuery& query) {
    if (std::exchange(query_, query) != query) {
        matcher_ = query.text.empty() ? nullptr : std::make_unique<logs::Matcher>(query);
        viewport()->update();
    }
}

void LineList::setBookmarked(std::vector<Evidence> places) {
    bookmarked_ = std::move(places);
    viewport()->update();
}

std::optional<LogRow> LineList::current() const {
    const auto place = current_ ? rows_->placeOf(*current_) : count();
    return place < count() && (*rows_)[place] == current_ ? current_ : std::nullopt;
}

void LineList::showRow(LogRow row) {
    current_ = anchor_ = row;
    const auto place = rows_->placeOf(row);
    verticalScrollBar()->setValue(static_cast<int>(place - std::min(place, rowsOnScreen() / 2)));
    viewport()->update();
}

void LineList::scrollInto(const Period& period) {
    if (log_) {
        const auto within = log_->between(period.start, period.end);
        const auto first = rows_->placeOf(within.first);
        if (first >= top() + rowsOnScreen() || rows_->placeOf(within.last) <= top()) {
            verticalScrollBar()->setValue(static_cast<int>(first));
        }
    }
}

std::size_t LineList::top() const {
    return static_cast<std::size_t>(verticalScrollBar()->value());
}

void LineList::fitScrollBars() {
    verticalScrollBar()->setRange(
        0, static_cast<int>(std::min<std::size_t>(count() - std::min(count(), rowsOnScreen()), INT_MAX)));
    verticalScrollBar()->setPageStep(static_cast<int>(rowsOnScreen()));
    horizontalScrollBar()->setRange(0, std::max(widestLine_ - viewport()->width(), 0));
    horizontalScrollBar()->setPageStep(viewport()->width());
}

void LineList::resizeEvent(QResizeEvent* /*event*/) {
    fitScrollBars();
}

std::vector<LogRow> LineList::fetch() {
    constexpr std::size_t mostKept = 2000;
    constexpr std::size_t longestShown = 2000;
    auto rows = rows_->slice(top(), rowsOnScreen() + 1);
    if (texts_.size() > mostKept) {
        texts_.clear();
    }
    const auto missing = filtered(rows, [&](LogRow row) { return !texts_.contains(row); });
    std::vector<std::string> lines;
    try {
        lines = missing.empty() ? lines : log_->rawLines(missing);
    } catch (const std::exception& error) {
        // Nothing can be thrown through Qt's painting.
        lines.assign(missing.size(), error.what());
    }
    for (std::size_t at = 0; at < missing.size(); ++at) {
        auto& text = texts_[missing[at]] = shortened(
            toUtf8(withoutLineEnd(std::string_view(lines[at]).substr(0, 2 * longestShown))), longestShown);
        std::ranges::replace_if(text, [](char c) { return static_cast<unsigned char>(c) < 0x20; }, ' ');
    }
    return rows;
}

std::string_view LineList::shownText(LogRow row) const {
    const auto& text = texts_.at(row);
    return wholeLines_ ? text : logs::withoutHeader(*log_, row, text);
}

std::vector<std::string> LineList::visibleLines() {
    return mapped<std::string>(fetch(), [this](LogRow row) { return shownText(row); });
}

void LineList::moveTo(std::ptrdiff_t place, bool extend) {
    if (count() == 0) {
        return;
    }
    const auto at = std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(place, 0)), count() - 1);
    const bool extends = extend && current();
    current_ = (*rows_)[at];
    anchor_ = extends ? anchor_ : *current_;
    verticalScrollBar()->setValue(
        static_cast<int>(std::clamp(top(), at - std::min(at, rowsOnScreen() - 1), at)));
    viewport()->update();
    emit picked(*current_);
}

void LineList::mousePressEvent(QMouseEvent* event) {
    const auto place = placeAt(event->pos().y());
    // A right click inside the selection is for copying it.
    if (place < count() && (event->button() == Qt::LeftButton || !current() || anchor_ == current_)) {
        moveTo(static_cast<std::ptrdiff_t>(place), event->modifiers().testFlag(Qt::ShiftModifier));
    }
}

void LineList::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        moveTo(static_cast<std::ptrdiff_t>(placeAt(event->pos().y())), true);
    }
    const auto place = placeAt(event->pos().y());
    emit pointedAt(place < count() ? log_->time((*rows_)[place]) : std::nullopt);
}

void LineList::leaveEvent(QEvent* /*event*/) {
    emit pointedAt(std::nullopt);
}

void LineList::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (const auto row = current()) {
        emit opened(*row);
    }
}

void LineList::keyPressEvent(QKeyEvent* event) {
    const auto here = current() ? static_cast<std::ptrdiff_t>(rows_->placeOf(*current_))
                                : static_cast<std::ptrdiff_t>(top()) - 1;
    const auto page = static_cast<std::ptrdiff_t>(rowsOnScreen());
    const bool extend = event->modifiers().testFlag(Qt::ShiftModifier);
    switch (event->key()) {
    case Qt::Key_Up: moveTo(here - 1, extend); break;
    case Qt::Key_Down: moveTo(here + 1, extend); break;
    case Qt::Key_PageUp: moveTo(here - page, extend); break;
    case Qt::Key_PageDown: moveTo(here + page, extend); break;
    case Qt::Key_Home: moveTo(0, extend); break;
    case Qt::Key_End: moveTo(PTRDIFF_MAX, extend); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: mouseDoubleClickEvent(nullptr); break;
    default: QAbstractScrollArea::keyPressEvent(event);
    }
}

void LineList::copy() const {
    constexpr std::size_t mostCopied = 100'000;
    if (!current()) {
        return;
    }
    const auto first = rows_->placeOf(std::min(anchor_, *current_));
    const auto chosen = rows_->placeOf(std::max(anchor_, *current_) + 1) - first;
    std::string text;
    try {
        for (const auto& line : log_->rawLines(rows_->slice(first, std::min(chosen, mostCopied)))) {
            text.append(toUtf8(withoutLineEnd(line))).append("\n");
        }
    } catch (const std::exception& error) {
        text = error.what();
    }
    if (chosen > mostCopied) {
        text += fmt::format("({} more were not copied; save them as a file)\n",
                            counted(chosen - mostCopied, "line"));
    }
    QApplication::clipboard()->setText(qs(text));
}

} // namespace faultline::views
