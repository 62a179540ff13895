#pragma once

#include "core/features/blackholes/holes.h"
#include "core/features/failures/marked.h"
#include "core/features/nccl/present/describe.h"
#include "core/features/verdicts/comparison.h"
#include "core/features/verdicts/timeline.h"
#include "core/workbench/verdict_answers.h"

namespace faultline {

/// The results of every analysis, for one question.
struct Answers {
    Question question;
    outliers::Result outliers;
    nccl::Diagnosed nccl;
    /// The last is the one in progress.
    std::vector<bisect::Bisected> bisections;
    std::shared_ptr<const logs::Known> known;
    std::vector<Bookmark> bookmarks;
    /// These two are of the whole case.
    health::Gathered signs;
    blackholes::Detected holes;
    /// It leads to the reliability and the outages. The p-values are asked for apart.
    correlation::Correlated correlation;
    verdicts::Decided verdicts;
    /// The outages and the sensors were not waited for, and `correlation` is that of an empty case.
    bool lacksOutages = false;

    const Snapshot& snapshot() const { return *question.snapshot; }
    const std::shared_ptr<const Log>& log() const { return known->log; }
};

Answers answer(Inquiry& inquiry, const Question& question);
/// The same, without the outages and the sensors if they would keep the rest waiting.
Answers answerSoon(Inquiry& inquiry, const Question& question);
/// Those of a case with nothing in it.
Answers noAnswers();

/// A node's GEMM result is low if it is past the warn line or, with no such line, 2% under the median and
/// flagged.
nccl::GemmLookup gemmLookup(const outliers::Result& result);

/// "216 nodes in 12 racks"
std::string sizeOf(const Snapshot& snapshot);

/// All that is known of one node, group or run.
struct Inspection {
    Phrase name;
    /// What it is and where: "node in row A, rack rack3".
    std::string place;
    std::optional<Term> status;
    std::vector<Section> sections;
    /// Null unless it is of a node.
    verdicts::Timeline timeline = nullptr;
};

/// What is wrong in a node or a group, at a glance: a tone and a short text each, the least serious first.
std::vector<std::pair<Tone, std::string>> badgesOf(const Answers& answers, Ref subject);

/// Of no subject, it tells of the whole case. The outlier test `firstTest` is told of first.
Inspection inspect(const Answers& answers, Ref subject, std::string_view firstTest);

/// Of outages that the user has pointed at.
Inspection inspect(const Answers& answers, const failures::Marked& marked);

} // namespace faultline
