#include "core/features/prediction/past.h"

#include "core/base/ranges.h"
#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/numbering.h"

#include <algorithm>

namespace faultline::prediction {
namespace {

/// The sources of the records that a Past has. A case's test results may add thousands of others.
std::vector<Source> sourcesOf(const Records& records, const Snapshot& whole) {
    auto ids = mapped(records.logs, &LogFile::source);
    forEachPlainList(records, [&](const auto& list) {
        if constexpr (requires { list[0].evidence; }) {
            std::ranges::for_each(list, [&](const auto& record) { ids.push_back(record.evidence.source); });
        }
    });
    sortUnique(ids);
    return mapped(ids, [&](SourceId id) { return whole.source(id); });
}

} // namespace

PhraseTable::PhraseTable(const Log& log, templates::Templates found)
    : ofShape(log.shapes.size()), found_(std::move(found)), places_(log.templates.size()) {
    for (const auto& kind : log.kinds) {
        ofShape[kind.shape] = kind.phrase;
        places_[indexOf(kind.phrase)] = found_.ofShape(kind.shape);
    }
}

std::string PhraseTable::text(TemplateId phrase) const {
    const auto at = indexOf(phrase);
    return at < places_.size() ? found_.text(places_[at]) : added_[at - places_.size()].first;
}

templates::Outline PhraseTable::outline(TemplateId phrase) const {
    const auto at = indexOf(phrase);
    return at < places_.size() ? found_.outline(places_[at]) : added_[at - places_.size()].second;
}

TemplateId PhraseTable::add(std::string text, templates::Outline outline) {
    added_.emplace_back(std::move(text), std::move(outline));
    return idAt<TemplateId>(size() - 1);
}

History::History(const Log& log) : log_(&log) {
    const auto& jobs = log.snapshot->records().jobs;
    for (failures::JobAt at = 0; at < jobs.size(); ++at) {
        if (const auto& job = jobs[at]; job.start && job.end) {
            jobEnds_.emplace_back(*job.end, at);
        }
    }
    std::ranges::sort(jobEnds_);
}

/// The records as they stood at the end of `period`. An outage that had not ended is still open. A job that
/// had not ended is left out, since an export of that day might not have listed it.
Records History::recordsKnownIn(const Period& period) const {
    const auto& all = log_->snapshot->records();
    Records known{.hosts = all.hosts};
    known.placements = all.placements;
    known.logs = all.logs;
    known.aliases = all.aliases;

    const auto endOf = &std::pair<Time, failures::JobAt>::first;
    auto ended = mapped(std::span(std::ranges::lower_bound(jobEnds_, period.start, {}, endOf),
                                  std::ranges::upper_bound(jobEnds_, period.end, {}, endOf)),
                        [](const auto& each) { return each.second; });
    std::ranges::sort(ended);
    known.jobs = mapped(ended, [&](failures::JobAt at) { return all.jobs[at]; });

    for (const auto& record : all.downtimes) {
        if (record.start <= period.end && record.end.value_or(period.end) >= period.start) {
            known.downtimes.push_back(record);
            known.downtimes.back().end = record.end > period.end ? std::nullopt : record.end;
        }
    }
    return known;
}

Past History::pastOf(const Period& period, const Settings& settings) const {
    const auto& whole = *log_;
    auto records = recordsKnownIn(period);
    auto sources = sourcesOf(records, *whole.snapshot);
    auto snapshot = std::make_shared<const Snapshot>(
        std::move(sources), std::move(records), settings,
        [all = whole.snapshot](Evidence place) { return all->textAt(place); });
    auto log =
        std::make_shared<Log>(whole.excerpt(whole.between(period.start, period.end), std::move(snapshot)));

    auto clusters = templates::cluster(log->shapes);
    for (auto& kind : log->kinds) {
        kind.phrase = idAt<TemplateId>(clusters.ofShape(kind.shape));
    }
    templates::numberTemplates(*log, clusters, log->linesPerKind());
    Past past{period, nullptr, PhraseTable(*log, std::move(clusters))};
    past.outages = std::make_shared<const failures::Outages>(failures::detect(
        std::make_shared<const failures::Activity>(failures::fullActivityOf(std::move(log))), settings));
    past.lines = NodeLines(past.log());
    return past;
}

} // namespace faultline::prediction
