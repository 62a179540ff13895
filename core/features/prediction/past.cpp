#include "core/features/prediction/past.h"

#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/numbering.h"

#include <algorithm>

namespace faultline::prediction {
namespace {

/// The records as they stood at the end of `period`. An outage that had not ended is still open. A job that
/// had not ended is left out, since an export of that day might not have listed it.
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

Past pastOf(const Log& whole, const Period& period, const Settings& settings) {
    auto snapshot = std::make_shared<const Snapshot>(
        whole.snapshot->sources(), recordsKnownIn(whole.snapshot->records(), period), settings,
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
        std::make_shared<const failures::Activity>(failures::activityOf(std::move(log))), settings));
    return past;
}

} // namespace faultline::prediction
