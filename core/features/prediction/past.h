#pragma once

#include "core/features/failures/outages.h"
#include "core/features/prediction/node_lines.h"
#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/outline.h"

namespace faultline::prediction {

/// The phrases that chains are made of. They start as a log's templates, and have the same ids.
class PhraseTable {
public:
    PhraseTable(const Log& log, templates::Templates found);

    /// Indexed like Log::shapes.
    std::vector<TemplateId> ofShape;

    std::size_t size() const { return places_.size() + added_.size(); }
    std::string text(TemplateId phrase) const;
    templates::Outline outline(TemplateId phrase) const;
    /// Whether the shape's template took some ordinary words for variables.
    bool isLoose(std::size_t shape) const { return found_.looseWords(found_.ofShape(shape)) > 0; }
    TemplateId add(std::string text, templates::Outline outline);

private:
    templates::Templates found_;
    /// For each of the log's templates, its place in `found_`.
    std::vector<std::uint32_t> places_;
    std::vector<std::pair<std::string, templates::Outline>> added_;
};

/// A period of a case, as it would have looked at its end. The case's own templates and outages come from all
/// its lines, so training on those would leak information from the test period.
struct Past {
    Period period;
    /// These refer to a log and a snapshot of their own, whose ids differ from the case's.
    failures::OutagesPtr outages;
    PhraseTable phrases;
    NodeLines lines;

    const Log& log() const { return *outages->activity->log; }
};

/// A whole case, indexed so that a Past takes time by the length of its period, and not of the case.
class History {
public:
    /// `log` must outlive it.
    explicit History(const Log& log);

    Past pastOf(const Period& period, const Settings& settings) const;

private:
    Records recordsKnownIn(const Period& period) const;

    const Log* log_;
    /// The jobs that started and ended, by end.
    std::vector<std::pair<Time, failures::JobAt>> jobEnds_;
};

} // namespace faultline::prediction
