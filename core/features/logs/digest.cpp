#include "core/features/logs/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/logs/feature.h"
#include "core/features/logs/present/describe.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::logs {
namespace {

struct LinesCounted {
    LevelCounts levels{};
    std::size_t nodes = 0;
};

LinesCounted countLines(const Log& log, const Scope& scope) {
    const ScopeFilter filter(scope, *log.snapshot);
    const auto levels = log.perKind([](const LineKind& kind) -> std::uint8_t {
        return kind.severity < Severity::warning ? 0 : (kind.severity == Severity::warning ? 1 : 2);
    });
    LinesCounted lines;
    for (const auto row : log.between(scope.since, scope.until)) {
        if (const auto node = log.node(row); node == noNode ? filter.hasEveryNode() : filter.has(node)) {
            ++lines.levels.at(levels[log.kindIndex(row)]);
        }
    }
    lines.nodes = countIf(log.nodesInOrder, [&](NodeId node) { return filter.has(node); });
    return lines;
}

findings::Finding findingOnKnown(const Log& log, const Known::Summary& known) {
    const auto& signature = *known.signature;
    const auto bursts = known.lines > known.bursts ? " in " + counted(known.bursts, "burst") : "";
    return {.remark = {known.condemns() ? Tone::warning : Tone::notice,
                       fmt::format("{}: {}{}", signature.title, counted(known.lines, "line"), bursts) +
                           (known.nodes.empty() ? Phrase() : ", on " + log.snapshot->list(known.nodes, 3)) +
                           ". " + signature.explanation},
            .page = page::logs,
            .proof = {.lines = LineFilter{.signature = signature.id}},
            .nodes = log.snapshot->names(known.nodes)};
}

void addUnknownErrors(const Selection& selection, std::vector<findings::Finding>& found) {
    constexpr std::size_t mostTold = 2;
    const auto& templates = selection.log().templates;
    auto errors = filtered(selection.templates, [&](const TemplateCount& each) {
        const auto& pattern = templates[indexOf(each.id)];
        return pattern.severity >= Severity::error &&
               (pattern.signature == nullptr || pattern.signature->guess);
    });
    std::ranges::stable_sort(errors, std::greater(), &TemplateCount::count);
    for (const auto& error : firstOf(errors, mostTold)) {
        const auto text = templates[indexOf(error.id)].text();
        found.push_back(
            {.remark = {Tone::plain, fmt::format("{} of an error that no signature knows: “{}”",
                                                 counted(error.count, "line"), shortened(text, 120))},
             .page = page::logs,
             .proof = {.lines = LineFilter{.templates = {text}}}});
    }
}

bool hasLogs(const Request& request) {
    return request.snapshot->records().hasSystemLogs();
}

Digest digestOfLogs(const Request& request) {
    constexpr std::size_t mostKnown = 6;
    const auto log = logFor(request);
    const auto [levels, nodes] = countLines(*log, request.scope);
    const auto [others, warnings, errors] = levels;
    const auto faults = filtered(knownFor(request)->all, [](const Known::Summary& known) {
        const auto& signature = *known.signature;
        return (signature.cause != Signature::Cause::none || signature.repeats.lines > 0) && !signature.guess;
    });
    const auto selection = selectionFor(request, {log, request.scope});
    const auto period = log->period();
    const auto during =
        period && period->length() > Duration() ? "over " + displayDuration(period->length()) : "";
    const std::size_t lines = others + warnings + errors;

    Digest digest{
        {.remark = {Tone::plain, fmt::format("{} of log{}{}, with {} and {}.", counted(lines, "line"),
                                             nodes > 0 ? " from " + counted(nodes, "node") : "",
                                             during.empty() ? "" : " " + during, counted(errors, "error"),
                                             counted(warnings, "warning"))},
         .page = page::logs,
         .proof = {.lines = LineFilter()}},
        {{countOf("Lines", lines, Tone::plain, nodes > 0 ? "of " + counted(nodes, "node") : during),
          countOf("Errors", errors, Tone::bad), countOf("Warnings", warnings, Tone::warning),
          countOf("Known faults", faults.size(), Tone::notice, "kinds of line")}}};
    for (const auto& known : firstOf(faults, mostKnown)) {
        digest.findings.push_back(findingOnKnown(*log, known));
    }
    if (faults.empty() && lines > 0) {
        digest.findings.push_back({{Tone::good, "No line has the signature of a known fault."}, page::logs});
    }
    addUnknownErrors(*selection, digest.findings);
    // A heat map of one row says no more than the strip of lines over time.
    digest.figure = nodes > 1 ? ifDrawn(heatMap(withFirstTemplates(*selection, 0))) : std::nullopt;
    if (!digest.figure) {
        const std::array<std::pair<Term, std::size_t>, 3> bars = {
            {{{"", "error or worse", Tone::bad}, errors},
             {{"", "warning", Tone::warning}, warnings},
             {{"", "other"}, others}}};
        digest.figure = ifDrawn(countBars("Lines, by severity", "Lines", bars));
    }
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"logs", "Logs"}, EvidenceKind::Role::tells, 40, hasLogs, digestOfLogs}}};

} // namespace faultline::logs
