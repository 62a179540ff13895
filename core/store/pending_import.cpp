#include "core/store/pending_import.h"

#include "core/store/compression.h"
#include "core/store/record_tables.h"
#include "core/store/source_table.h"

#include <fmt/ranges.h>

#include <ranges>
#include <utility>

namespace faultline::store {
namespace {

constexpr std::chrono::milliseconds batchLength(250);
/// An import that has not written for this long was killed.
constexpr std::chrono::minutes abandonedAfter(10);
constexpr std::size_t mostHeldBytes = std::size_t{4} << 20U;

} // namespace

PendingImport::PendingImport(CaseFile& file) : file_(&file), database_(file.database_.get()) {
    const std::scoped_lock lock(file.mutex_);
    Transaction transaction(*database_);
    database_->run("DELETE FROM import WHERE NOT published AND touched < ?", now() - abandonedAfter);
    database_->run("INSERT INTO import (touched) VALUES (?)", now());
    id_ = database_->lastRowId();
    transaction.commit();
    database_->setCache(Database::Cache::large);
}

PendingImport::~PendingImport() {
    const std::scoped_lock lock(file_->mutex_);
    // A temporary case is written to disk only if it outgrows the cache.
    database_->setCache(file_->isTemporary_ ? Database::Cache::large : Database::Cache::small);
    if (published_) {
        return;
    }
    database_->rollBack();
    try {
        database_->run("DELETE FROM import WHERE id = ?", id_);
    } catch (const CaseError&) { // NOLINT(bugprone-empty-catch): unpublished rows never show, and a later
                                 // import sweeps them.
    }
}

std::unique_lock<std::mutex> PendingImport::joinBatch() {
    std::unique_lock lock(file_->mutex_);
    const auto moment = std::chrono::steady_clock::now();
    if (database_->inTransaction() && moment - batchStart_ > batchLength) {
        database_->execute("COMMIT");
    }
    if (!database_->inTransaction()) {
        database_->execute("BEGIN IMMEDIATE");
        batchStart_ = moment;
        if (database_->integer("UPDATE import SET touched = ? WHERE id = ? RETURNING id", now(), id_) == 0) {
            database_->refuse(
                "this import stalled for so long that another program gave it up: import again");
        }
    }
    return lock;
}

SourceId PendingImport::beginSource() {
    const auto lock = joinBatch();
    database_->run("INSERT INTO source (import_id) VALUES (?)", id_);
    return static_cast<SourceId>(database_->lastRowId());
}

void PendingImport::addText(SourceId source, LineNumber firstLine, std::string_view lines) {
    auto& text = held_[source];
    text.bytes += text.chunks.emplace_back(firstLine, pack(lines)).second.size();
    if (text.bytes > mostHeldBytes) {
        const auto lock = joinBatch();
        writeHeldText(source, std::exchange(text, {}));
    }
}

void PendingImport::writeHeldText(SourceId source, const HeldText& text) {
    for (const auto& [firstLine, chunk] : text.chunks) {
        database_->run("INSERT INTO text_chunk VALUES (NULL, ?, ?, NULL, NULL, ?)", source, firstLine,
                       Blob{chunk});
    }
}

void PendingImport::addLogChunk(SourceId source, LineNumber firstLine, const PackedLines& lines) {
    const auto lock = joinBatch();
    database_->run("INSERT INTO text_chunk VALUES (NULL, ?, ?, ?, ?, ?)", source, firstLine,
                   Blob{lines.text.forms}, Blob{lines.text.stamps}, Blob{lines.text.numbers});
    database_->run("INSERT INTO log_chunk VALUES (?, ?, ?, ?)", source, firstLine, lines.count,
                   Blob{lines.columns});
}

void PendingImport::finishLog(SourceId source, std::span<const std::string> hosts,
                              std::span<const LogShape> shapes) {
    const auto packedHosts = packNames(hosts);
    const auto packedShapes = packShapes(shapes);
    const auto lock = joinBatch();
    database_->run("INSERT INTO log (source_id, hosts, shapes) VALUES (?, ?, ?)", source, Blob{packedHosts},
                   Blob{packedShapes});
}

void PendingImport::dateLog(const LogFile& log, const LogClock& clock, CaseFile::ListSizes sizes) {
    const auto index = packIndex(file_->makeLogIndex(log.source, clock, sizes));
    const auto lock = joinBatch();
    database_->run("UPDATE log SET (year, earliest, latest, blocks) = (?, ?, ?, ?) WHERE source_id = ?",
                   log.year, log.earliest, log.latest, Blob{index}, log.source);
}

void PendingImport::finishSource(const Source& source, const Records& records) {
    const auto lock = joinBatch();
    writeSource(*database_, source);
    if (source.usable()) {
        writeRecords(*database_, source.id, records);
    } else {
        file_->fullWarnings_[source.id] = source.warnings;
        database_->run("DELETE FROM log_chunk WHERE source_id = ?", source.id);
    }
    const auto held = held_.extract(source.id);
    if (!source.kept) {
        database_->run("DELETE FROM text_chunk WHERE source_id = ?", source.id);
    } else if (held) {
        writeHeldText(source.id, held.mapped());
    }
}

void PendingImport::updateSource(const Source& source) {
    const auto lock = joinBatch();
    writeSource(*database_, source);
}

void PendingImport::publish() {
    const auto lock = joinBatch();
    const auto retired = fmt::format("SELECT value FROM json_each('[{}]')",
                                     fmt::join(retired_ | std::views::transform(indexOf<SourceId>), ","));
    if (!file_->isTemporary_) {
        takeFromSeals(*database_, fmt::format("{} WHERE id IN ({})", publishedSources, retired));
    }
    database_->execute(fmt::format("DELETE FROM source WHERE id IN ({})", retired));
    // Another program may have published the same files while these were being read.
    database_->run("DELETE FROM source WHERE import_id = ? AND (path, hash, host, ifnull(date, 0)) IN "
                   "(SELECT path, hash, host, ifnull(date, 0) FROM published_source)",
                   id_);
    if (!file_->isTemporary_) {
        addToSeals(*database_, fmt::format("SELECT id FROM source WHERE import_id = {}", id_));
    }
    database_->run("UPDATE import SET published = 1 WHERE id = ?", id_);
    database_->execute("COMMIT");
    file_->checked_.reset();
    file_->recent_ = {};
    published_ = true;
}

} // namespace faultline::store
