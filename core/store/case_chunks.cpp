// The members of CaseFile that unpack what stays in the case until it is asked for: text, columns and
// samples.
#include "core/base/parallel.h"
#include "core/base/progress.h"
#include "core/base/ranges.h"
#include "core/store/case_file.h"
#include "core/store/compression.h"
#include "core/store/log_packing.h"
#include "core/store/sample_packing.h"

#include <algorithm>

namespace faultline::store {
namespace {

constexpr std::size_t cachedChunks = 64;
/// How many lines of a block are put together for a reader who asks for one.
constexpr LineNumber linesPerChunk = 256;

template <typename Entry>
void remember(std::vector<Entry>& recent, Entry entry, std::size_t most) {
    recent.insert(recent.begin(), std::move(entry));
    recent.resize(std::min(recent.size(), most));
}

/// The part of a block that holds `line`, or would.
std::shared_ptr<const TextChunk> chunkOf(const LineBlock& block, Evidence first, LineNumber line) {
    const auto skipped =
        std::min<LineNumber>((line - first.line) / linesPerChunk * linesPerChunk, block.lines());
    std::vector<std::uint32_t> lines(std::min(linesPerChunk, block.lines() - skipped));
    std::iota(lines.begin(), lines.end(), static_cast<std::uint32_t>(skipped));
    std::string text;
    block.appendLines(lines, text);
    return std::make_shared<const TextChunk>(Evidence{first.source, first.line + skipped}, std::move(text));
}

} // namespace

void CaseFile::refuseDamaged() const {
    database_->refuseDamaged("the stored text of a source is damaged");
}

std::shared_ptr<const TextChunk> CaseFile::chunkAt(Evidence place) {
    std::unique_lock lock(mutex_);
    for (const auto& chunk : recent_.chunks) {
        if (chunk->holds(place)) {
            return chunk;
        }
    }
    Evidence first{place.source};
    std::string text;
    bool isBlock = false;
    {
        // Format 4 has every source as plain text.
        auto row = database_->query(
            format_ == currentFormat
                ? "SELECT first_line, length(forms), iif(forms IS NULL, zstd, NULL) FROM text_chunk "
                  "WHERE source_id = ? AND first_line <= ? ORDER BY first_line DESC LIMIT 1"
                : "SELECT first_line, NULL, zstd FROM text_chunk "
                  "WHERE source_id = ? AND first_line <= ? ORDER BY first_line DESC LIMIT 1",
            place.source, place.line);
        if (!row.step()) {
            return nullptr;
        }
        first.line = row.get<LineNumber>(0);
        isBlock = !row.isNull(1);
        if (!isBlock && !unpack(row.view(2), text)) {
            refuseDamaged();
        }
    }
    lock.unlock();
    auto chunk = isBlock ? chunkOf(*lineBlock(first), first, place.line)
                         : std::make_shared<const TextChunk>(first, std::move(text));
    if (!chunk->holds(place)) {
        return nullptr;
    }
    lock.lock();
    remember(recent_.chunks, chunk, cachedChunks);
    return chunk;
}

std::vector<std::string> CaseFile::blobsAt(std::string_view sql, Evidence place, int count) {
    const std::scoped_lock lock(mutex_);
    auto row = database_->query(sql, place.source, place.line);
    if (!row.step()) {
        if (database_->integer("SELECT count(*) FROM source WHERE id = ?", place.source) > 0) {
            refuseDamaged();
        }
        // The source was removed or read again meanwhile, and a newer snapshot is on its way.
        throw Cancelled();
    }
    return mapped(std::views::iota(0, count), [&](int column) { return row.text(column); });
}

LineForms CaseFile::lineForms(Evidence first) {
    auto forms = LineForms::unpack(
        blobsAt("SELECT forms FROM text_chunk WHERE source_id = ? AND first_line = ?", first, 1)[0]);
    if (!forms) {
        refuseDamaged();
    }
    return std::move(*forms);
}

std::unique_ptr<const LineBlock> CaseFile::lineBlock(Evidence first, LineForms forms) {
    const auto blobs =
        blobsAt("SELECT stamps, zstd FROM text_chunk WHERE source_id = ? AND first_line = ?", first, 2);
    auto block = LineBlock::unpack(std::move(forms), blobs[0], blobs[1]);
    if (!block) {
        refuseDamaged();
    }
    return block;
}

std::shared_ptr<const LineBlock> CaseFile::lineBlock(Evidence first) {
    std::unique_lock lock(mutex_);
    if (const auto found = std::ranges::find(recent_.blocks, first, &Recent::Block::first);
        found != recent_.blocks.end()) {
        return found->second;
    }
    lock.unlock();
    const std::shared_ptr block = lineBlock(first, lineForms(first));
    lock.lock();
    remember(recent_.blocks, {first, block}, cachedBlocks);
    return block;
}

bool CaseFile::hasLogs() {
    const std::scoped_lock lock(mutex_);
    return database_->integer(
               "SELECT count(*) FROM log WHERE source_id IN (SELECT id FROM published_source)") > 0;
}

LogColumns CaseFile::logColumns(Evidence first, std::size_t lines, ListSizes sizes) {
    const auto blobs = blobsAt("SELECT log_chunk.zstd, stamps FROM log_chunk JOIN text_chunk "
                               "USING (source_id, first_line) WHERE source_id = ? AND first_line = ?",
                               first, 2);
    auto columns = unpackColumns(blobs[0], blobs[1], lines);
    if (!columns || maxOf(columns->hosts, std::identity()) >= sizes.hosts ||
        maxOf(columns->shapes, std::identity()) >= sizes.shapes) {
        refuseDamaged();
    }
    return std::move(*columns);
}

LogIndex CaseFile::logIndex(const Source& log, ListSizes sizes) {
    auto index = unpackIndex(blobsAt("SELECT blocks FROM log WHERE source_id = ? AND ? = 0", {log.id}, 1)[0],
                             sizes.hosts, sizes.shapes);
    if (!index ||
        sumOf(index->blocks, [](const auto& block) { return LineNumber{block.lines}; }) != log.lines) {
        refuseDamaged();
    }
    return std::move(*index);
}

LogIndex CaseFile::makeLogIndex(SourceId log, const LogClock& clock, ListSizes sizes) {
    std::vector<std::pair<LineNumber, std::size_t>> blocks;
    {
        const std::scoped_lock lock(mutex_);
        for (auto row = database_->query(
                 "SELECT first_line, lines FROM log_chunk WHERE source_id = ? ORDER BY first_line", log);
             row.step();) {
            blocks.emplace_back(row.get<LineNumber>(0), row.get<std::size_t>(1));
        }
    }
    LogIndexer indexer(clock, sizes.shapes);
    for (auto rest = std::span(blocks); !rest.empty();) {
        std::vector<LogColumns> batch(std::min(rest.size(), 2 * coreCount()));
        parallelFor(batch.size(), [&](std::size_t at) {
            batch[at] = logColumns({log, rest[at].first}, rest[at].second, sizes);
        });
        std::ranges::for_each(batch, [&](auto& columns) { indexer.add(std::move(columns)); });
        rest = rest.subspan(batch.size());
    }
    return indexer.finish();
}

LogShapes CaseFile::logShapes(SourceId log) {
    auto shapes = unpackShapes(blobsAt("SELECT shapes FROM log WHERE source_id = ? AND ? = 0", {log}, 1)[0]);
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
