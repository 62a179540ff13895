#pragma once

#include "core/features/correlation/correlation.h"
#include "core/features/failures/marked.h"
#include "core/features/outliers/grade.h"
#include "core/features/verdicts/timeline.h"

namespace faultline {

/// All that is known of one node, group or run.
struct Inspection {
    Phrase name;
    /// What it is and where: "node in row A, rack rack3".
    std::string place;
    std::optional<Term> status;
    std::vector<Section> sections;
    /// Null unless it is of a node.
    verdicts::TimelinePtr timeline = nullptr;
};

using Badges = std::vector<std::pair<Tone, std::string>>;
/// What is wrong in a node or a group, at a glance: a tone and a short text each, the least serious first.
Badges badgesOf(const verdicts::Verdicts& verdicts, const outliers::Result& grades, Ref subject);

/// Of no subject, it tells of the whole case.
Inspection inspect(const Request& request, const verdicts::Verdicts& verdicts, const Inspected& inspected);

/// Of outages that the user has pointed at.
Inspection inspect(const correlation::Correlation& correlation, const failures::OutageIndexes& marked);

} // namespace faultline
