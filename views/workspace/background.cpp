#include "views/workspace/background.h"

#include "core/base/parallel.h"

namespace faultline::views {

Background::Background(QObject* parent) : QObject(parent) {
    connect(this, &Background::posted, this, &Background::doNextPosted, Qt::QueuedConnection);
}

Background::~Background() {
    cancel();
    if (ended_.valid()) {
        ended_.wait();
    }
}

void Background::enqueue(Job job, QString label) {
    auto entry = std::make_shared<Entry>();
    entry->job = std::move(job);
    entry->label = std::move(label);
    waiting_.push_back(std::move(entry));
    startNext();
}

void Background::replace(Job job) {
    waiting_.clear();
    enqueue(std::move(job));
}

void Background::post(Finish step) {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(std::move(step));
    emit posted(QPrivateSignal());
}

void Background::doNextPosted() {
    std::unique_lock lock(mutex_);
    const auto step = std::move(posted_.front());
    posted_.pop_front();
    lock.unlock();
    step();
}

void Background::cancel() {
    if (running_) {
        running_->progress.cancel();
    }
}

void Background::drain() {
    std::erase_if(waiting_, [](const auto& entry) { return !entry->label.isEmpty(); });
    while (running_) {
        if (!running_->label.isEmpty()) {
            cancel();
        }
        conclude();
    }
}

void Background::startNext() {
    if (running_ || waiting_.empty()) {
        return;
    }
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
    ended_ = startInPool([this, entry = running_] {
        try {
            entry->finish = entry->job(entry->progress);
        } catch (const Cancelled&) {
            entry->finish = {};
        } catch (const std::exception& error) {
            entry->finish = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
        post([this, entry] {
            // drain() may have got there first.
            if (running_ == entry) {
                conclude();
            }
        });
    });
    emit activityChanged();
}

void Background::conclude() {
    ended_.get();
    const auto done = std::exchange(running_, nullptr);
    startNext();
    if (done->finish) {
        done->finish();
    }
    emit activityChanged();
}

} // namespace faultline::views
