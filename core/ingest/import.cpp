#include "core/ingest/import.h"

#include "core/base/ranges.h"
#include "core/ingest/bundles/bundle_visitor.h"
#include "core/ingest/bundles/sysfs_visitor.h"
#include "core/ingest/detect.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/import_run.h"
#include "core/ingest/limits.h"
#include "core/ingest/source_text.h"
#include "core/ingest/tables/column_suggestion.h"
#include "core/ingest/tables/table_reader.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace faultline::ingest {
namespace {

/// Throws for bad options before the import starts, so that no file is blamed for them.
void check(const ReadOptions& options) {
    const auto clock = options.timeContext();
    if (!options.origin.empty() && !parseTime(options.origin, clock)) {
        fail("--origin '{}' is not a time: write it like 2026-03-01 or 2026-03-01T14:30:00Z", options.origin);
    }
    if (!options.format.empty()) {
        formatNamed(options);
    }
}

/// The source whose stored text is that of `source`; null if the case has none.
const Source* holderOf(const Source& source,
                       const std::unordered_map<std::string_view, const Source*>& keptByHash) {
    if (source.kept) {
        return &source;
    }
    // Case format 4 may have marked another node's identical file as a duplicate.
    const auto twin = keptByHash.find(source.hash);
    return source.status == SourceStatus::duplicate && source.provenance.identity.empty() &&
                   twin != keptByHash.end()
               ? twin->second
               : nullptr;
}

} // namespace

std::vector<Source> importFiles(store::CaseFile& file, std::span<const std::filesystem::path> inputs,
                                const ReadOptions& options, Progress& progress,
                                const std::filesystem::path& root) {
    check(options);
    ImportRun run(file, options, progress);
    BundleVisitor sosReports(sosReportAround, run);
    BundleVisitor collections(collectionAround, sosReports);
    SysfsVisitor sysfs(collections);
    walk(inputs, root, sysfs, progress);
    sysfs.finish();
    collections.finish();
    sosReports.finish();
    return run.publish();
}

Source importPulled(store::CaseFile& file, const std::filesystem::path& answer, const Pulled& pulled,
                    bool isExcerpt, Progress& progress) {
    const auto& format = pulled.engine == Engine::prometheus ? prometheusFormat : labelledLogFormat;
    ImportRun run(file, {.format = std::string(format.name)}, progress);
    const auto path = pulled.path();
    FileStream content(answer, Progress::unwatched());
    // No part of the path may be taken for a node or a date.
    run.visit({.path = path,
               .outerLength = path.size(),
               .pathHost = "",
               .context = {.isExcerpt = isExcerpt},
               .location = path,
               .pulled = pulled},
              content);
    return run.publish().at(0);
}

std::vector<Source> readAgain(store::CaseFile& file, std::span<const Source> sources,
                              const OptionsChange& change, Progress& progress) {
    progress.expect(sources.size());
    ImportRun run(file, {}, progress);
    for (const auto& source : sources) {
        auto options = source.options;
        change(options);
        check(options);
        run.readAgain(source, options);
        progress.advance(1);
    }
    return run.publish();
}

void removeSources(store::CaseFile& file, std::span<const Source> sources, Progress& progress) {
    ImportRun run(file, {}, progress);
    run.remove(sources);
    run.publish();
}

void carryOverSources(store::CaseFile& from, store::CaseFile& to, Progress& progress) {
    auto sources = from.sources();
    std::ranges::stable_sort(sources, {}, &Source::imported);
    std::unordered_map<std::string_view, const Source*> keptByHash;
    for (const auto& source : sources) {
        if (source.kept) {
            progress.expect(source.bytes);
            keptByHash.emplace(source.hash, &source);
        }
    }
    ImportRun run(to, {}, progress);
    for (const auto& source : sources) {
        run.carryOver(from, source, holderOf(source, keptByHash));
    }
    run.publish();
}

std::optional<TablePreview> previewTable(store::CaseFile& file, const Source& source) {
    std::optional<TablePreview> preview;
    withContentOf(file, source, [&](ByteStream& content) {
        FileText whole(content);
        auto& text = whole.text();
        const auto sample = detectFormat(text.peek(detectedBytes), source.options, false).sample;
        if (!sample.table()) {
            return;
        }
        LineReader lines(text);
        Source scratch = source;
        Parse parse(scratch, sample, lines);
        const TableReader table(parse);
        preview = previewOf(table, source);
    });
    return preview;
}

} // namespace faultline::ingest
