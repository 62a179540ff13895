#pragma once

#include "core/features/failures/outages.h"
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

    const Log& log() const { return *outages->activity->log; }
    TemplateId phraseAt(LogRow row) const { return phrases.ofShape[log().kind(row).shape]; }
};

Past pastOf(const Log& whole, const Period& period, const Settings& settings);

} // namespace faultline::prediction
