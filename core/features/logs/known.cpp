#include "core/features/logs/known.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::logs {
namespace {

constexpr std::chrono::minutes burstGap(5);

auto gravityOf(const Occurrence& occurrence) {
    const auto& signature = *occurrence.signature;
    return std::tuple(occurrence.condemns(), signature.cause >= Signature::Cause::system, signature.severity,
                      signature.cause, occurrence.bursts);
}

void note(std::vector<Occurrence>& occurrences, const Log& log, LogRow row) {
    const auto* signature = log.kind(row).signature;
    const auto found = std::ranges::find(occurrences, signature, &Occurrence::signature);
    if (found == occurrences.end()) {
        occurrences.push_back({signature, 1, 1, row, row});
        return;
    }
    // Off the clock there is nothing to tell bursts by.
    const auto time = log.time(row);
    found->bursts +=
        (time ? *time - log.clockTime(found->last) > burstGap : log.time(found->last).has_value()) ? 1 : 0;
    ++found->lines;
    found->last = row;
}

std::string extentOf(const Occurrence& occurrence) {
    return counted(occurrence.lines, "line") +
           (occurrence.lines > occurrence.bursts ? " in " + counted(occurrence.bursts, "burst") : "");
}

Tone toneOf(const Occurrence& occurrence) {
    if (occurrence.condemns()) {
        return Tone::bad;
    }
    const auto& signature = *occurrence.signature;
    if (signature.cause >= Signature::Cause::system && signature.severity >= Severity::warning) {
        return Tone::warning;
    }
    return signature.cause == Signature::Cause::none ? Tone::plain : Tone::notice;
}

} // namespace

Known findKnown(std::shared_ptr<const Log> log, const Scope& scope) {
    const ScopeFilter filter(scope, *log->snapshot);
    const auto nodes = log->snapshot->nodeCount();
    // The last takes the lines that name no node.
    std::vector<std::vector<Occurrence>> ofNode(nodes + 1);
    for (const auto row : log->knownRows(log->between(scope.since, scope.until))) {
        if (const auto node = log->node(row); node == noNode ? filter.hasEveryNode() : filter.has(node)) {
            note(ofNode[std::min(indexOf(node), nodes)], *log, row);
        }
    }

    std::map<const Signature*, Known::Summary> bySignature;
    for (std::size_t node = 0; node <= nodes; ++node) {
        std::ranges::stable_sort(ofNode[node], std::greater(), gravityOf);
        for (const auto& own : ofNode[node]) {
            auto& sum =
                bySignature
                    .try_emplace(own.signature, Known::Summary{{own.signature, 0, 0, own.first, own.last}})
                    .first->second;
            sum.lines += own.lines;
            sum.bursts += own.bursts;
            sum.first = std::min(sum.first, own.first);
            sum.last = std::max(sum.last, own.last);
            if (node < nodes) {
                sum.nodes.push_back(idAt<NodeId>(node));
            }
        }
    }
    ofNode.pop_back();
    Known known{std::move(log), std::move(ofNode)};
    for (auto& [signature, summary] : bySignature) {
        known.all.push_back(std::move(summary));
    }
    std::ranges::stable_sort(known.all, std::greater(), gravityOf);
    return known;
}

Table knownTable(const std::shared_ptr<const Known>& known) {
    const auto of = [known](auto describe) {
        return [known, describe](std::size_t row) -> Value { return describe(known->all[row], *known->log); };
    };
    using S = const Known::Summary&;
    using L = const Log&;
    constexpr auto people = Audience::people;
    constexpr auto programs = Audience::programs;
    return {"Known lines",
            known->all.size(),
            {{"signature", "Signature", of([](S s, L) { return s.signature->id; }), 0, programs},
             {"title", "What", of([](S s, L) { return s.signature->title; })},
             {"cause", "Fault of", of([](S s, L) {
                  return Term{termOf(s.signature->cause).key, termOf(s.signature->cause).label, toneOf(s)};
              })},
             {"count", "Lines", of([](S s, L) { return s.lines; })},
             {"bursts", "Bursts", of([](S s, L) { return s.bursts; }), 0, Audience::everyone,
              "Lines of a node that follow each other within five minutes are one burst."},
             {"where", "Nodes", of([](S s, L log) { return log.snapshot->list(s.nodes, 2); }), 0, people},
             {"nodes", "Nodes", of([](S s, L log) { return Value::listOf(log.snapshot->names(s.nodes)); }), 0,
              programs},
             {"component", "Component", of([](S s, L) { return s.signature->component; })},
             {"severity", "Severity", of([](S s, L) { return termOf(s.signature->severity); }), 0, programs},
             {"first", "First", of([](S s, L log) { return log.time(s.first); })},
             {"last", "Last", of([](S s, L log) { return log.time(s.last); }), 0, programs},
             {"explanation", "Meaning", of([](S s, L) { return s.signature->explanation; })},
             {"evidence", "Evidence",
              of([](S s, L log) { return Value::List{log.snapshot->cite(log.evidence(s.first))}; }), 0,
              programs}}};
}

std::vector<Section> inspect(const Known& known, NodeId node) {
    constexpr std::size_t most = 6;
    const auto& log = *known.log;
    const auto& own = known.ofNode[indexOf(node)];
    Section section{"In its log"};
    for (const auto& occurrence : firstOf(own, most)) {
        const auto time = log.time(occurrence.first);
        const auto tone = toneOf(occurrence);
        section.blocks.emplace_back(
            Remark{tone, fmt::format("{} ({}{}). {}", occurrence.signature->title, extentOf(occurrence),
                                     time ? ", from " + displayTime(*time) : "",
                                     tone == Tone::plain ? "" : occurrence.signature->explanation)});
        if (tone != Tone::plain) {
            section.blocks.emplace_back(log.snapshot->quote(log.evidence(occurrence.first)));
        }
    }
    if (own.size() > most) {
        section.blocks.emplace_back(
            Remark{Tone::plain, fmt::format("The Logs page lists {} more.", own.size() - most)});
    }
    return own.empty() ? std::vector<Section>() : std::vector{section};
}

Table signatureTable(std::span<const Signature> signatures) {
    std::vector<Value::List> rows;
    for (const auto& signature : signatures) {
        rows.push_back({signature.id, signature.component, termOf(signature.severity),
                        termOf(signature.cause), signature.title, signature.explanation});
    }
    return tableOf("Signatures",
                   {{"signature", "Signature"},
                    {"component", "Component"},
                    {"severity", "Severity"},
                    {"cause", "Fault of"},
                    {"title", "What"},
                    {"explanation", "Meaning"}},
                   std::move(rows));
}

} // namespace faultline::logs
