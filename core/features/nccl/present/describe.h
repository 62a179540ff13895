#pragma once

#include "core/features/nccl/diagnosis.h"
#include "core/present/section.h"

namespace faultline::nccl {

/// Whether a node's GEMM result is low; absent if it has none.
using GemmLookup = std::function<std::optional<bool>(NodeId)>;

/// Which nodes and links are to blame, in a few sentences.
std::vector<Remark> headlines(const Diagnosis& diagnosis, const GemmLookup& gemmIsLow);
/// The headlines, the tests that would decide, what the failing runs share, and what their pattern suggests.
std::vector<Section> findings(const Diagnosis& diagnosis, const GemmLookup& gemmIsLow);

/// Worst first. Without a family, every run in scope.
Table runTable(const DiagnosisPtr& diagnosis, const Family* family = nullptr);
/// The indexes in Judgement::runs of the rows of runTable(), in its order.
std::vector<std::size_t> worstFirst(const Diagnosis& diagnosis, const Family* family);

/// For the terminal and, with figures, for a report. Empty if there are no runs.
std::vector<Section> describe(const DiagnosisPtr& diagnosis, const GemmLookup& gemmIsLow, bool withFigures);
Value::Record toValue(const DiagnosisPtr& diagnosis, const GemmLookup& gemmIsLow);

/// What the runs say of a node, or all that is known of one run.
std::vector<Section> inspect(const Diagnosis& diagnosis, Ref subject, const GemmLookup& gemmIsLow);

} // namespace faultline::nccl
