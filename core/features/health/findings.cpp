#include "core/features/health/findings.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::health {
namespace {

using Standing = Finding::Standing;

Standing standingOf(const Sign& sign) {
    if (sign.cleared) {
        return Standing::cleared;
    }
    if (sign.tone != Tone::bad) {
        return sign.tone == Tone::unknown ? Standing::incomplete : Standing::seen;
    }
    return sign.kind == Sign::Kind::line ? Standing::grave : Standing::failing;
}

void sumUp(Finding& finding) {
    constexpr std::chrono::minutes sameBurst(5);
    std::vector<Time> times;
    for (const auto* sign : finding.signs) {
        finding.standing = std::max(finding.standing, standingOf(*sign));
        if (sign->time) {
            times.push_back(*sign->time);
        }
    }
    std::ranges::sort(times);
    finding.bursts = 1;
    for (std::size_t at = 1; at < times.size(); ++at) {
        finding.bursts += times[at] - times[at - 1] > sameBurst ? 1 : 0;
    }
    if (!times.empty()) {
        finding.first = times.front();
        finding.last = times.back();
    }
}

/// `own` are one node's signs. Files that name no node may be of different nodes, so each has its own.
void addFindings(const Signs& signs, std::span<const Sign> own, const ScopeFilter* filter,
                 std::vector<Finding>& findings) {
    std::map<std::pair<const Illness*, std::string_view>, Finding> byIllness;
    for (const auto& sign : own) {
        if (filter == nullptr || filter->has(sign.time)) {
            const auto path =
                sign.node == noNode
                    ? std::string_view(signs.snapshot().source(signs.evidenceOf(sign).source).path)
                    : std::string_view();
            byIllness.try_emplace({sign.illness, path}, Finding{sign.node, sign.illness})
                .first->second.signs.push_back(&sign);
        }
    }
    for (auto& [key, finding] : byIllness) {
        sumUp(finding);
        findings.push_back(std::move(finding));
    }
}

void worstFirst(std::vector<Finding>& findings) {
    std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
        return std::tuple(finding.standing, finding.bursts, finding.signs.size());
    });
}

struct Message {
    std::string words;
    const Sign* first = nullptr;
    std::vector<Part> parts;
};

/// The first few distinct messages of a finding's signs, the gravest first.
std::vector<Message> messagesOf(const Signs& signs, const Finding& finding) {
    constexpr std::size_t mostLookedAt = 16;
    constexpr std::size_t mostSaid = 4;
    std::vector<Message> messages;
    for (const auto* sign : finding.signs) {
        auto words = signs.wordsOf(*sign);
        auto found = std::ranges::find(messages, words, &Message::words);
        if (found == messages.end() && messages.size() == mostLookedAt) {
            break;
        }
        auto& message =
            found != messages.end() ? *found : messages.emplace_back(Message{std::move(words), sign});
        if (sign->kind == Sign::Kind::check && !signs.checks[sign->at].part.isNode() &&
            std::ranges::count(message.parts, signs.checks[sign->at].part) == 0) {
            message.parts.push_back(signs.checks[sign->at].part);
        }
    }
    std::ranges::stable_sort(messages, std::greater(),
                             [](const Message& message) { return standingOf(*message.first); });
    messages.resize(std::min(messages.size(), mostSaid));
    return messages;
}

} // namespace

Term termOf(Finding::Standing standing) {
    static constexpr std::array<Term, 5> terms = {{{"cleared", "Cleared", Tone::notice},
                                                   {"incomplete", "Incomplete", Tone::unknown},
                                                   {"seen", "Seen", Tone::warning},
                                                   {"fault", "Fault", Tone::bad},
                                                   {"failing", "Failing", Tone::bad}}};
    return terms.at(indexOf(standing));
}

Findings find(SignsPtr signs, const Scope& scope) {
    const ScopeFilter filter(scope, signs->snapshot());
    const auto inScope = [&](NodeId node) {
        return node == noNode ? filter.hasEveryNode() : filter.has(node);
    };
    Findings findings{std::move(signs)};
    const auto& all = *findings.signs;
    for (auto rest = std::span(all.all); !rest.empty();) {
        const auto own = all.of(rest[0].node);
        if (inScope(own[0].node)) {
            addFindings(all, own, &filter, findings.all);
        }
        rest = rest.subspan(own.size());
    }
    worstFirst(findings.all);
    findings.checks = indexesWhere<std::uint32_t>(all.checks.size(), [&](std::uint32_t at) {
        return inScope(all.checks[at].node) && filter.has(all.checks[at].time);
    });
    return findings;
}

std::vector<Finding> findingsOf(const Signs& signs, NodeId node) {
    std::vector<Finding> findings;
    addFindings(signs, signs.of(node), nullptr, findings);
    worstFirst(findings);
    return findings;
}

std::string remedyOf(const Finding& finding) {
    const auto* gravest =
        std::ranges::max(finding.signs, {}, [](const Sign* sign) { return standingOf(*sign); });
    return gravest->kind == Sign::Kind::check ? gravest->fault->advice : finding.illness->remedy;
}

std::string detailOf(const Signs& signs, const Finding& finding) {
    std::vector<std::string> said;
    for (const auto& [words, first, parts] : messagesOf(signs, finding)) {
        said.push_back(parts.empty() ? words : fmt::format("{}: {}", labelOf(parts), words));
    }
    return join(said, "; ");
}

std::vector<Evidence> evidenceOf(const Signs& signs, const Finding& finding) {
    return mapped(messagesOf(signs, finding),
                  [&](const auto& message) { return signs.evidenceOf(*message.first); });
}

} // namespace faultline::health
