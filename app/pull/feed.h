#pragma once

#include "app/pull/server.h"
#include "app/pull/spool.h"
#include "core/cluster/labels.h"

namespace faultline::pull {

struct Fetched {
    std::uint64_t items = 0;
    /// Why some may be missing.
    std::vector<std::string> shortfalls = {};
};

/// One metric, one selection of log streams or one table, on one server. Each engine has its own.
class Feed {
public:
    /// The most that one call of fetch() should be asked for.
    struct Limits {
        std::uint64_t items = 0;
        Duration length;
    };

    Feed(Pulled asked, Limits limits, bool isExcerpt)
        : asked_(std::move(asked)), limits_(limits), isExcerpt_(isExcerpt) {}
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    virtual ~Feed() = default;

    /// Without a slice.
    const Pulled& asked() const { return asked_; }
    Limits limits() const { return limits_; }
    /// It leaves out some of a node's lines, so that a silence in it says nothing about the node.
    bool isExcerpt() const { return isExcerpt_; }

    /// Counts by the start of each bin, which is a multiple of `width`. They may be estimates.
    virtual std::map<Time, double> histogram(const Slice& slice, Duration width) = 0;
    /// As many as fetch() would bring now.
    virtual std::uint64_t count(const Slice& slice) = 0;
    /// Writes all of the slice, oldest first. `counted` is what histogram() gave for it, if that is known.
    /// Throws TooMuch if a shorter slice might succeed.
    virtual Fetched fetch(const Slice& slice, std::optional<std::uint64_t> counted, Spool& spool) = 0;

private:
    Pulled asked_;
    Limits limits_;
    bool isExcerpt_;
};

using Feeds = std::vector<std::unique_ptr<Feed>>;

/// These ask the server what it holds.
Feeds prometheusFeeds(const Wanted& wanted, const Progress& progress);
Feeds lokiFeeds(const Wanted& wanted, const Progress& progress);
Feeds clickhouseFeeds(const Wanted& wanted, const Progress& progress);

/// The latest multiple of `unit` since 1970 that is not after `time`, and the earliest that is not before it.
constexpr Time floorTo(Time time, Duration unit) {
    return time - (((time.time_since_epoch() % unit) + unit) % unit);
}
constexpr Time ceilTo(Time time, Duration unit) {
    return floorTo(time + unit - Duration(1), unit);
}

/// Consecutive parts of at most this length.
inline std::vector<Period> cutInto(Period span, Duration length) {
    std::vector<Period> parts;
    for (auto start = span.start; start <= span.end; start += length) {
        parts.push_back({start, std::min(start + length - Duration(1), span.end)});
    }
    return parts;
}

} // namespace faultline::pull
