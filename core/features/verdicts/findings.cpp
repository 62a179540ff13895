#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/verdicts/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::verdicts {
namespace {

Finding findingOn(std::span<const Verdict* const> alike, Phrase text) {
    const auto& first = *alike[0];
    Finding finding{{termOf(first.action()).tone, std::move(text)},
                    page::overview,
                    first.node == noNode ? Ref() : Ref(first.node)};
    if (const auto* reason = first.mainReason()) {
        const auto account = reason->last().account();
        finding.page = account.page;
        finding.test = account.test;
    }
    return finding;
}

/// Its faults in a few words each, without the figures.
std::string faultsOf(const Verdict& verdict) {
    if (verdict.overrule != nullptr) {
        return "The engineer's note says “" + verdict.overrule->text + "”";
    }
    std::vector<std::string> faults;
    for (const auto& episode : verdict.history) {
        if (verdict.isReason(episode) && episode.action == verdict.found &&
            std::ranges::count(faults, episode.title()) == 0) {
            faults.emplace_back(episode.title());
        }
    }
    return join(faults, ". ");
}

/// Nodes with the same faults share a sentence, unless they are so few that each can have its own.
void addNodes(const Verdicts& verdicts, NodeAction action, std::size_t mostApart,
              std::vector<Finding>& findings) {
    constexpr std::size_t mostNamed = 6;
    constexpr std::size_t mostSentences = 15;
    const auto nodes = verdicts.with(action);
    std::vector<std::pair<std::string, std::vector<const Verdict*>>> groups;
    for (const auto* verdict : nodes) {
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
    for (const auto& [faults, alike] : groups) {
        auto names = mapped<Phrase>(firstOf(alike, mostNamed),
                                    [&](const Verdict* verdict) { return verdicts.hostOf(*verdict); });
        const auto& first = *alike[0];
        const bool advises =
            action == NodeAction::drain && first.overrule == nullptr && faults == faultsOf(first);
        const auto why = alike.size() == 1 && first.overrule == nullptr
                             ? accountOf(first, *first.mainReason()).text
                             : Phrase(faults + ".");
        findings.push_back(findingOn(alike, std::string(termOf(action).label) + " " +
                                                listed(names, mostNamed, alike.size()) + ": " + why +
                                                (advises ? " " + adviceFor(*first.mainReason()) : "")));
    }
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
        const auto add = [&, name = title, first = alike[0]](std::size_t count, const std::string& among,
                                                             Ref focus) {
            findings.push_back(
                {{Tone::bad, fmt::format("“{}” is open on {} of {}. Each needs its remedy, and look for "
                                         "what they share.",
                                         name, count, among)},
                 first->last().account().page,
                 focus});
        };
        if (alike.size() >= leastNodes &&
            alike.size() * 4 >= verdicts.context->signs().kinds.of(alike[0]->subject().node).nodes.size()) {
            add(alike.size(), counted(snapshot.nodeCount(), "node"), {});
            continue;
        }
        std::map<std::optional<GroupId>, std::size_t> inRack;
        std::ranges::for_each(
            alike, [&](const Episode* each) { ++inRack[snapshot.topology().rackOf(each->subject().node)]; });
        for (const auto& [rack, count] : inRack) {
            if (const auto size = rack ? snapshot.topology().group(*rack).nodes.size() : 0;
                rack && count >= leastNodes && count * 2 >= size) {
                add(count,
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
        for (const auto& source : snapshot.sources()) {
            if (source.status == status) {
                // Files of one name lie in a folder a node.
                const auto parts = split(source.path, '/');
                names.emplace_back(parts.size() > 2 ? fmt::format("{}/{}", parts.end()[-2], parts.back())
                                                    : source.path);
            }
        }
        if (!names.empty()) {
            const bool one = names.size() == 1;
            const auto* verb = status != SourceStatus::skipped ? "" : (one ? "was " : "were ");
            findings.push_back({{tone, fmt::format("{} {}{} {}: ", counted(names.size(), "file"), verb, words,
                                                   one ? "it" : "them") +
                                           listed(names, mostNamed) + "."},
                                page::overview});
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

int urgencyOf(const Finding& finding) {
    const auto tone = finding.remark.tone;
    return tone == Tone::bad ? 0 : (tone == Tone::warning ? 1 : 2);
}

} // namespace

std::vector<Finding> findingsOf(const Verdicts& verdicts) {
    constexpr std::ptrdiff_t mostShared = 12;
    const auto gather = [](std::vector<Finding>& list, std::span<const findings::ObservedPtr> observers,
                           std::vector<Finding> Observed::* kind) {
        std::ranges::for_each(observers, [&](const auto& each) { append(list, (*each).*kind); });
    };
    std::vector<Finding> findings;
    addNodes(verdicts, NodeAction::drain, 12, findings);
    std::vector<Finding> shared;
    gather(shared, verdicts.ofTests, &Observed::findings);
    addSharedFaults(verdicts, shared);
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
    addNodes(verdicts, NodeAction::retest, 4, findings);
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
    return findings;
}

} // namespace faultline::verdicts
