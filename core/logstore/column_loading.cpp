#include "core/logstore/column_loading.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <utility>

namespace faultline {
namespace {

/// A signature may depend on the lines just after its own, so a part reaches that much further.
constexpr std::chrono::seconds lookAhead = SignatureMatcher::longestRecord;

bool hasTimeIn(const LogPart& part, const std::optional<Period>& period) {
    return (!part.since && !part.until) || (period && period->end >= part.since.value_or(Time::min()) &&
                                            period->start - lookAhead <= part.until.value_or(Time::max()));
}

bool hasNode(const LogPart& part, NodeId node) {
    return part.nodes.empty() || (node != noNode && part.nodes[indexOf(node)]);
}

/// Fills a log's columns in the order of its files.
class ColumnLoader {
public:
    ColumnLoader(std::span<const FileIndex> files, const CaseShapes& shapes, const LogPart& part, Log& log,
                 LogStorage& storage)
        : files_(files), shapes_(&shapes), part_(&part), storage_(&storage), isWhole_(part.isWhole()) {
        const auto total =
            sumOf(files, [&](const FileIndex& file) { return log.snapshot->source(file.log->source).lines; });
        if (total >= UINT32_MAX) {
            fail("the case holds {} of logs, and at most {} can be opened at once", counted(total, "line"),
                 counted(UINT32_MAX - 1, "line"));
        }
        for (const auto& file : files) {
            planFile(file, log);
        }
        for (auto* column : {&storage.times, &storage.nodes, &storage.kinds, &storage.ordinals}) {
            column->reserve(isWhole_ ? total : 0);
        }
    }

    /// Tells whether the rows are in order of time.
    bool load() {
        // Only so many rows are held unpacked at a time.
        const auto rowsAtOnce = 2 * coreCount() * store::blockLines;
        for (auto rest = std::span(tasks_); !rest.empty();) {
            std::size_t count = 0;
            for (std::size_t rows = 0; count < rest.size() && rows < rowsAtOnce; ++count) {
                rows += storage_->blocks[rest[count].stored].lines;
            }
            loadBatch(rest.first(count));
            rest = rest.subspan(count);
        }
        storage_->countRowsOnClock();
        return isInOrder_;
    }

private:
    struct Task {
        std::size_t file = 0;
        /// In its file, and in LogStorage::blocks.
        std::size_t block = 0;
        std::size_t stored = 0;
        /// Where its rows stand in the batch.
        std::size_t first = 0;
        std::size_t rows = 0;
    };
    enum Column : std::uint8_t { times, nodes, kinds, ordinals, columnCount };

    void planFile(const FileIndex& file, Log& log) {
        const bool hasNodes =
            std::ranges::any_of(file.nodes(), [&](NodeId node) { return hasNode(*part_, node); });
        Log::File own{file.log->source, log.ordinalCount()};
        for (std::size_t at = 0; at < file.index.blocks.size(); ++at) {
            const auto& block = file.index.blocks[at];
            const bool isLoaded =
                file.mayOverlap || (hasNodes && hasTimeIn(*part_, file.widestPeriodOf(block)));
            if (isLoaded) {
                tasks_.push_back({log.files.size(), at, storage_->blocks.size()});
            }
            storage_->blocks.push_back({{own.source, LineNumber{own.lines} + 1},
                                        own.firstOrdinal + own.lines,
                                        block.lines,
                                        isLoaded});
            own.lines += block.lines;
        }
        log.files.push_back(own);
    }

    void loadBatch(std::span<Task> tasks) {
        std::size_t rows = 0;
        for (auto& task : tasks) {
            task.first = std::exchange(rows, rows + storage_->blocks[task.stored].lines);
        }
        std::ranges::for_each(batch_, [&](auto& column) { column.resize(std::max(rows, column.size())); });
        parallelFor(tasks.size(), [&](std::size_t at) { loadBlock(tasks[at]); });
        rows = closeGaps(tasks);

        const std::array packed = {&storage_->times, &storage_->nodes, &storage_->kinds, &storage_->ordinals};
        parallelFor(columnCount, [&](std::size_t column) {
            const auto numbers = std::span(batch_.at(column)).first(rows);
            if (column == times && rows > 0) {
                isInOrder_ = isInOrder_ && numbers[0] >= std::exchange(lastTime_, numbers.back()) &&
                             std::ranges::is_sorted(numbers);
            }
            packed.at(column)->append(numbers);
        });
    }

    void loadBlock(Task& task) {
        const auto& file = files_[task.file];
        const auto& stored = storage_->blocks[task.stored];
        auto columns = storage_->file->logColumns(stored.first, stored.lines, file.sizes);
        file.index.resolve(task.block, file.clock, columns);
        const auto& hosts = file.log->hosts;
        const auto& variants = shapes_->ofLog[task.file];
        const bool keepsAll = isWhole_ || file.mayOverlap;
        auto row = task.first;
        for (std::size_t line = 0; line < stored.lines; ++line) {
            const auto node = hosts[columns.hosts[line]];
            if (keepsAll || (hasNode(*part_, node) && isInTime(timeFromMicros(columns.stamps[line])))) {
                const auto kind = kindOfVariant(variants[columns.shapes[line]]);
                batch_[times][row] = columns.stamps[line];
                batch_[nodes][row] = LogStorage::storedNode(node);
                batch_[kinds][row] =
                    columns.kinds[line] == Stamp::Kind::continues ? continuationOf(kind) : kind;
                batch_[ordinals][row++] = static_cast<std::int64_t>(stored.firstOrdinal + line);
            }
        }
        task.rows = row - task.first;
    }

    bool isInTime(Time time) const {
        return hasTimeIn(*part_, time == offTheClock ? std::nullopt : std::optional(Period{time, time}));
    }

    /// Moves the rows of blocks together where some lines were left out, and gives their count.
    std::size_t closeGaps(std::span<const Task> tasks) {
        std::size_t rows = 0;
        for (const auto& task : tasks) {
            for (auto& column : std::span(batch_).first(rows < task.first ? batch_.size() : 0)) {
                std::ranges::copy(std::span(column).subspan(task.first, task.rows), &column[rows]);
            }
            rows += task.rows;
        }
        return rows;
    }

    std::span<const FileIndex> files_;
    const CaseShapes* shapes_;
    const LogPart* part_;
    LogStorage* storage_;
    bool isWhole_;
    std::vector<Task> tasks_;
    std::array<std::vector<std::int64_t>, columnCount> batch_;
    std::int64_t lastTime_ = INT64_MIN;
    bool isInOrder_ = true;
};

} // namespace

void loadColumns(std::span<const FileIndex> files, const CaseShapes& shapes, const LogPart& part, Log& log,
                 LogStorage& storage) {
    if (const bool isInOrderOfTime = ColumnLoader(files, shapes, part, log, storage).load();
        !isInOrderOfTime) {
        sortByTime(storage);
    }
}

} // namespace faultline
