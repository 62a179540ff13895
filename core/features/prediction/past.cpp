#include "core/features/prediction/past.h"

#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/numbering.h"

#include <algorithm>

namespace faultline::prediction {
namespace {

/// An outage that had not ended is still open. A job that had not is left out, since an export of that day
/// may or may not have listed it.
Records recordsKnownIn(const Records& all, const Period& period) {
    Records known{.hosts = all.hosts};
    known.placements = all.placements;
    known.logs = all.logs;
    known.aliases = all.aliases;
    std::ranges::copy_if(all.jobs, std::back_inserter(known.jobs),
                         [&](const auto& job) { return job.start && job.end && period.has(*job.end); });
    for (const auto& record : all.downtimes) {
        if (record.start <= period.end && record.end.value_or(period.end) >= period.start) {
            known.downtimes.push_back(record);
            known.downtimes.back().end = record.end > period.end ? std::nullopt : record.end;
        }
    }
    return known;
}

void copyRows(const Log& whole, RowRange rows, Log& part) {
    const auto within = [&](const auto& column) {
        return std::vector(column.begin() + rows.first, column.begin() + rows.last);
    };
    part.times = within(whole.times);
    part.nodes = within(whole.nodes);
    part.kindOfRow = within(whole.kindOfRow);
    part.ordinals = within(whole.ordinals);
    std::vector<NodeId> own;
    for (const auto& name : whole.snapshot->records().hosts) {
        own.push_back(part.snapshot->findNode(name).value_or(noNode));
    }
    for (auto& node : part.nodes) {
        node = node == noNode ? node : own[indexOf(node)];
    }
}

/// Keeps only the kinds and the shapes that its rows have, and gives the number of lines of each kind.
std::vector<std::uint64_t> copyKinds(const Log& whole, Log& part) {
    std::vector<std::uint64_t> lines(whole.kinds.size());
    std::ranges::for_each(part.kindOfRow, [&](auto kind) { ++lines[kind]; });
    std::vector<std::uint32_t> own(whole.kinds.size());
    // Kinds are in the order of their shapes.
    for (std::size_t kind = 0; kind < whole.kinds.size(); ++kind) {
        if (lines[kind] == 0) {
            continue;
        }
        const auto& shape = whole.shapes[whole.kinds[kind].shape];
        if (part.shapes.empty() || part.shapes.back() != shape) {
            part.shapes.push_back(shape);
        }
        own[kind] = static_cast<std::uint32_t>(part.kinds.size());
        part.kinds.emplace_back(whole.kinds[kind]).shape = static_cast<std::uint32_t>(part.shapes.size() - 1);
    }
    std::ranges::transform(part.kindOfRow, part.kindOfRow.begin(), [&](auto kind) { return own[kind]; });
    std::erase(lines, 0);
    return lines;
}

Phrasebook phrasebookOf(const Log& log, const templates::Templates& clusters) {
    Phrasebook book;
    book.ofShape.resize(log.shapes.size());
    book.outlines.resize(log.templates.size());
    for (const auto& kind : log.kinds) {
        book.ofShape[kind.shape] = kind.phrase;
        book.outlines[indexOf(kind.phrase)] = clusters.outlines[clusters.ofShape[kind.shape]];
    }
    std::ranges::transform(log.templates, std::back_inserter(book.texts), &LogTemplate::text);
    return book;
}

} // namespace

Past pastOf(const Log& whole, const Period& period, const Settings& settings) {
    auto log = std::make_shared<Log>();
    log->snapshot = std::make_shared<const Snapshot>(
        whole.snapshot->sources(), recordsKnownIn(whole.snapshot->records(), period), settings,
        [all = whole.snapshot](Evidence place) { return all->textAt(place); });
    log->signatures = whole.signatures;
    log->files = whole.files;
    copyRows(whole, whole.between(period.start, period.end), *log);
    const auto linesOfKind = copyKinds(whole, *log);

    auto clusters = templates::cluster(log->shapes);
    for (auto& kind : log->kinds) {
        kind.phrase = idAt<TemplateId>(clusters.ofShape[kind.shape]);
    }
    templates::numberTemplates(*log, std::move(clusters.texts), linesOfKind);
    Past past{period, nullptr, phrasebookOf(*log, clusters)};
    past.outages = std::make_shared<const failures::Outages>(failures::detect(
        std::make_shared<const failures::Activity>(failures::survey(std::move(log))), settings));
    return past;
}

} // namespace faultline::prediction
