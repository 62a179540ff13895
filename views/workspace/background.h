#pragma once

#include "core/model/progress.h"

#include <QObject>
#include <QThreadPool>

#include <deque>
#include <functional>
#include <memory>

namespace faultline::views {

/// A thread of its own that does jobs one at a time.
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

    bool isIdle() const { return !running_; }
    QString label() const { return running_ ? running_->label : QString(); }
    double fraction() const { return running_ ? running_->progress.fraction() : 0; }
    void cancel();
    /// Cancels the jobs that have labels, and does the others to their end.
    void drain();

signals:
    void activityChanged();
    void failed(const QString& message);

private:
    struct Entry {
        Job job;
        QString label;
        Progress progress;
        Finish finish;
    };
    void startNext();
    void conclude();

    std::deque<std::shared_ptr<Entry>> waiting_;
    std::shared_ptr<Entry> running_;
    QThreadPool pool_;
};

} // namespace faultline::views
