#include "core/ingest/copies/continuation.h"

#include <algorithm>
#include <unordered_map>

namespace faultline::ingest {
namespace {

/// A source's stored lines, for reading in order.
class StoredLines {
public:
    StoredLines(store::CaseFile& file, const Source& source) : file_(&file), source_(&source) {}

    /// The line with its line end; empty past the last line. Valid until the next call.
    std::string_view operator[](LineNumber line) {
        if (const Evidence place{source_->id, line}; !chunk_ || !chunk_->holds(place)) {
            chunk_ = line <= source_->lines ? file_->chunkAt(place) : nullptr;
        }
        return chunk_ ? chunk_->rawLine(line) : "";
    }

private:
    store::CaseFile* file_;
    const Source* source_;
    std::shared_ptr<const TextChunk> chunk_;
};

bool isJournalHeading(std::string_view line) {
    return line.starts_with("-- Logs begin at ") || line.starts_with("-- Journal begins at ");
}

void addLine(std::vector<EarlierLines>& lines, LineNumber line, Time imported) {
    if (!lines.empty() && lines.back().last + 1 == line && lines.back().imported == imported) {
        lines.back().last = line;
    } else {
        lines.push_back({line, line, imported});
    }
}

std::optional<Continuation> continuationFrom(store::CaseFile& file, const Source& earlier, LineNumber from,
                                             const Source& later) {
    StoredLines old(file, earlier);
    StoredLines grown(file, later);
    Continuation found{.from = from};
    LineNumber at = 0;
    for (auto line = from; line <= earlier.lines; ++line) {
        // The last line of the earlier copy may be cut short.
        do {
            ++at;
        } while (at <= later.lines && !grown[at].starts_with(old[line]));
        if (at > later.lines) {
            return std::nullopt;
        }
        addLine(found.lines, at, earlier.importedAt(line));
    }
    found.isStart = from == 1 && at == earlier.lines;
    return found;
}

std::string_view folderOf(std::string_view path) {
    return path.substr(0, path.rfind('/') + 1);
}

} // namespace

std::optional<Continuation> findContinuation(store::CaseFile& file, const Source& earlier,
                                             const Source& later) {
    // The least overlap that counts. A few equal lines where two files meet may have been logged twice.
    constexpr LineNumber leastShared = 8;
    constexpr int mostTries = 8;
    StoredLines old(file, earlier);
    StoredLines grown(file, later);
    const LineNumber first = isJournalHeading(old[1]) ? 2 : 1;
    const std::string start(grown[isJournalHeading(grown[1]) ? 2 : 1]);
    int tries = 0;
    for (auto line = first;
         line <= earlier.lines && (line == first || line + leastShared <= earlier.lines + 1); ++line) {
        if (!start.starts_with(old[line])) {
            continue;
        }
        if (auto found = continuationFrom(file, earlier, line, later)) {
            found->from = line == first ? 1 : line;
            return found;
        }
        if (++tries == mostTries) {
            break;
        }
    }
    return std::nullopt;
}

void takeOverLines(const Source& earlier, const Continuation& continuation, Source& later) {
    auto copies = earlier.provenance.earlierCopies;
    copies.push_back({.path = earlier.path,
                      .identity = earlier.provenance.identity,
                      .hash = earlier.hash,
                      .bytes = earlier.bytes,
                      .lines = earlier.lines,
                      .date = earlier.date,
                      .modified = earlier.modified,
                      .imported = earlier.imported});
    // Copies with no line left are forgotten, or repeated exports of a sliding window would pile them up.
    const auto oldest = std::ranges::min(continuation.lines, {}, &EarlierLines::imported).imported;
    auto& own = later.provenance;
    for (auto& copy : copies) {
        copy.lines = continuation.isStart ? copy.lines : 0;
        if (copy.imported >= oldest) {
            own.earlierCopies.push_back(std::move(copy));
        }
    }
    std::ranges::stable_sort(own.earlierCopies, {}, &EarlierCopy::imported);

    std::vector<EarlierLines> merged;
    auto shared = continuation.lines.begin();
    for (LineNumber line = 1; line <= later.lines; ++line) {
        shared += shared != continuation.lines.end() && shared->last < line ? 1 : 0;
        const bool isShared = shared != continuation.lines.end() && shared->first <= line;
        if (const auto first = std::min(later.importedAt(line), isShared ? shared->imported : later.imported);
            first < later.imported) {
            addLine(merged, line, first);
        }
    }
    own.earlierLines = std::move(merged);
}

std::vector<EarlierLines> uneditedLines(store::CaseFile& file, const Source& earlier, const Source& later) {
    const auto hashOfLine = [](std::string_view line) {
        return std::hash<std::string_view>()(withoutLineEnd(line));
    };
    StoredLines old(file, earlier);
    std::unordered_map<std::size_t, Time> imported;
    for (LineNumber line = 1; line <= earlier.lines; ++line) {
        imported[hashOfLine(old[line])] = earlier.importedAt(line);
    }
    StoredLines edited(file, later);
    std::vector<EarlierLines> lines;
    for (LineNumber line = 1; line <= later.lines; ++line) {
        if (const auto found = imported.find(hashOfLine(edited[line])); found != imported.end()) {
            addLine(lines, line, found->second);
        }
    }
    return lines;
}

bool hasFirstLineOf(store::CaseFile& file, const Source& source, std::string_view text) {
    text.remove_prefix(isJournalHeading(text) ? text.find('\n') + 1 : 0);
    StoredLines lines(file, source);
    for (LineNumber line = 1; line <= source.lines; ++line) {
        if (text.starts_with(lines[line])) {
            return true;
        }
    }
    return false;
}

std::optional<Source> copyFromElsewhere(const Source& source) {
    auto copies = source.provenance.earlierCopies;
    while (!copies.empty() &&
           (copies.back().lines == 0 || copies.back().identity == source.provenance.identity ||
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
                           .earlierCopies = std::move(copies),
                           .earlierLines = source.provenance.earlierLines};
    return restored;
}

} // namespace faultline::ingest
