#pragma once

#include "core/features/failures/outages.h"
#include "core/features/prediction/node_lines.h"
#include "core/logstore/templates/outline.h"

namespace faultline::prediction {

/// The phrases that chains are made of. They start as a log's templates, and have the same ids.
struct PhraseTable {
    /// Indexed like Log::shapes.
    std::vector<TemplateId> ofShape;
    // These are indexed by TemplateId.
    std::vector<std::string> texts;
    std::vector<templates::Outline> outlines;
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
