#include "core/ingest/copies/continuation.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// Hands out a source's stored text, from some line on, in pieces of any size.
class TextCursor {
public:
    TextCursor(store::CaseFile& file, Evidence start) : file_(&file), next_(start) {}

    /// Empty at the end.
    std::string_view ahead() {
        if (rest_.empty() && (chunk_ = file_->chunkAt(next_))) {
            rest_ = {chunk_->rawLine(next_.line).data(), chunk_->text().data() + chunk_->text().size()};
            next_.line = chunk_->endLine();
        }
        return rest_;
    }
    void skip(std::size_t bytes) { rest_.remove_prefix(bytes); }

private:
    store::CaseFile* file_;
    Evidence next_;
    std::shared_ptr<const TextChunk> chunk_;
    std::string_view rest_;
};

std::string_view folderOf(std::string_view path) {
    return path.substr(0, path.rfind('/') + 1);
}

} // namespace

bool goesOnFrom(store::CaseFile& file, const Source& earlier, LineNumber from, const Source& later) {
    if (from > earlier.lines || earlier.lines - from >= later.lines) {
        return false;
    }
    TextCursor old(file, {earlier.id, from});
    TextCursor grown(file, {later.id, 1});
    while (!old.ahead().empty()) {
        const auto size = std::min(old.ahead().size(), grown.ahead().size());
        if (size == 0 || old.ahead().substr(0, size) != grown.ahead().substr(0, size)) {
            return false;
        }
        old.skip(size);
        grown.skip(size);
    }
    return true;
}

std::optional<LineNumber> lineGoneOnFrom(store::CaseFile& file, const Source& earlier, const Source& later) {
    // A few equal lines where two files meet may have been said twice.
    constexpr LineNumber leastShared = 8;
    constexpr int mostTries = 100;
    const auto start = file.chunkAt({later.id, 1});
    int tries = 0;
    std::shared_ptr<const TextChunk> chunk;
    for (LineNumber line = 1;
         start && (line == 1 || line + leastShared <= earlier.lines + 1) && tries < mostTries; ++line) {
        if (const Evidence place{earlier.id, line}; !chunk || !chunk->holds(place)) {
            chunk = file.chunkAt(place);
        }
        if (chunk && start->rawLine(1).starts_with(chunk->rawLine(line))) {
            if (goesOnFrom(file, earlier, line, later)) {
                return line;
            }
            ++tries;
        }
    }
    return std::nullopt;
}

void takeOverLines(const Source& earlier, LineNumber from, Source& later) {
    auto copies = earlier.provenance.earlierCopies;
    copies.push_back({.path = earlier.path,
                      .identity = earlier.provenance.identity,
                      .hash = earlier.hash,
                      .bytes = earlier.bytes,
                      .lines = earlier.lines,
                      .date = earlier.date,
                      .modified = earlier.modified,
                      .imported = earlier.imported});
    auto& own = later.provenance.earlierCopies;
    for (auto& copy : copies) {
        if (copy.lines >= from) {
            copy.skipped += from - 1;
            copy.lines -= from - 1;
            own.push_back(std::move(copy));
        }
    }
    std::ranges::stable_sort(own, {}, &EarlierCopy::imported);
}

std::optional<Source> copyFromElsewhere(const Source& source) {
    auto copies = source.provenance.earlierCopies;
    while (!copies.empty() &&
           (copies.back().skipped > 0 || copies.back().identity == source.provenance.identity ||
            folderOf(copies.back().path) == folderOf(source.path))) {
        copies.pop_back();
    }
    if (copies.empty()) {
        return std::nullopt;
    }
    const auto copy = copies.back();
    copies.pop_back();
    auto restored = source;
    restored.path = copy.path;
    restored.hash = copy.hash;
    restored.bytes = copy.bytes;
    restored.lines = copy.lines;
    restored.date = copy.date;
    restored.modified = copy.modified;
    restored.imported = copy.imported;
    restored.blankedSecrets = 0;
    restored.provenance = {.identity = copy.identity,
                           .pathHost = source.host,
                           .collected = source.provenance.collected && copy.date,
                           .year = source.provenance.year,
                           .earlierCopies = std::move(copies)};
    return restored;
}

} // namespace faultline::ingest
