#include "views/workspace/background.h"

namespace faultline::views {

Background::Background(QObject* parent) : QObject(parent) {
    pool_.setMaxThreadCount(1);
}

Background::~Background() {
    cancel();
    pool_.waitForDone();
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
        pool_.waitForDone();
        conclude();
    }
}

void Background::startNext() {
    if (running_ || waiting_.empty()) {
        return;
    }
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
    pool_.start([this, entry = running_] {
        try {
            entry->finish = entry->job(entry->progress);
        } catch (const Cancelled&) {
            entry->finish = {};
        } catch (const std::exception& error) {
            entry->finish = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, entry] {
            // drain() may have got there first.
            if (running_ == entry) {
                conclude();
            }
        });
    });
    emit activityChanged();
}

void Background::conclude() {
    const auto done = std::exchange(running_, nullptr);
    startNext();
    if (done->finish) {
        done->finish();
    }
    emit activityChanged();
}

} // namespace faultline::views
