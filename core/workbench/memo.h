#pragma once

#include <mutex>
#include <optional>

namespace faultline {

/// The last answer to a question, kept for as long as its key stays the same. Any thread may ask.
template <typename Key, typename Answer>
class Memo {
public:
    template <typename Compute>
    Answer get(Key key, Compute compute) {
        const std::scoped_lock lock(mutex_);
        if (key_ != key) {
            answer_ = compute();
            key_ = std::move(key);
        }
        return answer_;
    }

    /// Never waits: false while an answer is being worked out.
    bool holds(const Key& key) {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        return lock.owns_lock() && key_ == key;
    }

    void forget() {
        const std::scoped_lock lock(mutex_);
        key_.reset();
        answer_ = {};
    }

private:
    std::mutex mutex_;
    std::optional<Key> key_;
    Answer answer_;
};

/// The verdicts ask about all the evidence while the pages ask about the selection, so each has its own.
template <typename Key, typename Answer>
struct ScopedMemo {
    Memo<Key, Answer> ofAllJudged;
    Memo<Key, Answer> ofSelection;

    Memo<Key, Answer>& operator[](bool isOfAllJudged) { return isOfAllJudged ? ofAllJudged : ofSelection; }
};

} // namespace faultline
