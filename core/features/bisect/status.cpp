#include "core/features/bisect/status.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/bisect/commands.h"
#include "core/features/nccl/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::bisect {
namespace {

constexpr Term badTerm{"bad", "Bad", Tone::bad};
constexpr Term suspectTerm{"suspect", "Suspect", Tone::warning};
constexpr Term goodTerm{"good", "Good", Tone::good};

std::string whenOf(const Outcome& outcome) {
    return outcome.round == 0 ? "before the start" : fmt::format("in round {}", outcome.round);
}

std::string reasonFor(const Bisection& bisection, const std::string& host, Standing standing) {
    std::vector<const Outcome*> failures;
    const Outcome* pass = nullptr;
    for (const auto& outcome : bisection.outcomes) {
        if (std::ranges::binary_search(outcome.hosts, host, naturalLess)) {
            if (!outcome.passed) {
                failures.push_back(&outcome);
            } else if (pass == nullptr) {
                pass = &outcome;
            }
        }
    }
    std::ranges::stable_sort(failures, {}, [](const Outcome* outcome) { return outcome->hosts.size(); });
    const auto withOthers = [&](const Outcome* outcome) {
        auto others = outcome->hosts;
        std::erase(others, host);
        return fmt::format("with {} {}",
                           others.size() > 3 ? counted(others.size(), "other") : compressHostlist(others),
                           whenOf(*outcome));
    };
    switch (standing) {
    case Standing::good: return pass != nullptr ? "passed " + withOthers(pass) : "you vouched for it";
    case Standing::bad:
        return fmt::format("failed {} and {}, {}", withOthers(failures[0]), withOthers(failures[1]),
                           pass != nullptr ? "with wrong values" : "and passed no test");
    case Standing::erratic: return "it has passed, but keeps failing with several good nodes";
    case Standing::suspect: break;
    }
    const auto* hint =
        std::ranges::binary_search(bisection.hinted, host, naturalLess) ? "; other tests flag it too" : "";
    return (failures.empty() ? "not tested yet" : "failed " + withOthers(failures[0])) + hint;
}

Phrase hostsAsPhrase(const Hosts& hosts) {
    const auto names = mapped<Phrase>(hosts, [](const auto& name) { return Phrase(Host{name}); });
    return listed(names, 8);
}

void addResult(Status& status, std::size_t remaining) {
    auto& remarks = status.remarks;
    const auto bad = status.with(badTerm.key);
    const auto suspects = status.with(suspectTerm.key);
    if (!bad.empty()) {
        remarks.push_back({Tone::bad, "The bisection convicts " + hostsAsPhrase(bad) + "."});
    }
    for (const auto& [a, b] : status.links) {
        remarks.push_back({Tone::bad, "The link " + Phrase(Host{a}) + " – " + Host{b} +
                                          " is bad; both nodes pass with others."});
    }
    if (!status.done()) {
        remarks.push_back(
            {Tone::notice, fmt::format("Round {} has {} open, which can run at the same time; {} left.",
                                       status.bisection.rounds.size(), counted(status.open.size(), "test"),
                                       counted(suspects.size(), "suspect"))});
    } else if (!suspects.empty() && std::ranges::none_of(status.bisection.outcomes, &Outcome::passed)) {
        remarks.push_back({Tone::warning,
                           "No test has passed, so nobody can be convicted. Every node may be bad, or the "
                           "fabric, the baseline or the "
                           "command may be: check those, or start again with nodes known to be good."});
    } else if (!suspects.empty()) {
        remarks.push_back({Tone::warning, "The results cannot settle " + hostsAsPhrase(suspects) +
                                              ". Start again with two more nodes known to be good."});
    } else if (status.verified) {
        const auto* which = remaining == status.nodes.size() ? "No fault was found: all" : "The remaining";
        remarks.push_back(
            {Tone::good, fmt::format("{} {} pass together, after {}.", which, counted(remaining, "node"),
                                     counted(status.bisection.rounds.size(), "round"))});
    } else if (remaining >= 2) {
        remarks.push_back({Tone::warning, "Every pair of the remaining nodes has passed, yet together they "
                                          "fail. No node or link is at fault: look at "
                                          "what only a large run meets, such as congestion."});
    }
}

void addCautions(Status& status, std::span<const MatchedRun> matched, const nccl::Judgement& judgement) {
    const auto& bisection = status.bisection;
    const auto caution = [&](std::string text) {
        status.remarks.push_back({Tone::warning, std::move(text)});
    };
    const auto bad = status.with(badTerm.key);
    std::map<Hosts, std::set<bool>> seen;
    for (const auto& outcome : bisection.outcomes) {
        seen[outcome.hosts].insert(outcome.passed);
        if (outcome.corrupted && std::ranges::find_first_of(outcome.hosts, bad) == outcome.hosts.end()) {
            caution(
                compressHostlist(outcome.hosts) +
                " computed wrong values, which no pass clears. Repeat it, and pair each node with another.");
        }
        const bool planned = outcome.round == 0 ||
                             std::ranges::count(bisection.rounds[outcome.round - 1].tests, outcome.hosts) > 0;
        if (!planned && outcome.step == bisection.lastStep()) {
            caution(compressHostlist(outcome.hosts) +
                    " was not one of the round's tests. Its result counts, and can be undone.");
        }
    }
    for (const auto& [hosts, results] : seen) {
        if (results.size() > 1) {
            caution("Contradictory results: " + compressHostlist(hosts) +
                    " both passed and failed. Nobody is convicted on that; the fault may come and go.");
        }
    }
    if (const auto unjudged =
            std::ranges::count_if(matched, [](const MatchedRun& run) { return !run.passed; });
        unjudged > 0) {
        caution(counted(static_cast<std::size_t>(unjudged), "run") +
                " cannot be judged yet: no baseline applies and none stands out. Choose a baseline, or mark "
                "the tests.");
    }
    const auto& snapshot = *judgement.snapshot;
    std::vector<bool> ours(snapshot.nodeCount());
    for (const auto& node : status.nodes) {
        if (node.ref) {
            ours[node.ref.id] = true;
        }
    }
    const auto strays = std::ranges::count_if(judgement.runs, [&](const nccl::JudgedRun& run) {
        return std::ranges::any_of(run.nodes, [&](NodeId node) { return ours[indexOf(node)]; }) &&
               !std::ranges::binary_search(matched, run.id, {}, &MatchedRun::id);
    });
    if (strays > 0) {
        status.remarks.push_back(
            {Tone::plain, "Not counted: " + counted(static_cast<std::size_t>(strays), "run") +
                              " of one node, or with outside nodes, another collective or fewer GPUs."});
    }
}

} // namespace

Hosts Status::with(std::string_view key) const {
    return mappedIfPresent(nodes, [&](const Node& node) {
        return node.standing.key == key ? std::optional(node.name) : std::nullopt;
    });
}

Status statusOf(Bisection bisection, const nccl::Judgement& judgement, const Settings& settings) {
    Status status{std::move(bisection)};
    const auto& own = status.bisection;
    const auto results = own.results();
    const auto known = assess(own.problem(), results);
    const auto everyone = own.everyone();
    for (const auto& test : own.openTests()) {
        const auto& planned = own.rounds.back().tests;
        status.open.push_back(
            {test,
             commandFor(own, test,
                        static_cast<std::size_t>(std::ranges::find(planned, test) - planned.begin()) + 1,
                        settings)});
    }
    for (const auto standing : {Standing::bad, Standing::erratic, Standing::suspect, Standing::good}) {
        for (const auto number : known.with(standing, own.nodes.size())) {
            const auto node = judgement.snapshot->findNode(everyone[number]);
            const auto term =
                standing == Standing::bad ? badTerm : (standing == Standing::good ? goodTerm : suspectTerm);
            status.nodes.push_back({everyone[number], term, reasonFor(own, everyone[number], standing),
                                    node ? Ref(*node) : Ref()});
        }
    }
    for (const auto& [a, b] : known.links) {
        status.links.emplace_back(everyone[a], everyone[b]);
    }
    status.verified = known.verified;

    auto matched = matchRuns(own, judgement, settings.number(setting::slowPercent));
    std::ranges::sort(matched, {}, &MatchedRun::id);
    std::map<std::string_view, Ref> runOfKey;
    for (const auto& run : matched) {
        runOfKey[run.key] = run.id;
    }
    status.runs = mapped(own.outcomes, [&](const Outcome& outcome) { return runOfKey[outcome.run]; });
    addResult(status, known.remaining.size());
    addCautions(status, matched, judgement);
    return status;
}

} // namespace faultline::bisect
