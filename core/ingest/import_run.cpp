#include "core/ingest/import_run.h"

#include "core/catalog/output_patterns.h"
#include "core/ingest/bundles/bundle.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/source_text.h"

#include <re2/re2.h>

#include <utility>

namespace faultline::ingest {
namespace {

/// What a bundle says of one file overrides the options that the user gave for the whole import.
ReadOptions withContext(ReadOptions options, const FileContext& context) {
    // The user's zone is kept if it agrees with the bundle's offset, since a zone also knows daylight saving.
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

bool isOfNoTool(const Source& source) {
    return source.format.empty() || source.status == SourceStatus::skipped ||
           source.format == jobOutputFormat.name || isTableOfAnything(source.format);
}

/// The first release imported a bundle's files as ordinary ones and dropped the files that describe them, so
/// the node must be taken from the path.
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

/// Case format 4 stored tables whose columns were unassigned. One that may list logins is dropped from
/// the case; any other stays, since its file may be gone.
bool mayListLogins(store::CaseFile& file, const Source& unread) {
    static const RE2 sign(
        R"((?i)\b\d{1,3}(?:\.\d{1,3}){3}\b|login|passw|(?:\b|_)pwd?\b|admin|\broot\b|secret|token|credential)",
        RE2::Latin1);
    const auto start = file.chunkAt({unread.id, 1});
    return start && RE2::PartialMatch(start->text(), sign);
}

} // namespace

ImportRun::ImportRun(store::CaseFile& file, ReadOptions options, Progress& progress)
    : options_(std::move(options)), zone_(options_.zone), progress_(&progress), file_(&file), pending_(file) {
    // Loaded now, so that a mistake in the site's own files stops the import and is not blamed on a file.
    catalog::secretList();
    catalog::checkOwnOutputPatterns();
    for (auto& source : file.sources()) {
        // Copies of a file are ordered by import time, which must rise even if another clock was ahead.
        start_ = std::max(start_, source.imported + std::chrono::microseconds(1));
        if (std::error_code ignored; source.provenance.identity.empty() && source.usable()) {
            const auto location =
                std::filesystem::weakly_canonical(std::filesystem::absolute(source.path, ignored), ignored);
            formerPaths_[location.generic_string()] = source.path;
        }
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
    const auto former = formerPaths_.find(origin.location);
    FileText text(content);
    auto file = read(
        {.path = origin.path,
         .date = context.time ? context.time : dateInPath(origin.innerPath(), zone_),
         .modified = context.time ? context.time : origin.modified,
         .imported = imported,
         .provenance = {.identity = identityAt(origin.location),
                        .formerPath = former != formerPaths_.end() && former->second != origin.path
                                          ? former->second
                                          : "",
                        .outerLength = origin.outerLength,
                        .pathHost = origin.pathHost,
                        .collected = context.time.has_value(),
                        .pulled = origin.pulled},
         .options = withContext(asked.choosesAny() ? asked : optionsOfEarlierCopy(origin, text), context)},
        origin, text, Keep::ifRead);
    pool_.then([this, file, hasOptions = asked.choosesAny()] {
        if (file->origin.context.mayBeAnything && isOfNoTool(file->source)) {
            pending_.finishSource({.id = file->source.id, .status = SourceStatus::skipped}, {});
            pending_.retire(file->source.id);
            return;
        }
        if (file->log && file->source.usable()) {
            file->log->conclude(file->source, file->origin, file->content.records);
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
        // What Kubernetes lists is of a whole cluster, so its file's name is no node's.
        inner.pathHost = file.source.format == kubernetesFormat.name ? "" : hostOfPath(file.origin);
        inner.context = section.context.within(file.origin.context);
        PieceStream text(std::move(section.text));
        importFile(inner, text, asked, file.source.imported);
    }
}

std::shared_ptr<ImportRun::Reading> ImportRun::read(Source source, const Origin& origin, FileText& text,
                                                    Keep keep) {
    source.id = pending_.beginSource();
    auto file = std::make_shared<Reading>(Reading{std::move(source), origin});
    const auto keeper = [&](const Detected& detected) -> LineReader::Keep {
        const auto& [sample, format, isJobOutput] = detected;
        if (isJobOutput) {
            file->log = std::make_shared<LogReading>(file->source.id, jobOutputFormat.log.parserFor(sample),
                                                     false, Relay::none);
        } else if (format != nullptr && format->isLog()) {
            // A log of the whole cluster is not about the node from which it was collected.
            if (!format->log.hostMayBeInPath && !origin.context.host.empty()) {
                file->source.options.host.clear();
            }
            file->log = std::make_shared<LogReading>(file->source.id, format->log.parserFor(sample),
                                                     format->log.hostMayBeInPath, sample.relay());
        }
        return [&](LineNumber firstLine, std::string_view lines) {
            progress_->throwIfCancelled();
            if (file->log) {
                file->log->add(lines, pool_, pending_);
            } else {
                pending_.addText(file->source.id, firstLine, lines);
            }
        };
    };
    file->content = readSource(file->source, origin, text, keep, keeper);
    if (file->log) {
        file->log->flush(pool_, pending_);
    }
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
    // This date may be a parser's fallback for a file without one, so it is worked out again.
    if (!earlier.provenance.collected && earlier.date == earlier.modified.value_or(earlier.imported)) {
        source.date = dateInPath(originOf(earlier).innerPath(), Zone(options.zone));
    }
    // The stored text of a log that `rewrite` converted would be detected as another format.
    if (earlier.kept && options.format.empty() && formatOf(earlier) != nullptr &&
        formatOf(earlier)->rewrite != nullptr && isLog(earlier)) {
        source.options.format = earlier.format;
    }
    FileText text(content);
    auto file = read(std::move(source), originOf(earlier), text, earlier.kept ? Keep::always : Keep::ifRead);
    file->source.options.format = options.format;
    pool_.finish();
    if (file->log && file->source.usable()) {
        file->log->conclude(file->source, file->origin, file->content.records);
    }
    file->source.hash = text.blankedSecrets() > 0 ? file->source.hash : earlier.hash;
    file->source.bytes = earlier.bytes;
    if (file->source.format == earlier.format) {
        // The first import already made sources of them.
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

Source& ImportRun::finish(Reading& file) {
    pending_.finishSource(file.source, file.content.records);
    auto& source = sources_.add(file.source);
    if (file.log && source.usable()) {
        file.log->store(pending_);
        logs_.push_back({&source, file.log->dates(), file.log->sizes()});
    }
    written_.push_back(&source);
    return source;
}

void ImportRun::retire(const Source& source) {
    pending_.retire(source.id);
    sources_.drop(source);
}

std::vector<Source> ImportRun::publish() {
    pool_.finish();
    settleCopies();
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
