#pragma once

#include "core/features/logs/selection.h"

#include <QAbstractScrollArea>

#include <unordered_map>

namespace faultline::views {

/// Lines of the logs, any number of them. Qt's table views keep some bytes for every row, which at 50 million
/// rows is too slow and too large; this keeps nothing, and reads the text only of the rows on screen.
class LineList : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit LineList(QWidget* parent = nullptr);

    /// It keeps its place and its current line, as far as `rows` still hold them.
    void setRows(std::shared_ptr<const Log> log, std::shared_ptr<const logs::Rows> rows);
    /// What to highlight in the text.
    void setQuery(const TextQuery& query);
    void setBookmarked(std::vector<Evidence> places);
    /// Makes it the current line, in the middle of the view.
    void showRow(LogRow row);
    /// Scrolls to the first line of the period, unless one of it is on screen.
    void scrollInto(const Period& period);

    std::size_t count() const { return rows_->size(); }
    std::optional<LogRow> current() const;
    /// The text of the rows on screen, as they are drawn.
    std::vector<std::string> visibleLines();
    /// How many have room to show whole.
    std::size_t rowsOnScreen() const;
    QPoint positionOf(std::size_t place) const;

signals:
    /// By the user.
    void picked(faultline::LogRow row);
    /// By a double click or Enter.
    void opened(faultline::LogRow row);
    /// The time of the line under the mouse.
    void pointedAt(std::optional<faultline::Time> time);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    std::size_t top() const;
    std::size_t placeAt(int y) const;
    void fitScrollBars();
    void moveTo(std::ptrdiff_t place, bool extend);
    void copy() const;
    /// The rows on screen, with their text in texts_.
    std::vector<LogRow> fetch();
    std::string_view shownText(LogRow row) const;
    QString timeHeadingHere() const;
    void paintRow(QPainter& painter, const QRect& area, LogRow row);

    std::shared_ptr<const Log> log_;
    std::shared_ptr<const logs::Rows> rows_ = std::make_shared<logs::Rows>();
    std::unique_ptr<logs::Matcher> matcher_;
    TextQuery query_;
    std::vector<Evidence> bookmarked_;
    std::unordered_map<LogRow, std::string> texts_;
    /// The ends of what is selected. Rows, not places, so that they outlast a change of filter.
    std::optional<LogRow> current_;
    LogRow anchor_ = 0;
    bool wholeLines_ = false;
    int nodeWidth_ = 0;
    int widestLine_ = 0;
};

} // namespace faultline::views
