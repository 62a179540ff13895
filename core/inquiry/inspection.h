#pragma once

#include "core/inquiry/inquiry.h"

namespace faultline {

/// The results of every analysis, for one question.
struct Answers {
    Question question;
    outliers::Result outliers;

    const Snapshot& snapshot() const { return *question.snapshot; }
};

Answers answer(Inquiry& inquiry, Question question);

/// "216 nodes in 12 racks"
std::string sizeOf(const Snapshot& snapshot);

/// All that is known of one node, group or run.
struct Inspection {
    Phrase name;
    /// What it is and where: "node in row A, rack rack3".
    std::string place;
    std::optional<Term> status;
    std::vector<Section> sections;
};

/// What is wrong in a node or a group, at a glance: a tone and a short text each, the least serious first.
std::vector<std::pair<Tone, std::string>> badgesOf(const Answers& answers, Ref subject);

/// Of no subject, it tells of the whole case. The outlier test `firstTest` is told of first.
Inspection inspect(const Answers& answers, Ref subject, std::string_view firstTest);

} // namespace faultline
