#include "core/ingest/import_run.h"

#include "core/ingest/bundles/bundle.h"
#include "core/ingest/copies/continuation.h"
#include "core/ingest/copies/superseding.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/source_text.h"
#include "core/model/text.h"

#include <re2/re2.h>

#include <utility>

namespace faultline::ingest {
namespace {

/// What is known of one file counts for more than what the user said of them all.
ReadOptions withContext(ReadOptions options, const FileContext& context) {
    // A zone knows of daylight saving, which one moment's offset does not.
    const bool zoneFits =
        !options.zone.empty() && context.zone.find_first_of("+-") == 0 && context.time &&
        Zone(options.zone).offsetsAt(*context.time) == Zone(context.zone).offsetsAt(*context.time);
    options.zone = context.zone.empty() || zoneFits ? options.zone : context.zone;
    options.host = context.host.empty() ? options.host : context.host;
    options.boot = context.boot;
    options.onlyHost = context.onlyHost;
    options.isExcerpt = context.isExcerpt;
    return options;
}

/// The user's own log formats come with every import, and are no choice for this one.
bool choosesAny(ReadOptions options) {
    options.patterns.clear();
    return options != ReadOptions();
}

bool isOfNoTool(const Source& source) {
    return source.format.empty() || source.status == SourceStatus::skipped ||
           isTableOfAnything(source.format);
}

/// The first release read a bundle's files as any others, and kept none of those that describe them. Their
/// paths still tell the node.
ReadOptions withBundleHost(const Source& source) {
    auto options = source.options;
    for (const auto& found : {collectionAround(source.path), sosReportAround(source.path)}) {
        const auto context =
            found ? found->bundle->contextOf(source.path.substr(found->rootLength)) : std::nullopt;
        if (context && source.provenance.identity.empty() && options.host.empty() &&
            source.format != slurmctldFormat.name) {
            options.host = context->host;
            options.onlyHost = context->onlyHost;
        }
    }
    return options;
}

/// Null if it was read by none, or by one of the user's own.
const Format* formatOf(const Source& source) {
    const auto found = std::ranges::find(formats(), source.format, &Format::name);
    return found == formats().end() ? nullptr : *found;
}

bool isLog(const Source& source) {
    return !source.options.patterns.empty() || (formatOf(source) != nullptr && formatOf(source)->isLog());
}

/// Older formats stored the tables that waited for their columns. One of results stays, since its file may be
/// gone.
bool mayListLogins(store::CaseFile& file, const Source& unread) {
    static const RE2 sign(
        R"((?i)\b\d{1,3}(?:\.\d{1,3}){3}\b|login|passw|(?:\b|_)pwd?\b|admin|\broot\b|secret|token|credential)",
        RE2::Latin1);
    const auto start = file.chunkAt({unread.id, 1});
    return start && RE2::PartialMatch(start->text(), sign);
}

std::string identityAt(std::string_view location) {
    return location.empty() ? std::string(pipeIdentity) : hashOf(location);
}

} // namespace

ImportRun::ImportRun(store::CaseFile& file, ReadOptions options, Progress& progress)
    : options_(std::move(options)), zone_(options_.zone), progress_(&progress), file_(&file), pending_(file) {
    // A mistake in the site's own list must stop the import, and not be blamed on a file.
    catalog::secretList();
    for (auto& source : file.sources()) {
        // Copies of a file are in the order of their imports, also if another machine's clock was ahead.
        start_ = std::max(start_, source.imported + std::chrono::microseconds(1));
        sources_.add(std::move(source));
    }
}

void ImportRun::visit(const Origin& origin, ByteStream& content) {
    importFile(origin, content, options_, start_);
}

void ImportRun::reject(const Origin& origin, SourceStatus status, std::string_view cause) {
    Reading file{{.id = pending_.beginSource(), .path = origin.path, .imported = start_, .status = status}};
    file.source.warnings.push_back(fmt::format("{}: {}", origin.path, cause));
    pool_.then([this, file]() mutable {
        settleAgainstTwin(file, false);
        outcome_.push_back(&finish(file));
    });
}

void ImportRun::importFile(const Origin& origin, ByteStream& content, const ReadOptions& asked,
                           Time imported) {
    const auto& context = origin.context;
    FileText text(content);
    auto file = read(
        {.path = origin.path,
         .date = context.time ? context.time : dateInPath(origin.innerPath(), zone_),
         .modified = context.time ? context.time : origin.modified,
         .imported = imported,
         .provenance = {.identity = identityAt(origin.location),
                        .outerLength = origin.outerLength,
                        .pathHost = origin.pathHost,
                        .collected = context.time.has_value()},
         .options = withContext(choosesAny(asked) ? asked : optionsOfEarlierCopy(origin, text), context)},
        origin, text, Keep::ifRead);
    pool_.then([this, file, hasOptions = choosesAny(asked)] {
        if (file->origin.context.mayBeAnything && isOfNoTool(file->source)) {
            pending_.finishSource({.id = file->source.id, .status = SourceStatus::skipped}, {});
            pending_.retire(file->source.id);
            return;
        }
        if (file->log && file->source.usable()) {
            file->log->conclude(file->source, file->origin);
        }
        settleAgainstTwin(*file, hasOptions);
        outcome_.push_back(&finish(*file));
    });
    importSections(*file, asked);
}

void ImportRun::importSections(Reading& file, ReadOptions asked) {
    asked.format.clear();
    for (auto& section : std::exchange(file.content.sections, {})) {
        auto inner = file.origin.member(section.name, file.origin.modified);
        inner.pathHost = hostOfPath(file.origin);
        inner.context = section.context.within(file.origin.context);
        PieceStream text(std::move(section.text));
        importFile(inner, text, asked, file.source.imported);
    }
}

/// A file that starts as it did is read as it was. One that was rotated or overwritten keeps only its zone.
ReadOptions ImportRun::optionsOfEarlierCopy(const Origin& origin, FileText& text) {
    auto options = options_;
    std::string_view location = origin.location;
    const auto* earlier = location.empty() ? nullptr : sources_.lastAt(identityAt(location));
    if (earlier != nullptr && earlier->kept && choosesAny(earlier->options)) {
        if (const auto start = file_->chunkAt({earlier->id, 1});
            start && text.text().peek(start->rawLine(1).size()).starts_with(start->rawLine(1))) {
            const auto patterns = std::exchange(options, earlier->options).patterns;
            options.patterns.insert(options.patterns.end(), patterns.begin(), patterns.end());
            return options;
        }
    }
    // As messages.1.gz and messages-20260301 are of messages.
    for (auto end = location.find_last_of(".-/");
         earlier == nullptr && end != std::string_view::npos && location[end] != '/';
         end = location.find_last_of(".-/")) {
        location = location.substr(0, end);
        earlier = sources_.lastAt(identityAt(location));
    }
    options.zone = earlier != nullptr ? earlier->options.zone : "";
    return options;
}

std::shared_ptr<ImportRun::Reading> ImportRun::read(Source source, const Origin& origin, FileText& text,
                                                    Keep keep) {
    source.id = pending_.beginSource();
    auto file = std::make_shared<Reading>(Reading{std::move(source), origin});
    const auto keeper = [&](const Format* format, const Sample& sample) -> LineReader::Keep {
        if (format != nullptr && format->isLog()) {
            // A controller's log is not about the node on which it lay.
            if (!format->log.hostMayBeInPath && !origin.context.host.empty()) {
                file->source.options.host.clear();
            }
            file->log = std::make_shared<LogReading>(file->source.id, format->log.parserFor(sample),
                                                     format->log.hostMayBeInPath, sample.relay());
        }
        return [&](LineNumber firstLine, std::string_view lines) {
            progress_->throwIfCancelled();
            if (file->log) {
                file->log->add(firstLine, std::string(lines), pool_, pending_);
            } else {
                pending_.addText(file->source.id, firstLine, lines);
            }
        };
    };
    file->content = readSource(file->source, origin, text, keep, keeper);
    file->rawHash = text.rawHash();
    return file;
}

std::shared_ptr<ImportRun::Reading> ImportRun::reread(const Source& earlier, const ReadOptions& options,
                                                      ByteStream& content) {
    Source source{.path = earlier.path,
                  .date = earlier.date,
                  .modified = earlier.modified,
                  .imported = earlier.imported,
                  .provenance = earlier.provenance,
                  .options = options,
                  .blankedSecrets = earlier.kept ? earlier.blankedSecrets : 0};
    source.provenance.year = options.year == earlier.options.year ? earlier.provenance.year : std::nullopt;
    // Such a date may be one that its reader gave it, for want of any other.
    if (!earlier.provenance.collected && earlier.date == earlier.modified.value_or(earlier.imported)) {
        source.date = dateInPath(originOf(earlier).innerPath(), Zone(options.zone));
    }
    // A log that was restated on its way in now looks like one of another format.
    if (earlier.kept && options.format.empty() && formatOf(earlier) != nullptr &&
        formatOf(earlier)->rewrite != nullptr && isLog(earlier)) {
        source.options.format = earlier.format;
    }
    FileText text(content);
    auto file = read(std::move(source), originOf(earlier), text, earlier.kept ? Keep::always : Keep::ifRead);
    file->source.options.format = options.format;
    pool_.finish();
    if (file->log && file->source.usable()) {
        file->log->conclude(file->source, file->origin);
    }
    file->source.hash = text.blankedSecrets() > 0 ? file->source.hash : earlier.hash;
    file->source.bytes = earlier.bytes;
    if (file->source.format == earlier.format) {
        // They are sources already.
        file->content.sections.clear();
    }
    return file;
}

std::shared_ptr<ImportRun::Reading> ImportRun::rereadStored(const Source& earlier) {
    auto text = storedText(*file_, earlier);
    return reread(earlier, earlier.options, text);
}

void ImportRun::readAgain(const Source& earlier, const ReadOptions& options) {
    withContentOf(*file_, earlier, [&](ByteStream& content) {
        const auto file = reread(earlier, options, content);
        outcome_.push_back(&finish(*file));
        retire(file->source.usable() ? earlier : file->source);
        importSections(*file, options);
    });
}

void ImportRun::carryOver(store::CaseFile& from, const Source& earlier, const Source* holder) {
    pool_.finish();
    if (holder == nullptr) {
        Reading listed{earlier};
        listed.source.id = pending_.beginSource();
        outcome_.push_back(&finish(listed));
        return;
    }
    auto source = earlier;
    source.kept = true;
    source.provenance.cut = holder->provenance.cut;
    auto stored = storedText(from, *holder);
    PieceStream text([&] {
        std::string piece;
        stored.appendTo(piece);
        progress_->advance(piece.size());
        return piece;
    });
    const auto file = reread(source, withBundleHost(source), text);
    if (earlier.status == SourceStatus::duplicate) {
        settleAgainstTwin(*file, false);
        file->source.kept = file->source.usable();
    } else if (!earlier.usable() && !file->source.usable() && mayListLogins(from, earlier)) {
        file->source.kept = false;
        file->source.hash = earlier.hash;
        file->source.blankedSecrets = 0;
    }
    outcome_.push_back(&finish(*file));
    importSections(*file, earlier.options);
}

void ImportRun::remove(std::span<const Source> sources) {
    for (const auto& source : sources) {
        retire(source);
        for (const auto* duplicate :
             source.usable() ? sources_.duplicatesOf(source) : std::vector<Source*>()) {
            retire(*duplicate);
        }
    }
    // What they had taken the place of comes back.
    for (const auto& source : sources) {
        if (const auto restored = copyFromElsewhere(source)) {
            finish(*rereadStored(*restored));
        }
        if (const auto* before = sources_.copyBefore(source);
            source.usable() && before != nullptr && before->kept && !isLog(*before)) {
            finish(*rereadStored(*before));
            retire(*before);
        }
    }
}

Source& ImportRun::finish(Reading& file) {
    pending_.finishSource(file.source, file.content.records);
    auto& source = sources_.add(file.source);
    if (file.log && source.usable()) {
        file.log->store(pending_);
        logs_.push_back({&source, file.log->dates()});
    }
    written_.push_back(&source);
    return source;
}

void ImportRun::retire(const Source& source) {
    pending_.retire(source.id);
    sources_.drop(source);
}

void ImportRun::settleAgainstTwin(Reading& file, bool hasOptions) {
    auto& source = file.source;
    // A file that was not read before is tried afresh, and listed once.
    for (const auto* unused : sources_.unusedAt(source)) {
        retire(*unused);
    }
    const auto* twin = sources_.twinOf(source, source.hash);
    twin = twin != nullptr ? twin : sources_.twinOf(source, file.rawHash);
    if (twin == nullptr) {
        return;
    }
    const bool isWhole = twin->hash == source.hash || twin->hash == file.rawHash;
    const auto* overwriter = sources_.copyAfter(*twin);
    if (isWhole && !file.log && source.usable() && source.isSameFile(*twin) && overwriter != nullptr &&
        overwriter->isSameFile(source)) {
        // The file is back at what it was, which is again its latest state.
        retire(*twin);
        return;
    }
    const bool newOptions = isWhole && hasOptions && source.options != twin->options;
    if (newOptions && source.usable()) {
        news_[source.id] = "read again with these options, in place of the earlier reading";
        source.imported = twin->imported;
        source.provenance.earlierCopies = twin->provenance.earlierCopies;
        retire(*twin);
        return;
    }
    const bool isListed = source.path == twin->path || source.isSameFile(*twin);
    if (!newOptions) {
        source.status = SourceStatus::duplicate;
        source.format = twin->format;
        source.warnings = {source.path +
                           (isListed ? ": already in the case"
                                     : (isWhole ? ": the same as " : ": the start of ") + twin->path)};
        source.records = source.skippedLines = source.blankedSecrets = 0;
    }
    source.kept = source.needsColumns = false;
    if (isListed) {
        retire(source);
    }
}

void ImportRun::takeOverGrownCopies(Source& source) {
    if (auto* before = sources_.copyBefore(source); before != nullptr && before->kept) {
        if (isLog(source) && isLog(*before)) {
            if (const auto from = lineGoneOnFrom(*file_, *before, source)) {
                takeOver(*before, *from, source);
            }
        } else if (before->date == source.date && goesOnFrom(*file_, *before, 1, source)) {
            takeOver(*before, 1, source);
        }
    }
    for (auto* other : sources_.openingLike(source)) {
        auto options = other->options;
        options.year = source.options.year ? options.year : std::nullopt;
        if (options == source.options && goesOnFrom(*file_, *other, 1, source)) {
            takeOver(*other, 1, source);
        }
    }
}

void ImportRun::takeOver(Source& earlier, LineNumber from, Source& later) {
    takeOverLines(earlier, from, later);
    news_[later.id] = fmt::format("goes on from the earlier copy{}, with {}",
                                  earlier.path == later.path ? "" : " " + earlier.path,
                                  counted(later.lines - (earlier.lines + 1 - from), "new line"));
    if (from > 1) {
        auto start = earlier;
        start.lines = from - 1;
        start.provenance.cut.clear();
        finish(*rereadStored(start));
    } else if (!later.provenance.year &&
               (!later.options.year || later.options.year == earlier.options.year)) {
        later.provenance.year = earlier.provenance.year;
    }
    pending_.updateSource(later);
    retire(earlier);
}

void ImportRun::settleAgainstLaterCopy(const Source& earlier) {
    const auto* later = sources_.holds(earlier) ? sources_.copyAfter(earlier) : nullptr;
    if (later == nullptr || !earlier.kept || !later->kept || isLog(earlier) || isLog(*later)) {
        return;
    }
    const auto file = rereadStored(earlier);
    auto latest = *later;
    auto stream = storedText(*file_, latest);
    FileText text(stream);
    const auto now = readSource(latest, originOf(latest), text, Keep::ifRead,
                                [](auto*, auto&) { return LineReader::Keep(); });
    dropSuperseded(file->content.records, now.records, later->isSameFile(earlier));
    file->source.records = countRecords(file->content.records);
    const bool isSpent = file->source.records == 0 && earlier.records > 0;
    news_[later->id] = isSpent ? "takes the place of the earlier copy"
                               : fmt::format("supersedes the earlier copy, which keeps {} as history",
                                             counted(file->source.records, "record"));
    const auto& left = finish(*file);
    std::ranges::replace_if(
        outcome_, [&](const Source* each) { return each->id == earlier.id; }, written_.back());
    retire(earlier);
    if (isSpent) {
        retire(left);
    }
}

std::vector<Source> ImportRun::publish() {
    pool_.finish();
    auto arrivals = written_;
    std::erase_if(arrivals, [](const Source* source) { return !source->usable() || !source->kept; });
    for (auto* source : arrivals) {
        if (sources_.holds(*source)) {
            takeOverGrownCopies(*source);
        }
    }
    std::map<std::pair<Time, SourceId>, const Source*> superseded;
    for (const auto* source : arrivals) {
        for (const auto* copy : {source, static_cast<const Source*>(sources_.copyBefore(*source))}) {
            if (copy != nullptr) {
                superseded[{copy->imported, copy->id}] = copy;
            }
        }
    }
    for (const auto& [age, source] : superseded) {
        settleAgainstLaterCopy(*source);
    }
    std::erase_if(logs_, [&](const FinishedLog& log) { return !sources_.holds(*log.source); });
    if (!logs_.empty()) {
        dateLogs(logs_, file_->datedSpans(), pending_);
    }
    progress_->throwIfCancelled();
    pending_.publish();

    std::vector<Source> outcome;
    outcome.reserve(outcome_.size());
    for (const auto* source : outcome_) {
        auto& told = outcome.emplace_back(*source);
        if (const auto found = news_.find(told.id); found != news_.end()) {
            told.warnings.push_back(told.path + ": " + found->second);
        }
    }
    return outcome;
}

} // namespace faultline::ingest
