#include "core/features/health/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/health/feature.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::health {
namespace {

bool isOfAListing(const CheckResult& result) {
    return result.check != nodeState && result.check != gpuIdentity;
}

bool hasListings(const Request& request) {
    return std::ranges::any_of(request.snapshot->records().checks, isOfAListing);
}

/// What results of one check with one outcome say: their words where they agree, else the first and the last.
findings::Finding findingOnResults(const Snapshot& snapshot, std::vector<const CheckResult*> results) {
    std::ranges::stable_sort(results, {}, &CheckResult::value);
    const auto& first = *results.front();
    const auto& last = *results.back();
    auto nodes = mapped(results, &CheckResult::node);
    std::erase(nodes, noNode);
    sortUnique(nodes);
    const auto wordsOf = [&](const CheckResult& result) {
        const auto host =
            nodes.size() > 1 && result.node != noNode ? Phrase(snapshot.host(result.node)) : Phrase();
        const auto part = result.part.isNode() ? "" : (host.empty() ? "" : " ") + result.part.label();
        return shortened(result.detail, 160) +
               (host.empty() && part.empty() ? Phrase() : " (" + host + part + ")");
    };
    Phrase text = first.check.starts_with(first.tool) ? first.check : first.tool + ", " + first.check;
    if (!nodes.empty()) {
        text += ", on " + snapshot.list(nodes, 3);
    }
    if (std::ranges::all_of(results, [&](const CheckResult* each) { return each->detail == first.detail; })) {
        text += ": " + (results.size() == 1 ? wordsOf(first)
                                            : Phrase(fmt::format("{} ({})", shortened(first.detail, 160),
                                                                 counted(results.size(), "time"))));
    } else if (first.value && first.value != last.value) {
        text += ": from " + wordsOf(first) + " to " + wordsOf(last);
    } else {
        text += fmt::format(": {}, such as ", counted(results.size(), "result")) + wordsOf(first);
    }
    // In the order of CheckResult::Outcome.
    constexpr std::array tones = {Tone::good, Tone::plain, Tone::unknown};
    return {.remark = {tones.at(indexOf(first.outcome)), findings::withoutFullStop(text) + "."},
            .page = page::overview,
            .proof = {.place = first.evidence},
            .nodes = snapshot.names(nodes)};
}

Digest digestOfListings(const Request& request) {
    using enum CheckResult::Outcome;
    constexpr std::size_t mostTold = 8;
    const auto found = findingsFor(request);
    std::array<std::size_t, 4> ofOutcome{};
    std::set<NodeId> nodes;
    std::set<std::string> tools;
    std::map<std::tuple<int, std::string_view, std::string_view, CheckResult::Outcome>,
             std::vector<const CheckResult*>>
        alike;
    for (const auto at : found->checks) {
        const auto& result = found->signs->checks[at];
        ++ofOutcome.at(indexOf(result.outcome));
        nodes.insert(result.node);
        tools.insert(result.tool);
        // The verdicts' findings tell of the failures.
        if (isOfAListing(result) && result.outcome != failed && !result.detail.empty()) {
            const bool leads =
                result.check == gpuInventory || result.check == portInventory || result.outcome == incomplete;
            alike[{leads ? 0 : 1, result.tool, result.check, result.outcome}].push_back(&result);
        }
    }
    nodes.erase(noNode);
    const auto all = sumOf(ofOutcome, std::identity());
    const auto onNodes = nodes.empty() ? "" : "on " + counted(nodes.size(), "node");
    const auto failures = ofOutcome[indexOf(failed)];
    const auto unfinished = ofOutcome[indexOf(incomplete)];
    Digest digest{
        {{Tone::plain,
          counted(all, "result") + " of " + listed(mapped<Phrase>(tools, std::identity())) +
              fmt::format("{}: {} failed{}.", nodes.empty() ? "" : " " + onNodes,
                          failures == 0 ? "none" : Value(failures).text(0),
                          unfinished > 0 ? fmt::format(", and {} did not finish", unfinished) : "")},
         page::health},
        {{countOf("Results", all, Tone::plain, onNodes), countOf("Failed", failures, Tone::bad),
          countOf("Incomplete", unfinished, Tone::unknown),
          countOf("Passed", ofOutcome[indexOf(passed)], Tone::good)}}};
    if (const auto others = ofOutcome[indexOf(noted)]; others > 0) {
        digest.counts.counts.push_back(countOf("Noted", others, Tone::plain, "no pass or failure"));
    }
    for (const auto groups = valuesOf(std::move(alike)); const auto& results : firstOf(groups, mostTold)) {
        digest.findings.push_back(findingOnResults(*request.snapshot, results));
    }
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"checks", "Health checks"}, EvidenceKind::Role::tells, 60, hasListings, digestOfListings}}};

} // namespace faultline::health
