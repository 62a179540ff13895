#include "core/features/nccl/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/nccl/feature.h"
#include "core/features/nccl/present/figures.h"
#include "core/findings/pages.h"
#include "core/stats/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::nccl {
namespace {

findings::Finding findingOnFamily(const Diagnosis& diagnosis, const Family& family) {
    const auto& runs = diagnosis.judgement.runs;
    const auto speeds = mappedIfPresent(family.runs, [&](std::size_t at) { return runs[at].busbw; });
    auto text = fmt::format("{}: {}", family.title(), counted(family.runs.size(), "run"));
    if (speeds.size() == 1) {
        text += ", with a busbw of " + displayBusbw(speeds[0]);
    } else if (!speeds.empty()) {
        const auto [least, most] = std::ranges::minmax(speeds);
        text += fmt::format(", with a busbw from {} to {} and a median of {}", displayBusbw(least),
                            displayBusbw(most), displayBusbw(stats::median(speeds)));
    }
    if (family.failing > 0) {
        text += fmt::format("; {} failed", family.failing);
    }
    return {.remark = {family.failing > 0 ? Tone::notice : Tone::plain, text + "."},
            .page = page::nccl,
            .proof = {{{pageChoices::ncclRuns, family.title()}}}};
}

bool hasRuns(const Request& request) {
    return !request.snapshot->records().ncclRuns.empty();
}

Digest digestOfRuns(const Request& request) {
    constexpr std::size_t mostFamilies = 6;
    const auto diagnosis = diagnosisFor(request);
    const auto& families = diagnosis->families;
    std::array<std::size_t, 4> ofStatus{};
    std::size_t runs = 0;
    std::size_t unjudged = 0;
    std::set<NodeId> nodes;
    for (const auto& family : families) {
        for (const auto at : family.runs) {
            const auto& run = diagnosis->judgement.runs[at];
            ++runs;
            ++(run.isUnjudged() ? unjudged : ofStatus.at(indexOf(run.status)));
            nodes.insert(run.nodes.begin(), run.nodes.end());
        }
    }
    const auto [wrong, slow, incomplete, passed] = ofStatus;
    const auto onNodes = nodes.empty() ? "" : "on " + counted(nodes.size(), "node");
    Digest digest{{{}, page::nccl}, {{countOf("NCCL runs", runs, Tone::plain, onNodes)}}};
    std::vector<Phrase> parts;
    for (const auto& [count, term] : std::initializer_list<std::pair<std::size_t, Term>>{
             {wrong, {"", "Wrong values", termOf(Status::wrong).tone}},
             {slow, {"", "Slow", termOf(Status::slow).tone}},
             {incomplete, {"", "Incomplete", termOf(Status::incomplete).tone}},
             {passed, {"", "Passed", Tone::good}},
             {unjudged, {"", "Not judged", Tone::unknown}}}) {
        if (count > 0) {
            digest.counts.counts.push_back(countOf(std::string(term.label), count, term.tone));
            parts.emplace_back(Value(count).text(0) + " " + lower(term.label));
        }
    }
    digest.summary.remark.text = counted(runs, "NCCL run") + (nodes.empty() ? "" : " " + onNodes) +
                                 (parts.empty() ? "" : ": ") + listed(parts, parts.size()) + ".";
    for (const auto& family : firstOf(families, mostFamilies)) {
        digest.findings.push_back(findingOnFamily(*diagnosis, family));
    }
    if (unjudged > 0) {
        digest.findings.push_back(
            {{Tone::unknown, "A run is judged only if it names its hosts, and has like runs or a "
                             "baseline to be compared with."},
             page::nccl});
    }
    if (!families.empty()) {
        const auto& first = families[0];
        digest.figure = first.runs.size() > 1 ? ifDrawn(pairMatrix(diagnosis, first, true)) : std::nullopt;
        if (!digest.figure) {
            digest.figure = ifDrawn(bandwidthCurves(diagnosis, first, {}));
        }
        if (digest.figure) {
            digest.figure->title += ": " + first.title();
        }
    }
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"nccl", "NCCL runs"}, EvidenceKind::Role::tells, 30, hasRuns, digestOfRuns}}};

} // namespace faultline::nccl
