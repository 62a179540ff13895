#include "core/features/verdicts/opening.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/verdicts/describe.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::verdicts {
namespace {

struct KindInCase {
    const EvidenceKind* kind;
    /// False while its feature is still at work.
    bool isReady;
};

/// The one that would lead comes first.
std::vector<KindInCase> kindsIn(const Verdicts& verdicts) {
    std::vector<KindInCase> kinds;
    for (const auto* each : allFeatures()) {
        for (const auto& kind : each->evidence) {
            if (kind.isIn(verdicts.request)) {
                kinds.push_back({&kind, verdicts.waitedFor(each)});
            }
        }
    }
    std::ranges::sort(kinds, {}, [](const KindInCase& each) { return each.kind->precedence; });
    // A topology is the news only where there is no other.
    if (kinds.size() > 1) {
        std::erase_if(
            kinds, [](const KindInCase& each) { return each.kind->role == EvidenceKind::Role::describes; });
    }
    return kinds;
}

bool mostNodesLackVerdicts(const Verdicts& verdicts) {
    const auto untested =
        countIf(verdicts.all, [](const Verdict& each) { return each.action() == NodeAction::notTested; });
    return verdicts.all.empty() || untested * 2 > verdicts.all.size();
}

/// Leaves out what the verdicts' findings already say.
void addUntold(std::vector<Finding>& findings, std::vector<Finding> more) {
    const auto repeats = [](const Finding& finding, const Finding& told) {
        return told.remark.text.text() == finding.remark.text.text() ||
               (finding.proof.lines && !finding.nodes.empty() && told.proof.lines == finding.proof.lines &&
                told.nodes == finding.nodes);
    };
    for (auto& finding : more) {
        if (std::ranges::none_of(findings, [&](const Finding& told) { return repeats(finding, told); })) {
            findings.push_back(std::move(finding));
        }
    }
}

/// The nodes to monitor that no finding is about. A common cause has a finding of its own.
std::vector<Finding> findingsOnMonitored(const Verdicts& verdicts, std::span<const Finding> told) {
    std::set<std::string_view> named;
    std::ranges::for_each(told,
                          [&](const Finding& each) { named.insert(each.nodes.begin(), each.nodes.end()); });
    auto nodes = verdicts.with(NodeAction::monitor);
    std::erase_if(nodes, [&](const Verdict* verdict) {
        return named.contains(verdicts.hostOf(*verdict).name) ||
               (verdict->mainReason() != nullptr && verdict->mainReason()->fault().id == "common_cause");
    });
    return findingsOnNodes(verdicts, nodes, 3);
}

/// Where no node is named, it leads to a file that could be given one.
Finding findingOfConclusion(const Verdicts& verdicts) {
    Finding finding{conclusionOf(verdicts), page::overview};
    const auto& sources = verdicts.snapshot().sources();
    if (const auto first = std::ranges::find_if(sources, &Source::usable);
        verdicts.all.empty() && first != sources.end()) {
        finding.proof.place = Evidence{first->id};
        if (const auto& records = verdicts.snapshot().records();
            !records.checks.empty() || !records.logs.empty() || !records.telemetry.empty()) {
            finding.remark.text += " If a file is of one node, --host names it.";
        }
    }
    return finding;
}

/// For files that are none of the kinds, such as a baseline or a listing with no rows.
Finding findingOnBareFiles(const Snapshot& snapshot) {
    const auto usable = filtered(snapshot.sources(), &Source::usable);
    const auto names = mapped<Phrase>(usable, [](const Source& source) {
        return fmt::format("{} ({}, {})", source.name(), source.format, counted(source.records, "record"));
    });
    return {.remark = {Tone::unknown,
                       "The case has no result, log, job or reading yet. It holds " + listed(names) + "."},
            .page = page::overview,
            .proof = {.place = Evidence{usable.at(0).id}}};
}

bool evidenceLeads(const Verdicts& verdicts, std::span<const KindInCase> kinds) {
    return !kinds.empty() && kinds[0].isReady &&
           (mostNodesLackVerdicts(verdicts) ||
            (kinds.size() == 1 && kinds[0].kind->role != EvidenceKind::Role::tests));
}

/// Of the time that is judged, and of the nodes that are listed.
std::vector<Digest> digestsOf(const Verdicts& verdicts, std::span<const KindInCase> kinds) {
    auto scope = verdicts.request.scope;
    scope.nodes = verdicts.listed.nodes;
    scope.groups = verdicts.listed.groups;
    return mapped(filtered(kinds, &KindInCase::isReady),
                  [&](const KindInCase& each) { return each.kind->digest(verdicts.request.within(scope)); });
}

/// Beside the counts of evidence, only the nodes to drain or retest have a place.
std::vector<Opening::Count> countsOfVerdicts(const Verdicts& verdicts, bool besideEvidence) {
    const auto facts = tallyOf(verdicts).counts;
    std::vector<Opening::Count> counts;
    for (std::size_t at = 0; at < facts.size(); ++at) {
        if (const auto action = idAt<NodeAction>(at);
            !besideEvidence || (action <= NodeAction::retest && verdicts.count(action) > 0)) {
            counts.push_back({facts[at], action});
        }
    }
    return counts;
}

std::vector<Finding> findingsWith(const Verdicts& verdicts, std::span<const Digest> digests, bool theyLead) {
    const bool isUrgent = verdicts.count(NodeAction::drain) + verdicts.count(NodeAction::retest) > 0;
    const bool isAsOf = verdicts.context->period.until.has_value();
    auto findings = findingsOf(verdicts);
    if (theyLead || !isUrgent) {
        addUntold(findings, findingsOnMonitored(verdicts, findings));
    }
    for (const auto& digest : digests) {
        if (theyLead) {
            addUntold(findings, {digest.summary});
        }
        addUntold(findings, digest.findings);
    }
    // What is only unknown comes after all that is known.
    std::ranges::stable_sort(findings, {}, [](const Finding& each) {
        return std::pair(urgencyOf(each), each.remark.tone == Tone::unknown);
    });
    if (theyLead && !isAsOf) {
        findings.push_back(findingOfConclusion(verdicts));
    } else if (!isUrgent || isAsOf) {
        findings.insert(findings.begin(), findingOfConclusion(verdicts));
    }
    return findings;
}

} // namespace

Tally Opening::tally() const {
    return {mapped(counts, &Count::fact)};
}

Opening openingOf(const Verdicts& verdicts) {
    const auto kinds = kindsIn(verdicts);
    const bool leads = evidenceLeads(verdicts, kinds);
    // With more kinds, their findings would bury those of the verdicts.
    auto digests = leads || kinds.size() <= 2 ? digestsOf(verdicts, kinds) : std::vector<Digest>();
    Opening opening{.counts = countsOfVerdicts(verdicts, leads),
                    .findings = findingsWith(verdicts, digests, leads),
                    .offer = topology::offerPattern(verdicts.snapshot())};
    auto& findings = opening.findings;
    if (kinds.empty() && std::ranges::any_of(verdicts.snapshot().sources(), &Source::usable)) {
        findings.push_back(findingOnBareFiles(verdicts.snapshot()));
    }
    if (leads) {
        constexpr std::size_t mostCounts = 6;
        auto& digest = digests[0];
        opening.lead = kinds[0].kind->name;
        for (const auto& fact : firstOf(digest.counts.counts, mostCounts - opening.counts.size())) {
            opening.counts.push_back({fact});
        }
        std::erase_if(findings, [&](const Finding& each) {
            return each.remark.text.text() == digest.summary.remark.text.text();
        });
        findings.insert(findings.begin(), std::move(digest.summary));
        opening.figure = std::move(digest.figure);
    }
    std::ranges::for_each(findings, [&](Finding& each) { fillInNodes(verdicts.snapshot(), each); });
    return opening;
}

Value toValue(const Opening& opening) {
    auto counts = mapped<Value>(opening.counts, [](const Opening::Count& count) {
        return Value::Record{{"label", count.fact.label}, {"text", count.fact.value}};
    });
    auto findings = mapped<Value>(opening.findings, [](const Finding& finding) {
        return Value::Record{{"text", finding.remark.text},
                             {"page", finding.page.label},
                             {"nodes", Value::listOf(finding.nodes)}};
    });
    return Value::Record{{"lead", opening.lead.value_or(Term{"verdicts", "Verdicts"})},
                         {"counts", std::move(counts)},
                         {"findings", std::move(findings)},
                         {"suggested_pattern", opening.offer ? Value(opening.offer->pattern) : Value()}};
}

} // namespace faultline::verdicts
