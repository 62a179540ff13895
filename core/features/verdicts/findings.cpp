#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/verdicts/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::verdicts {
namespace {

/// Its faults in a few words each, without the figures.
std::string faultsOf(const Verdict& verdict) {
    if (verdict.overrule != nullptr) {
        return "The engineer's note says “" + verdict.overrule->text + "”";
    }
    // A node may be slow in dozens of tests.
    constexpr std::size_t mostTold = 3;
    std::vector<std::string> faults;
    for (const auto& episode : verdict.history) {
        if (verdict.isReason(episode) && episode.action == verdict.found &&
            std::ranges::count(faults, episode.title()) == 0) {
            faults.emplace_back(episode.title());
        }
    }
    return join(firstOf(faults, mostTold), ". ") + (faults.size() > mostTold ? ". And more" : "");
}

/// The nodes that are furthest from their peers come first.
std::vector<const Verdict*> furthestFirst(std::span<const Verdict* const> nodes) {
    const auto distances = mapped(nodes, [](const Verdict* verdict) {
        return verdict->mainReason() != nullptr ? verdict->mainReason()->last().account().distance : 0;
    });
    return mapped(sortedIndexes(nodes.size(), std::greater(), [&](std::size_t at) { return distances[at]; }),
                  [&](std::size_t at) { return nodes[at]; });
}

/// The node that is furthest from its peers stands for the others, with its figures.
Finding findingOnAlike(const Verdicts& verdicts, std::vector<const Verdict*> alike,
                       const std::string& faults) {
    constexpr std::size_t mostNamed = 4;
    if (alike.size() > 1) {
        alike = furthestFirst(alike);
    }
    const auto& first = *alike[0];
    const auto action = termOf(first.action());
    const auto hosts = mapped(alike, [&](const Verdict* verdict) { return verdicts.hostOf(*verdict); });
    const auto names = mapped<Phrase>(firstOf(hosts, mostNamed), std::identity());
    Finding finding{.remark = {action.tone, std::string(action.label) + " " +
                                                listed(names, mostNamed, alike.size()) + ": "},
                    .page = page::overview,
                    .focus = first.node == noNode ? Ref() : Ref(first.node),
                    .nodes = mapped(hosts, &Host::name)};
    auto& text = finding.remark.text;
    if (first.overrule != nullptr || alike.size() > 1) {
        text += faults + ".";
    }
    if (const auto* reason = first.mainReason()) {
        auto account = accountOf(first, *reason);
        if (first.overrule == nullptr) {
            if (alike.size() > 1) {
                text += !account.text.empty() && account.text.spans()[0].isHost ? Phrase(" ")
                                                                                : " " + names[0] + ": ";
            }
            text += account.text;
            text += first.action() == NodeAction::drain && faults == faultsOf(first)
                        ? " " + adviceFor(*reason)
                        : "";
        }
        finding.page = account.page;
        finding.test = account.test;
        finding.proof = std::move(account.proof);
    }
    return finding;
}

/// That many nodes have one grave fault excuses none of them. It is one more thing to know.
void addSharedFaults(const Verdicts& verdicts, std::vector<Finding>& findings) {
    constexpr std::size_t leastNodes = 4;
    const auto& snapshot = verdicts.snapshot();
    std::map<std::string_view, std::vector<const Episode*>> byTitle;
    for (const auto& verdict : std::span(verdicts.all).first(snapshot.nodeCount())) {
        for (const auto& episode : verdict.history) {
            if (episode.isOpen() && episode.faultClass <= catalog::FaultClass::unusable) {
                if (auto& alike = byTitle[episode.fault().title];
                    alike.empty() || alike.back()->subject().node != verdict.node) {
                    alike.push_back(&episode);
                }
            }
        }
    }
    for (const auto& [title, alike] : byTitle) {
        const auto add = [&, name = title](std::span<const Episode* const> open, const std::string& among,
                                           Ref focus) {
            auto account = open[0]->last().account();
            findings.push_back(
                {.remark = {Tone::bad,
                            fmt::format("“{}” is open on {} of {}. Each needs its remedy, and look for "
                                        "what they share.",
                                        name, open.size(), among)},
                 .page = account.page,
                 .focus = focus,
                 .test = std::string(account.test),
                 .proof = std::move(account.proof),
                 .nodes =
                     mapped(open, [&](const Episode* each) { return snapshot.name(each->subject().node); })});
        };
        if (alike.size() >= leastNodes &&
            alike.size() * 4 >= verdicts.context->signs().kinds.of(alike[0]->subject().node).nodes.size()) {
            add(alike, counted(snapshot.nodeCount(), "node"), {});
            continue;
        }
        std::map<std::optional<GroupId>, std::vector<const Episode*>> inRack;
        std::ranges::for_each(alike, [&](const Episode* each) {
            inRack[snapshot.topology().rackOf(each->subject().node)].push_back(each);
        });
        for (const auto& [rack, open] : inRack) {
            if (const auto size = rack ? snapshot.topology().group(*rack).nodes.size() : 0;
                rack && open.size() >= leastNodes && open.size() * 2 >= size) {
                add(open,
                    fmt::format("the {} of {}", counted(size, "node"), snapshot.topology().label(*rack)),
                    *rack);
            }
        }
    }
}

void addUnreadFiles(const Snapshot& snapshot, std::vector<Finding>& findings) {
    constexpr std::size_t mostNamed = 4;
    const std::array<std::tuple<SourceStatus, Tone, std::string_view>, 3> kinds = {
        {{SourceStatus::failed, Tone::warning, "could not be read, so no verdict rests on"},
         {SourceStatus::partial, Tone::notice,
          "could be read only in part, so the verdicts may lack some of"},
         {SourceStatus::skipped, Tone::notice, "skipped, so no verdict rests on"}}};
    for (const auto& [status, tone, words] : kinds) {
        std::vector<Phrase> names;
        std::optional<Evidence> first;
        for (const auto& source : snapshot.sources()) {
            if (source.status == status) {
                first = first.value_or(Evidence{source.id});
                // Files of one name lie in a folder a node.
                const auto parts = split(source.path, '/');
                names.emplace_back(parts.size() > 2 ? fmt::format("{}/{}", parts.end()[-2], parts.back())
                                                    : source.path);
            }
        }
        if (!names.empty()) {
            const bool one = names.size() == 1;
            const auto* verb = status != SourceStatus::skipped ? "" : (one ? "was " : "were ");
            findings.push_back({.remark = {tone, fmt::format("{} {}{} {}: ", counted(names.size(), "file"),
                                                             verb, words, one ? "it" : "them") +
                                                     listed(names, mostNamed) + "."},
                                .page = page::overview,
                                .proof = {.place = first}});
        }
    }
}

/// A finding on a node or a group is listed only with its nodes.
bool isListed(const Verdicts& verdicts, const Finding& finding) {
    const auto shown = [&](NodeId node) { return verdicts.isShown[indexOf(node)]; };
    if (finding.focus.kind == Ref::Kind::group) {
        return std::ranges::any_of(
            verdicts.snapshot().topology().group(idAt<GroupId>(finding.focus.id)).nodes, shown);
    }
    if (finding.scope && !finding.scope->nodes.empty()) {
        return std::ranges::any_of(finding.scope->nodes, [&](const std::string& name) {
            const auto node = verdicts.snapshot().findNode(name);
            return node && shown(*node);
        });
    }
    return finding.focus.kind != Ref::Kind::node || shown(idAt<NodeId>(finding.focus.id));
}

} // namespace

int urgencyOf(const Finding& finding) {
    const auto tone = finding.remark.tone;
    return tone == Tone::bad ? 0 : (tone == Tone::warning ? 1 : 2);
}

void fillInNodes(const Snapshot& snapshot, Finding& finding) {
    if (const auto hosts = filtered(finding.remark.text.spans(), &Phrase::Span::isHost);
        !finding.focus && !finding.scope && finding.nodes.size() <= 1 && hosts.size() == 1) {
        const auto node = snapshot.findNode(hosts[0].text);
        finding.focus = node ? Ref(*node) : Ref();
    }
    if (finding.nodes.empty()) {
        finding.nodes =
            finding.focus ? snapshot.hostsOf(finding.focus) : finding.scope.value_or(Scope()).nodes;
    }
}

std::vector<Finding> findingsOnNodes(const Verdicts& verdicts, std::span<const Verdict* const> nodes,
                                     std::size_t mostApart) {
    constexpr std::size_t mostSentences = 15;
    std::vector<std::pair<std::string, std::vector<const Verdict*>>> groups;
    const bool ranked = nodes.size() <= mostApart && std::ranges::all_of(nodes, [&](const Verdict* each) {
                            return faultsOf(*each) == faultsOf(*nodes[0]);
                        });
    for (const auto* verdict : ranked ? furthestFirst(nodes) : std::vector(nodes.begin(), nodes.end())) {
        auto faults = faultsOf(*verdict);
        const auto find = [&] {
            return std::ranges::find(groups, faults,
                                     [](const auto& group) -> const std::string& { return group.first; });
        };
        if (groups.size() >= mostSentences && find() == groups.end()) {
            faults = "Other faults";
        }
        const auto found = nodes.size() <= mostApart ? groups.end() : find();
        (found != groups.end() ? *found : groups.emplace_back(faults, std::vector<const Verdict*>()))
            .second.push_back(verdict);
    }
    return mapped(groups,
                  [&](const auto& group) { return findingOnAlike(verdicts, group.second, group.first); });
}

std::vector<Finding> findingsOf(const Verdicts& verdicts) {
    constexpr std::ptrdiff_t mostShared = 12;
    const auto gather = [](std::vector<Finding>& list, std::span<const findings::ObservedPtr> observers,
                           std::vector<Finding> Observed::* kind) {
        std::ranges::for_each(observers, [&](const auto& each) { append(list, (*each).*kind); });
    };
    auto findings = findingsOnNodes(verdicts, verdicts.with(NodeAction::drain), 12);
    std::vector<Finding> shared;
    gather(shared, verdicts.ofTests, &Observed::findings);
    addSharedFaults(verdicts, shared);
    for (const auto* each : allFeatures()) {
        if (each->conclude != nullptr && verdicts.waitedFor(each)) {
            append(shared, each->conclude(verdicts));
        }
    }
    gather(shared, verdicts.ofService, &Observed::findings);
    std::erase_if(shared, [&](const Finding& each) { return !isListed(verdicts, each); });
    std::ranges::stable_sort(shared, {}, urgencyOf);
    const auto notices = std::ranges::find(shared, 2, urgencyOf);
    const auto warnings =
        std::ranges::find_if(shared, [](const Finding& each) { return urgencyOf(each) > 0; });
    const auto addSome = [&](auto first, auto last) {
        findings.insert(findings.end(), first, first + std::min<std::ptrdiff_t>(last - first, mostShared));
    };
    addSome(shared.begin(), warnings);
    append(findings, findingsOnNodes(verdicts, verdicts.with(NodeAction::retest), 4));
    addSome(warnings, notices);
    gather(findings, verdicts.ofTests, &Observed::summaries);
    gather(findings, verdicts.ofService, &Observed::summaries);
    addSome(notices, shared.end());
    addUnreadFiles(verdicts.snapshot(), findings);
    std::erase_if(findings, [&](const Finding& each) { return !isListed(verdicts, each); });
    for (const auto& remark : verdicts.snapshot().remarks()) {
        findings.push_back({remark, page::overview});
    }
    gather(findings, verdicts.ofTests, &Observed::caveats);
    gather(findings, verdicts.ofService, &Observed::caveats);
    std::ranges::stable_sort(findings, {}, urgencyOf);
    std::ranges::for_each(findings, [&](Finding& each) { fillInNodes(verdicts.snapshot(), each); });
    return findings;
}

} // namespace faultline::verdicts
