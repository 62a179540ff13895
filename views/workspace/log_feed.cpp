#include "views/workspace/log_feed.h"

namespace faultline::views {

LogFeed::LogFeed(QObject* parent) : QObject(parent) {
    connect(&select_, &Background::failed, this, [this](const QString& message) {
        selecting_ = false;
        emit failed(message);
    });
    connect(&search_, &Background::failed, this, &LogFeed::failed);
}

void LogFeed::clear() {
    follow({.cache = std::make_shared<Cache>()},
           {std::make_shared<const Log>(std::make_shared<const Snapshot>())});
}

void LogFeed::follow(Request request, logs::Query query) {
    request_ = std::move(request);
    query.hits = query_.hits;
    const auto before = std::exchange(query_, std::move(query));
    if (before.log != query_.log || before.filter.query != query_.filter.query) {
        startSearch();
    } else if (before != query_) {
        startSelecting();
    }
}

void LogFeed::startSearch() {
    const int search = ++searches_;
    awaitsHits_ = true;
    search_.cancel();
    if (query_.log->empty()) {
        selecting_ = false;
        selection_ = nullptr;
        emit changed();
    }
    search_.replace(
        [this, search, request = request_, log = query_.log, text = query_.filter.query](Progress& progress) {
            const auto tell = [this, search](const std::shared_ptr<const logs::Hits>& soFar) {
                search_.post([this, search, soFar] { takeHits(search, soFar); });
            };
            return [this, search, hits = logs::hitsFor(request.watchedBy(progress), log, text, tell)] {
                takeHits(search, hits);
            };
        });
}

void LogFeed::takeHits(int search, std::shared_ptr<const logs::Hits> hits) {
    if (search == searches_) {
        query_.hits = std::move(hits);
        awaitsHits_ = false;
        startSelecting();
    }
}

void LogFeed::startSelecting() {
    if (awaitsHits_ || query_.log->empty()) {
        return;
    }
    selecting_ = true;
    select_.replace([this, request = request_, query = query_](Progress&) {
        return [this, selection = logs::selectionFor(request, query)] {
            selecting_ = false;
            if (selection->query.log == query_.log) {
                selection_ = selection;
                emit changed();
            }
        };
    });
}

} // namespace faultline::views
