#include "core/logstore/kinds.h"
#include "core/logstore/overlaps.h"

#include <algorithm>

namespace faultline {
namespace {

class LookalikeFinder {
public:
    explicit LookalikeFinder(const Log& log) : log_(&log), heard_(log.snapshot->nodeCount() + 1) {}

    Lookalikes find() {
        const auto onClock = log_->rowsOnClock().last;
        for (LogRow first = 0, last = 0; first < onClock; first = last) {
            while (last < onClock && log_->clockTime(last) == log_->clockTime(first)) {
                ++last;
            }
            addMoment(first, last);
        }
        addMoment(onClock, log_->size());
        return std::move(found_);
    }

private:
    /// Within a moment, rows are in the order of their files.
    void addMoment(LogRow first, LogRow last) {
        if (last - first < 2 || inOneFile(first, last - 1)) {
            return;
        }
        keyed_.clear();
        for (auto row = first; row < last; ++row) {
            auto& heard = heardOf(row);
            (heard.first < first || heard.first >= last ? heard.first : heard.last) = row;
        }
        for (auto row = first; row < last; ++row) {
            if (const auto heard = heardOf(row); heard.last > heard.first && heard.last < last &&
                                                 !inOneFile(heard.first, heard.last) && !isJobOutput(row)) {
                keyed_.emplace_back((std::uint64_t{indexOf(log_->node(row))} << 32U) |
                                        continuationOf(log_->kindIndex(row)),
                                    row);
            }
        }
        std::ranges::sort(keyed_);
        for (auto from = keyed_.begin(), to = from; from != keyed_.end(); from = to) {
            to = std::find_if(from, keyed_.end(),
                              [&](const auto& entry) { return entry.first != from->first; });
            if (!inOneFile(from->second, (to - 1)->second)) {
                std::for_each(from, to, [&](const auto& entry) { found_.rows.push_back(entry.second); });
                found_.ends.push_back(static_cast<std::uint32_t>(found_.rows.size()));
            }
        }
    }

    /// Two jobs may print the same, and neither is a copy of the other.
    bool isJobOutput(LogRow row) const {
        return log_->snapshot->records().logs[log_->fileAt(log_->ordinal(row))].isJobOutput;
    }

    bool inOneFile(LogRow a, LogRow b) {
        const auto holds = [&](LogRow row) { return log_->files[recent_].holds(log_->ordinal(row)); };
        recent_ = holds(a) ? recent_ : log_->fileAt(log_->ordinal(a));
        return holds(b);
    }

    /// A node's first and last rows in the latest moment that has any.
    struct Heard {
        LogRow first = UINT32_MAX;
        LogRow last = 0;
    };
    Heard& heardOf(LogRow row) { return heard_[std::min(indexOf(log_->node(row)), heard_.size() - 1)]; }

    const Log* log_;
    std::vector<Heard> heard_;
    std::vector<std::pair<std::uint64_t, LogRow>> keyed_;
    std::uint32_t recent_ = 0;
    Lookalikes found_;
};

} // namespace

Lookalikes lookalikesOf(const Log& log) {
    return LookalikeFinder(log).find();
}

std::vector<std::size_t> fingerprintsOf(const Log& log, const LogStorage& storage,
                                        std::span<const LogRow> rows) {
    std::vector<bool> isWanted(log.ordinalCount());
    std::vector<bool> goesOn(log.ordinalCount());
    for (const auto row : rows) {
        isWanted[log.ordinal(row)] = true;
        goesOn[log.ordinal(row)] = continuationOf(log.kindIndex(row)) == log.kindIndex(row);
    }
    const auto lines =
        indexesWhere<Ordinal>(isWanted.size(), [&](Ordinal line) -> bool { return isWanted[line]; });
    std::vector<std::size_t> prints(log.ordinalCount());
    forEachLine(storage, lines, [&](std::size_t at, std::string_view text) {
        prints[lines[at]] = std::hash<std::string_view>()(withoutLineEnd(text));
    });
    for (std::size_t ordinal = 1; ordinal < prints.size(); ++ordinal) {
        prints[ordinal] += goesOn[ordinal] ? prints[ordinal - 1] * 0x9E3779B97F4A7C15U : 0;
    }
    return prints;
}

} // namespace faultline
