#pragma once

#include "core/features/failures/outages.h"
#include "core/logstore/templates/cluster.h"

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

    const Log& log() const { return *outages->activity->log; }
    TemplateId phraseAt(LogRow row) const { return phrases.ofShape[log().kind(row).shape]; }
};

Past pastOf(const Log& whole, const Period& period, const Settings& settings);

} // namespace faultline::prediction
