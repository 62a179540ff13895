#pragma once

#include "core/base/progress.h"

#include <QObject>

#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>

namespace faultline::views {

/// Does jobs one at a time, off the GUI thread. All that passes between the threads goes through standard
/// threads and locks, since ThreadSanitizer cannot see those inside Qt.
class Background : public QObject {
    Q_OBJECT

public:
    /// What a job leaves to be done on the GUI thread. May be empty.
    using Finish = std::function<void()>;
    using Job = std::function<Finish(Progress&)>;

    explicit Background(QObject* parent = nullptr);
    ~Background() override;

    /// After those before it. A job with a label is shown to the user, who can cancel it.
    void enqueue(Job job, QString label = {});
    /// In place of any that has not started: during a drag, the running job ends and the newest is next.
    void replace(Job job);
    /// For a running job, on any thread: has the GUI thread do this soon, and before the job's own finish.
    void post(Finish step);

    bool isIdle() const { return !running_; }
    QString label() const { return running_ ? running_->label : QString(); }
    double fraction() const { return running_ ? running_->progress.fraction() : 0; }
    void cancel();
    /// Cancels the jobs that have labels, and does the others to their end.
    void drain();

signals:
    void activityChanged();
    void failed(const QString& message);
    void posted(QPrivateSignal);

private:
    struct Entry {
        Job job;
        QString label;
        Progress progress;
        Finish finish;
    };
    void startNext();
    void conclude();
    void doNextPosted();

    std::deque<std::shared_ptr<Entry>> waiting_;
    std::shared_ptr<Entry> running_;
    std::mutex mutex_;
    std::deque<Finish> posted_;
    std::future<void> ended_;
};

} // namespace faultline::views
