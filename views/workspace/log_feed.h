#pragma once

#include "core/features/logs/feature.h"
#include "views/workspace/background.h"

namespace faultline::views {

/// Keeps the selected lines of the logs up to date. A search reads all the text and may take seconds, so it
/// is a job of its own, and its hits show as they come.
class LogFeed : public QObject {
    Q_OBJECT

public:
    explicit LogFeed(QObject* parent = nullptr);

    /// `query` comes without its hits.
    void follow(Request request, logs::Query query);
    /// For when the lines are of another snapshot than the window's.
    void clear();

    /// Null until the first is in, and while the case has no logs. It lags behind follow().
    const logs::SelectionPtr& selection() const { return selection_; }
    bool isSearching() const { return !search_.isIdle(); }
    double searchedFraction() const { return search_.fraction(); }
    /// A newer selection is only moments away.
    bool isSelecting() const { return selecting_; }
    bool isIdle() const { return search_.isIdle() && select_.isIdle(); }

signals:
    void changed();
    void failed(const QString& message);

private:
    void startSearch();
    void takeHits(int search, std::shared_ptr<const logs::Hits> hits);
    void startSelecting();

    Request request_;
    logs::Query query_;
    logs::SelectionPtr selection_;
    /// Counts the searches, to drop the hits of an earlier one.
    int searches_ = 0;
    bool awaitsHits_ = false;
    bool selecting_ = false;
    Background select_;
    Background search_;
};

} // namespace faultline::views
