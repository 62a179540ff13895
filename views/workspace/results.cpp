#include "views/workspace/results.h"

#include <QEvent>
#include <QWidget>

#include <algorithm>

namespace faultline::views {
namespace {

bool isWatching(const QObject* viewer) {
    const auto* widget = qobject_cast<const QWidget*>(viewer);
    return widget != nullptr ? widget->isVisible() : viewer != nullptr;
}

} // namespace

void Results::setRequest(Request request, bool cancels) {
    const bool newSnapshot = request.snapshot != request_.snapshot;
    request_ = std::move(request);
    ++latest_;
    for (auto& [analysis, feed] : feeds_) {
        if (cancels || newSnapshot) {
            feed.work.cancel();
        }
        if (newSnapshot) {
            feed.result = nullptr;
        }
    }
    std::ranges::for_each(followers_, [this](const Follower& follower) { start(follower); });
}

bool Results::hasAllFor(const QObject* viewer) const {
    return std::ranges::all_of(followers_, [&](const Follower& follower) {
        return follower.viewer != viewer || std::ranges::all_of(follower.analyses, [this](Analysis each) {
                   return feeds_.at(each).result != nullptr;
               });
    });
}

bool Results::isIdle() const {
    return std::ranges::all_of(feeds_, [](const auto& entry) { return entry.second.work.isIdle(); });
}

bool Results::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Show) {
        std::ranges::for_each(followers_, [this](const Follower& follower) { start(follower); });
        showArrived();
    }
    return QObject::eventFilter(watched, event);
}

void Results::addFollower(Follower follower) {
    for (const auto analysis : follower.analyses) {
        if (const auto [entry, added] = feeds_.try_emplace(analysis); added) {
            connect(&entry->second.work, &Background::failed, this, [this](const QString& message) {
                if (const std::pair failure(latest_, message);
                    std::exchange(lastFailure_, failure) != failure) {
                    emit failed(message);
                }
            });
        }
    }
    follower.viewer->installEventFilter(this);
    start(followers_.emplace_back(std::move(follower)));
}

void Results::start(const Follower& follower) {
    if (!request_.cache || !isWatching(follower.viewer)) {
        return;
    }
    for (const auto analysis : follower.analyses) {
        auto& feed = feeds_.at(analysis);
        if (std::exchange(feed.startedFor, latest_) == latest_) {
            continue;
        }
        feed.work.replace([this, &feed, analysis, request = request_, number = latest_](Progress& progress) {
            return [this, &feed, number, snapshot = request.snapshot,
                    result = analysis(request.watchedBy(progress))] {
                if (snapshot == request_.snapshot) {
                    feed.result = result;
                    feed.arrivedFor = number;
                    showArrived();
                }
            };
        });
    }
}

void Results::showArrived() {
    for (auto& follower : followers_) {
        int oldest = latest_;
        for (const auto analysis : follower.analyses) {
            const auto& feed = feeds_.at(analysis);
            oldest = std::min(oldest, feed.result ? feed.arrivedFor : 0);
        }
        if (oldest > follower.shownFor && isWatching(follower.viewer)) {
            follower.shownFor = oldest;
            follower.show();
        }
    }
}

} // namespace faultline::views
