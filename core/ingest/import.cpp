#include "core/ingest/import.h"

#include "core/ingest/bytes/walk.h"
#include "core/ingest/detect.h"
#include "core/ingest/format.h"
#include "core/ingest/logs/log_reading.h"
#include "core/ingest/read_source.h"
#include "core/ingest/sensors/sensor_origin.h"
#include "core/ingest/tables/column_guess.h"
#include "core/ingest/tables/table_reader.h"
#include "core/store/pending_import.h"

#include <unordered_map>

namespace faultline::ingest {
namespace {

/// Refuses bad options once, before any file is blamed for them.
void check(const ReadOptions& options) {
    const auto clock = options.timeContext();
    if (!options.origin.empty() && !parseTime(options.origin, clock)) {
        fail("--origin '{}' is not a time: write it like 2026-03-01 or 2026-03-01T14:30:00Z", options.origin);
    }
    if (!options.format.empty()) {
        formatNamed(options);
    }
}

PieceStream keptText(store::CaseFile& file, SourceId source) {
    return PieceStream([&file, source, line = LineNumber{1}]() mutable {
        const auto chunk = file.chunkAt({source, line});
        line = chunk ? chunk->endLine() : line;
        return chunk ? chunk->text() : std::string();
    });
}

/// Two nodes' dumps may be identical, and so may two days' runs.
bool sameData(const Source& a, const Source& b) {
    return a.hash == b.hash && a.host == b.host && (a.date == b.date || !a.date || !b.date);
}

/// Files are read one after another, but a log's blocks may still be on the pool when the next file starts.
/// So whatever concludes a file goes through the pool too, and happens in the files' order.
class Import : public FileVisitor {
public:
    Import(store::CaseFile& file, ReadOptions options, Progress& progress)
        : options_(std::move(options)), zone_(options_.zone), progress_(&progress), file_(&file),
          pending_(file) {
        for (auto& source : file.sources()) {
            remember(std::move(source));
        }
    }

    void visit(const Origin& origin, ByteStream& content) override {
        auto file = read({.path = origin.path,
                          .date = dateInPath(origin.innerPath(), zone_),
                          .modified = origin.modified,
                          .imported = start_,
                          .options = options_},
                         origin, content);
        pool_.then([this, file] {
            concludeLog(*file);
            settleAgainstEarlier(file->source);
            finish(*file);
        });
    }

    void reject(const Origin& origin, SourceStatus status, std::string_view cause) override {
        Reading file{{.id = pending_.beginSource(), .path = origin.path, .status = status}};
        file.source.warnings.push_back(fmt::format("{}: {}", origin.path, cause));
        pool_.then([this, file]() mutable {
            settleAgainstEarlier(file.source);
            finish(file);
        });
    }

    void readAgain(const Source& earlier, const ReadOptions& options, std::optional<int> year,
                   ByteStream& content) {
        // A node that the user named is forgotten with the option.
        const auto host = earlier.options.host.empty() ? std::optional(earlier.host) : std::nullopt;
        auto file = read({.path = earlier.path,
                          .date = earlier.date,
                          .modified = earlier.modified,
                          .imported = earlier.imported,
                          .options = options},
                         {.path = earlier.path, .earlierHost = host}, content);
        file->earlierYear = earlier.options.year ? std::nullopt : year;
        pool_.finish();
        concludeLog(*file);
        file->source.hash = earlier.hash;
        file->source.bytes = earlier.bytes;
        pending_.retire(file->source.usable() ? earlier.id : file->source.id);
        finish(*file);
    }

    std::vector<Source> publish() {
        pool_.finish();
        if (!logs_.empty()) {
            dateLogs(outcome_, logs_, file_->datedSpans(), pending_);
        }
        progress_->throwIfCancelled();
        pending_.publish();
        return std::move(outcome_);
    }

private:
    struct Reading {
        Source source;
        Origin origin;
        Records records;
        /// Null unless it is a log.
        std::shared_ptr<LogReading> log;
        std::optional<int> earlierYear;
    };

    std::shared_ptr<Reading> read(Source source, const Origin& origin, ByteStream& content) {
        source.id = pending_.beginSource();
        auto file = std::make_shared<Reading>(Reading{std::move(source), origin});
        file->records = readSource(file->source, content, [&](const Format& format, const Sample& sample) {
            if (format.isLog()) {
                file->log = std::make_shared<LogReading>(file->source.id, format.log.parserFor(sample),
                                                         format.log.hostMayBeInPath, sample.relay());
            }
            return [&](LineNumber firstLine, std::string_view lines) {
                progress_->throwIfCancelled();
                if (file->log) {
                    file->log->add(firstLine, std::string(lines), pool_, pending_);
                } else {
                    pending_.addText(file->source.id, firstLine, lines);
                }
            };
        });
        settleSensors(file->source, file->records, origin);
        return file;
    }

    static void concludeLog(Reading& file) {
        if (file.log && file.source.usable()) {
            file.log->conclude(file.source, file.origin);
        }
    }

    void finish(Reading& file) {
        pending_.finishSource(file.source, file.records);
        if (file.log && file.source.usable()) {
            file.log->store(pending_);
            logs_.push_back({outcome_.size(), file.log->dates(), file.origin.modified, file.earlierYear});
        }
        remember(file.source);
        outcome_.push_back(std::move(file.source));
    }

    void remember(Source source) {
        auto& index = source.usable() ? usableByHash_ : unusedByPath_;
        auto key = source.usable() ? source.hash : source.path;
        index.emplace(std::move(key), std::move(source));
    }

    void settleAgainstEarlier(Source& source) {
        // A file that was not read before is tried afresh, and listed once.
        for (auto [entry, end] = unusedByPath_.equal_range(source.path); entry != end;
             entry = unusedByPath_.erase(entry)) {
            pending_.retire(entry->second.id);
        }
        const auto [first, last] = usableByHash_.equal_range(source.hash);
        const auto twin =
            std::find_if(first, last, [&](const auto& entry) { return sameData(entry.second, source); });
        if (twin == last) {
            return;
        }
        const Source& earlier = twin->second;
        const bool newOptions = source.options != ReadOptions() && source.options != earlier.options;
        if (newOptions && source.usable()) {
            source.warnings.push_back(source.path +
                                      ": read again with these options, in place of the earlier reading");
            source.imported = earlier.imported;
            pending_.retire(earlier.id);
            usableByHash_.erase(twin);
            return;
        }
        if (!newOptions) {
            source.status = SourceStatus::duplicate;
            source.format = earlier.format;
            source.warnings = {source.path + (source.path == earlier.path ? ": already in the case"
                                                                          : ": the same as " + earlier.path)};
            source.records = source.skippedLines = 0;
        }
        source.kept = source.needsColumns = false;
        if (source.path == earlier.path) {
            pending_.retire(source.id);
        }
    }

    ReadOptions options_;
    Zone zone_;
    Time start_ = now();
    Progress* progress_;
    store::CaseFile* file_;
    std::vector<FinishedLog> logs_;
    store::PendingImport pending_;
    std::unordered_multimap<std::string, Source> usableByHash_;
    std::unordered_multimap<std::string, Source> unusedByPath_;
    std::vector<Source> outcome_;
    /// Last, so that its threads stop before anything that they use goes.
    OrderedPool pool_;
};

} // namespace

std::vector<Source> importFiles(store::CaseFile& file, std::span<const std::filesystem::path> inputs,
                                const ReadOptions& options, Progress& progress,
                                const std::filesystem::path& root) {
    check(options);
    Import run(file, options, progress);
    walk(inputs, root, run, progress);
    return run.publish();
}

std::vector<Source> readAgain(store::CaseFile& file, std::span<const Source> sources,
                              const OptionsChange& change, Progress& progress) {
    progress.expect(sources.size());
    const auto logs = file.contents().records.logs;
    Import run(file, {}, progress);
    for (const auto& source : sources) {
        auto options = source.options;
        change(options);
        check(options);
        auto text = keptText(file, source.id);
        const auto log = std::ranges::find(logs, source.id, &LogFile::source);
        run.readAgain(source, options,
                      log != logs.end() && log->year != 0 ? std::optional(log->year) : std::nullopt, text);
        progress.advance(1);
    }
    return run.publish();
}

std::optional<TablePreview> previewTable(store::CaseFile& file, const Source& source) {
    constexpr std::size_t shownRows = 50;
    auto stream = keptText(file, source.id);
    PeekStream text(stream);
    const auto sample = detectFormat(text.peek(1), source.options, false).sample;
    if (!sample.table()) {
        return std::nullopt;
    }
    LineReader lines(text);
    Source scratch = source;
    Parse parse(scratch, sample, lines);
    const TableReader table(parse);
    TablePreview preview{
        table.columns(), {}, source.options.map.empty() ? guessColumns(table).map : source.options.map};
    for (const auto& row : table.sample()) {
        if (preview.rows.size() < shownRows) {
            preview.rows.push_back(row.cells);
        }
    }
    return preview;
}

} // namespace faultline::ingest
