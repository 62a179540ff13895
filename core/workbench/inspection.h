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
    Request request;
    outliers::Result outliers;
    nccl::DiagnosisPtr nccl;
    /// The last is the one in progress.
    std::vector<bisect::StatusPtr> bisections;
    std::shared_ptr<const logs::Known> known;
    std::vector<Bookmark> bookmarks;
    /// These two are of the whole case.
    health::SignsPtr signs;
    blackholes::HolesPtr holes;
    /// It leads to the reliability and the outages. The p-values are asked for apart.
    correlation::CorrelationPtr correlation;
    verdicts::VerdictsPtr verdicts;
    /// The outages and the sensors were not waited for, and `correlation` is that of an empty case.
    bool lacksOutages = false;

    const Snapshot& snapshot() const { return *request.snapshot; }
    const std::shared_ptr<const Log>& log() const { return known->log; }
};

Answers answer(Workbench& workbench, const Request& request);
/// The same, without the outages and the sensors if they would keep the rest waiting.
Answers answerSoon(Workbench& workbench, const Request& request);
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
    verdicts::TimelinePtr timeline = nullptr;
};

/// What is wrong in a node or a group, at a glance: a tone and a short text each, the least serious first.
std::vector<std::pair<Tone, std::string>> badgesOf(const Answers& answers, Ref subject);

/// Of no subject, it tells of the whole case. The outlier test `firstTest` is told of first.
Inspection inspect(const Answers& answers, Ref subject, std::string_view firstTest);

/// Of outages that the user has pointed at.
Inspection inspect(const Answers& answers, const failures::OutageIndexes& marked);

} // namespace faultline
