#pragma once

#include "core/features/outliers/feature.h"
#include "core/request/request.h"
#include "views/workspace/background.h"

#include <QPointer>

#include <map>

namespace faultline::views {

/// The results that the window shows, for the latest request. An analysis is a function from a Request to a
/// shared pointer, such as outliers::gradesFor. Each is worked out by itself, off the GUI thread, and only
/// while something follows it.
class Results : public QObject {
    Q_OBJECT

public:
    /// It lags behind the workspace's state only while a new snapshot is made.
    const Request& request() const { return request_; }
    /// With `cancels`, work on earlier requests stops. Without, it ends first, so that a drag has something
    /// to draw.
    void setRequest(Request request, bool cancels);

    /// The latest that has arrived, which may be of an earlier request. Null until one of this snapshot has.
    template <auto analysis>
    auto of() const {
        using Result = typename decltype(analysis(request_))::element_type;
        const auto found = feeds_.find(&erased<analysis>);
        return std::static_pointer_cast<Result>(found == feeds_.end() ? nullptr : found->second.result);
    }

    /// Calls `show` whenever all these analyses have newer results, for as long as `viewer` lives. If
    /// `viewer` is a widget, they are worked out only while it is on show.
    template <auto... analyses>
    void follow(QObject* viewer, std::function<void()> show) {
        addFollower({viewer, {&erased<analyses>...}, std::move(show)});
    }
    /// Whether all that `viewer` follows has arrived for this snapshot.
    bool hasAllFor(const QObject* viewer) const;
    bool isIdle() const;

signals:
    /// Once for each request and message, however many analyses it stopped.
    void failed(const QString& message);

private:
    using Analysis = std::shared_ptr<const void> (*)(const Request&);

    template <auto analysis>
    static std::shared_ptr<const void> erased(const Request& request) {
        return analysis(request);
    }

    /// Requests are numbered from 1.
    struct Feed {
        std::shared_ptr<const void> result;
        int startedFor = 0;
        int arrivedFor = 0;
        Background work;
    };
    struct Follower {
        QPointer<QObject> viewer;
        std::vector<Analysis> analyses;
        std::function<void()> show;
        int shownFor = 0;
    };

    bool eventFilter(QObject* watched, QEvent* event) override;
    void addFollower(Follower follower);
    void start(const Follower& follower);
    void showArrived();

    Request request_{std::make_shared<const Snapshot>()};
    int latest_ = 0;
    std::pair<int, QString> lastFailure_;
    std::deque<Follower> followers_;
    std::map<Analysis, Feed> feeds_;
};

} // namespace faultline::views
