// The members of CaseFile that unpack what stays in the case until it is asked for: text, columns and
// samples.
#include "core/base/progress.h"
#include "core/store/case_file.h"
#include "core/store/compression.h"
#include "core/store/log_packing.h"
#include "core/store/sample_packing.h"

#include <algorithm>

namespace faultline::store {
namespace {

constexpr std::size_t cachedChunks = 64;

} // namespace

void CaseFile::refuseDamaged() const {
    database_->refuseDamaged("the stored text of a source is damaged");
}

std::shared_ptr<const TextChunk> CaseFile::chunkAt(Evidence place) {
    const std::scoped_lock lock(mutex_);
    for (const auto& chunk : recentChunks_) {
        if (chunk->holds(place)) {
            return chunk;
        }
    }
    auto row =
        database_->query("SELECT first_line, zstd FROM text_chunk WHERE source_id = ? AND first_line <= ? "
                         "ORDER BY first_line DESC LIMIT 1",
                         place.source, place.line);
    if (!row.step()) {
        return nullptr;
    }
    std::string text;
    if (!unpack(row.view(1), text)) {
        refuseDamaged();
    }
    auto chunk =
        std::make_shared<const TextChunk>(Evidence{place.source, row.get<LineNumber>(0)}, std::move(text));
    if (!chunk->holds(place)) {
        return nullptr;
    }
    recentChunks_.insert(recentChunks_.begin(), chunk);
    recentChunks_.resize(std::min(recentChunks_.size(), cachedChunks));
    return chunk;
}

std::string CaseFile::blobAt(std::string_view sql, Evidence place) {
    const std::scoped_lock lock(mutex_);
    auto row = database_->query(sql, place.source, place.line);
    if (!row.step()) {
        // The source was removed or read again meanwhile, and a newer snapshot is on its way.
        throw Cancelled();
    }
    return row.text(0);
}

void CaseFile::unpackChunk(Evidence first, std::string& text) {
    if (!unpack(blobAt("SELECT zstd FROM text_chunk WHERE source_id = ? AND first_line = ?", first), text)) {
        refuseDamaged();
    }
}

bool CaseFile::hasLogs() {
    const std::scoped_lock lock(mutex_);
    return database_->integer(
               "SELECT count(*) FROM log WHERE source_id IN (SELECT id FROM published_source)") > 0;
}

std::vector<CaseFile::LogChunk> CaseFile::logChunks(const Source& log) {
    const std::scoped_lock lock(mutex_);
    std::vector<LogChunk> chunks;
    LineNumber next = 1;
    for (auto row = database_->query(
             "SELECT first_line, lines FROM log_chunk WHERE source_id = ? ORDER BY first_line", log.id);
         row.step();) {
        chunks.push_back({{log.id, row.get<LineNumber>(0)}, row.get<std::size_t>(1)});
        if (chunks.back().first.line != next || chunks.back().lines > maxChunkLines) {
            refuseDamaged();
        }
        next += chunks.back().lines;
    }
    if (database_->integer("SELECT count(*) FROM source WHERE id = ?", log.id) == 0) {
        throw Cancelled();
    }
    if (next != log.lines + 1) {
        refuseDamaged();
    }
    return chunks;
}

LogColumns CaseFile::logColumns(const LogChunk& chunk, std::size_t hosts, std::size_t shapes) {
    auto columns = unpackColumns(
        blobAt("SELECT zstd FROM log_chunk WHERE source_id = ? AND first_line = ?", chunk.first),
        chunk.lines);
    if (!columns || std::ranges::max(columns->hosts) >= hosts ||
        std::ranges::max(columns->shapes) >= shapes) {
        refuseDamaged();
    }
    return std::move(*columns);
}

LogShapes CaseFile::logShapes(SourceId log) {
    auto shapes = unpackShapes(blobAt("SELECT shapes FROM log WHERE source_id = ? AND ? = 0", {log}));
    if (!shapes) {
        refuseDamaged();
    }
    return std::move(*shapes);
}

Samples CaseFile::samples(const Sensor& sensor) {
    std::vector<std::string> chunks;
    {
        const std::scoped_lock lock(mutex_);
        for (auto row = database_->query(
                 "SELECT zstd FROM sample_chunk WHERE source_id = ? AND sensor = ? ORDER BY position",
                 sensor.evidence.source, sensor.position);
             row.step();) {
            chunks.push_back(row.text(0));
        }
        if (chunks.empty() &&
            database_->integer("SELECT count(*) FROM source WHERE id = ?", sensor.evidence.source) == 0) {
            throw Cancelled();
        }
    }
    Samples samples;
    if (!std::ranges::all_of(chunks, [&](const auto& chunk) { return unpackSamples(chunk, samples); }) ||
        samples.times.size() != sensor.count || sensor.count == 0) {
        database_->refuseDamaged("the stored samples of a sensor are damaged");
    }
    return samples;
}

} // namespace faultline::store
