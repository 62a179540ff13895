// The members of ImportRun that reconcile a file with the case's other copies of it.
#include "core/base/text.h"
#include "core/ingest/copies/superseding.h"
#include "core/ingest/import_run.h"
#include "core/ingest/limits.h"
#include "core/ingest/source_text.h"

#include <algorithm>
#include <utility>

namespace faultline::ingest {
namespace {

/// How many later copies a copy is compared with. Each of them must be parsed at every import.
constexpr int copiesInReach = 8;

} // namespace

/// A file reuses its earlier copy's options if it starts with the same line or, for a log, with any line of
/// that copy. A file that was rotated or overwritten reuses only the zone.
ReadOptions ImportRun::optionsOfEarlierCopy(const Origin& origin, FileText& text) {
    auto options = options_;
    std::string_view location = origin.location;
    const auto* earlier = location.empty() ? nullptr : sources_.lastAt(identityAt(location));
    if (const auto former = formerPaths_.find(origin.location);
        earlier == nullptr && former != formerPaths_.end()) {
        earlier = sources_.lastAt(former->second);
    }
    if (earlier != nullptr && earlier->kept && earlier->options.choosesAny()) {
        auto searched = *earlier;
        searched.lines = isLog(*earlier) ? earlier->lines : 1;
        if (hasFirstLineOf(*file_, searched, text.text().peek(detectedBytes))) {
            const auto patterns = std::exchange(options, earlier->options).patterns;
            options.patterns.insert(options.patterns.end(), patterns.begin(), patterns.end());
            return options;
        }
    }
    // Tries the name without its suffixes: messages.1.gz and messages-20260301 are copies of messages.
    for (auto end = location.find_last_of(".-/");
         earlier == nullptr && end != std::string_view::npos && location[end] != '/';
         end = location.find_last_of(".-/")) {
        location = location.substr(0, end);
        earlier = sources_.lastAt(identityAt(location));
    }
    options.zone = earlier != nullptr ? earlier->options.zone : "";
    return options;
}

void ImportRun::settleAgainstTwin(Reading& file, bool hasOptions) {
    auto& source = file.source;
    // Drops the entries of earlier failed or skipped imports of this file, so that it is listed once.
    for (const auto* unused : sources_.unusedAt(source)) {
        retire(*unused);
    }
    const Source* twin = nullptr;
    for (const auto& hash : {source.hash, file.rawHash}) {
        twin = twin != nullptr ? twin : sources_.earlierReadingOf(source, hash);
        twin = twin != nullptr ? twin : sources_.twinOf(source, hash);
    }
    if (twin == nullptr) {
        return;
    }
    const bool isWhole = twin->hash == source.hash || twin->hash == file.rawHash;
    const auto* overwriter = sources_.copyAfter(*twin);
    if (isWhole && !file.log && source.usable() && source.isSameFile(*twin) && overwriter != nullptr &&
        overwriter->isSameFile(source)) {
        // The file has reverted to an earlier content, which must now count as its latest.
        retire(*twin);
        return;
    }
    const bool newOptions = isWhole && hasOptions && source.options != twin->options;
    // The host differs if the user named another part of the path, or if a case's upgrade had to guess.
    const bool newHost =
        source.host != twin->host && (!source.host.empty() || twin->provenance.identity.empty());
    if ((newOptions || newHost) && source.usable()) {
        news_[source.id] = fmt::format("read again{}, in place of the earlier reading",
                                       newOptions ? " with these options" : "");
        source.imported = twin->imported;
        source.provenance.earlierCopies = twin->provenance.earlierCopies;
        source.provenance.earlierLines = twin->provenance.earlierLines;
        retire(*twin);
        return;
    }
    const bool isListed = source.path == twin->path || source.hasPathOf(*twin) || source.isSameFile(*twin);
    if (!newOptions) {
        source.status = SourceStatus::duplicate;
        source.format = twin->format;
        source.warnings = {source.path +
                           (isListed ? ": already in the case"
                                     : (isWhole ? ": the same as " : ": its lines are in ") + twin->path)};
        source.records = source.skippedLines = source.blankedSecrets = 0;
    }
    source.kept = source.needsColumns = false;
    if (isListed) {
        retire(source);
    }
}

void ImportRun::remove(std::span<const Source> sources) {
    for (const auto& source : sources) {
        retire(source);
        for (const auto* duplicate :
             source.usable() ? sources_.duplicatesOf(source) : std::vector<Source*>()) {
            retire(*duplicate);
        }
    }
    // Restores the copies that the removed sources had replaced.
    for (const auto& source : sources) {
        if (const auto restored = copyFromElsewhere(source)) {
            finish(*rereadStored(*restored));
        }
        unsettleCopiesBefore(source);
    }
}

void ImportRun::settleCopies() {
    auto arrivals = written_;
    std::erase_if(arrivals, [](const Source* source) { return !source->usable() || !source->kept; });
    for (auto* source : arrivals) {
        if (sources_.holds(*source)) {
            takeOverGrownCopies(*source);
        }
    }
    for (const auto* source : arrivals) {
        if (sources_.copyAfter(*source) != nullptr) {
            unsettled_[{source->imported, source->id}] = source;
        }
        unsettleCopiesBefore(*source);
    }
    for (const auto& [age, source] : unsettled_) {
        if (sources_.holds(*source) && source->kept && !isLog(*source)) {
            settleAgainstLaterCopies(*source);
        }
    }
}

void ImportRun::takeOverGrownCopies(Source& source) {
    if (const auto* before = sources_.copyBefore(source); before != nullptr && before->kept) {
        const auto found = findContinuation(*file_, *before, source);
        if (found && ((isLog(source) && isLog(*before)) || (found->isStart && before->date == source.date))) {
            takeOver(*before, *found, source);
        }
    }
    for (const auto* other : sources_.openingLike(source)) {
        auto options = other->options;
        options.year = source.options.year ? options.year : std::nullopt;
        const auto found =
            options == source.options ? findContinuation(*file_, *other, source) : std::nullopt;
        if (found && found->isStart) {
            takeOver(*other, *found, source);
        }
    }
}

void ImportRun::takeOver(const Source& earlier, const Continuation& continuation, Source& later) {
    takeOverLines(earlier, continuation, later);
    const auto shared = std::min(earlier.lines + 1 - continuation.from, later.lines);
    news_[later.id] = fmt::format("goes on from the earlier copy{}, with {}",
                                  earlier.path == later.path ? "" : " " + earlier.path,
                                  counted(later.lines - shared, "new line"));
    if (continuation.from > 1) {
        auto start = earlier;
        start.lines = continuation.from - 1;
        start.provenance.cut.clear();
        finish(*rereadStored(start));
    } else if (!later.provenance.year &&
               (!later.options.year || later.options.year == earlier.options.year)) {
        later.provenance.year = earlier.provenance.year;
    }
    pending_.updateSource(later);
    retire(earlier);
}

void ImportRun::unsettleCopiesBefore(const Source& source) {
    const auto* copy = source.usable() && !isLog(source) ? sources_.copyBefore(source) : nullptr;
    for (int count = 0; copy != nullptr && count < copiesInReach;
         ++count, copy = sources_.copyBefore(*copy)) {
        unsettled_[{copy->imported, copy->id}] = copy;
    }
}

const Records& ImportRun::allRecordsOf(const Source& source) {
    const auto [entry, isNew] = allRecords_.try_emplace(source.id);
    if (isNew) {
        auto again = source;
        auto stored = storedText(*file_, source);
        FileText text(stored);
        entry->second = readSource(again, originOf(source), text, Keep::ifRead, [](const Detected&) {
                            return LineReader::Keep();
                        }).records;
    }
    return entry->second;
}

void ImportRun::settleAgainstLaterCopies(const Source& earlier) {
    auto records = allRecordsOf(earlier);
    std::size_t struckOut = 0;
    const auto* previous = &earlier;
    for (int count = 0; count < copiesInReach; ++count) {
        auto* next = sources_.copyAfter(*previous);
        if (next == nullptr || !next->kept || isLog(*next)) {
            break;
        }
        const auto outcome = dropSuperseded(
            records, {&allRecordsOf(*previous), &allRecordsOf(*next), next->isSameFile(earlier)});
        struckOut += outcome.struckOut;
        if (previous == &earlier && next->imported == start_) {
            news_[next->id] = fmt::format("supersedes the earlier copy, which keeps {} as history{}",
                                          counted(countRecords(records), "record"),
                                          struckOut > 0 ? fmt::format(" and loses {} that this copy lacks",
                                                                      counted(struckOut, "record"))
                                                        : "");
            if (outcome.isEdit && next->provenance.earlierLines.empty()) {
                next->provenance.earlierLines = uneditedLines(*file_, earlier, *next);
                pending_.updateSource(*next);
            }
        }
        previous = next;
    }
    allRecords_.erase(earlier.id);

    const auto left = countRecords(records);
    if (left == earlier.records) {
        return;
    }
    // A copy with rows that a later one deleted stays, so that they come back if the later one is removed.
    if (left > 0 || struckOut > 0) {
        const auto file = rereadStored(earlier);
        // What only adds detail is not counted. It goes with the last of the records that it came with.
        file->content.records = left > 0 ? std::move(records) : Records();
        file->source.records = left;
        std::ranges::replace_if(
            outcome_, [&](const Source* each) { return each->id == earlier.id; }, &finish(*file));
    }
    retire(earlier);
}

} // namespace faultline::ingest
