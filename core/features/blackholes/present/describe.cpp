#include "core/features/blackholes/present/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::blackholes {
namespace {

Term illnessTerm(const Hole& hole) {
    const auto* illness = hole.diagnosis.illness;
    return illness == nullptr ? Term{"unknown", "Unknown", Tone::unknown}
                              : Term{illness->key, illness->title, Tone::bad};
}

std::string displayP(const Hole& hole) {
    return hole.p < 1e-9 ? "<1e-9" : fmt::format("{:.1g}", hole.p);
}

/// Explains why the node with the most failed jobs is not blamed, since anyone would suspect it first.
std::optional<Remark> remarkOnMostFailures(const Holes& holes, const ScopeFilter& filter) {
    constexpr std::size_t leastDeaths = 20;
    const auto& attempts = *holes.attempts;
    const auto worst = std::ranges::max_element(holes.records, {}, &NodeRecord::died);
    const auto node = idAt<NodeId>(static_cast<std::size_t>(worst - holes.records.begin()));
    if (!attempts.knowsUsers || worst->died < leastDeaths || holes.on(node) != nullptr || !filter.has(node)) {
        return std::nullopt;
    }
    std::map<std::uint32_t, std::size_t> ofUser;
    std::ranges::for_each(attempts.on(node), [&](AttemptAt at) {
        ofUser[attempts.all[at].user] += attempts.all[at].died() ? 1 : 0;
    });
    const auto [user, died] =
        *std::ranges::max_element(ofUser, {}, [](const auto& entry) { return entry.second; });
    if (died * 5 < worst->died * 4 || attempts.users[user].empty()) {
        return std::nullopt;
    }
    return Remark{Tone::notice,
                  Phrase(holes.snapshot().host(node)) +
                      fmt::format(" has the most failed jobs, {}, but {} of them are {}'s, and one user's "
                                  "jobs alone convict no node.",
                                  formatNumber(static_cast<double>(worst->died), 0),
                                  died == worst->died ? "all" : formatNumber(static_cast<double>(died), 0),
                                  attempts.users[user])};
}

Phrase sentenceOfUnnamedRun(const Holes& holes, const Doubt& doubt) {
    return fmt::format("{} failed on ", counted(doubt.lost.size(), "job")) +
           Phrase(holes.snapshot().host(doubt.nodes[0])) +
           fmt::format(
               " in {} from {}. They name no user and may all be one user's, so the node is not blamed.{}",
               displayDuration(doubt.period.length()), displayTime(doubt.period.start),
               doubt.ranThrough > 0 ? fmt::format(" {} ran there all the while and completed.",
                                                  counted(doubt.ranThrough, "other job"))
                                    : "");
}

std::vector<const Doubt*> doubtsIn(const Holes& holes, const Scope& scope, Doubt::Kind kind) {
    const ScopeFilter filter(scope, holes.snapshot());
    std::vector<const Doubt*> doubts;
    for (const auto& doubt : holes.doubts) {
        if (doubt.kind == kind && doubt.period.end >= scope.since.value_or(Time::min()) &&
            doubt.period.start <= scope.until.value_or(Time::max()) &&
            std::ranges::any_of(doubt.nodes, [&](NodeId node) { return filter.has(node); })) {
            doubts.push_back(&doubt);
        }
    }
    return doubts;
}

/// The doubts of the kind maybeOneUser in the scope, those with the most jobs first.
std::vector<const Doubt*> unnamedRunsIn(const Holes& holes, const Scope& scope) {
    auto runs = doubtsIn(holes, scope, Doubt::Kind::maybeOneUser);
    std::ranges::stable_sort(runs, std::greater(), [](const Doubt* doubt) { return doubt->lost.size(); });
    return runs;
}

Remark remarkOnDoubt(const Holes& holes, const Doubt& doubt) {
    switch (doubt.kind) {
    case Doubt::Kind::tied: return {Tone::warning, sentenceOfTie(holes, doubt)};
    case Doubt::Kind::maybeOneUser: return {Tone::notice, sentenceOfUnnamedRun(holes, doubt)};
    case Doubt::Kind::oneUser: break;
    }
    return {Tone::notice, fmt::format("{} of {} died here from {}. One user's jobs alone convict no node.",
                                      counted(doubt.lost.size(), "job"), holes.attempts->users[doubt.user],
                                      displayTime(doubt.period.start))};
}

} // namespace

std::vector<Evidence> evidenceOf(const Holes& holes, const Hole& hole) {
    auto evidence = hole.diagnosis.evidence;
    for (const auto at : {hole.lost.front(), hole.lost[hole.lost.size() / 2], hole.lost.back()}) {
        evidence.push_back(holes.attempts->all[at].job->evidence);
    }
    return evidence;
}

std::string storyOf(const Holes& holes, const Hole& hole) {
    const auto period = hole.period();
    const auto completed =
        countIf(hole.lost, [&](AttemptAt at) { return holes.attempts->all[at].job->state == "COMPLETED"; });
    return fmt::format(
        "killed {}{}{} in {} from {}{}. {}{}",
        hole.survivors > 0 ? fmt::format("{} of ", hole.lost.size()) : "",
        counted(hole.lost.size() + hole.survivors, "job"),
        hole.users > 0 ? " of " + counted(hole.users, "user") : "", displayDuration(period.length()),
        displayTime(period.start), hole.ongoing ? ", and no job has lived on it since" : "",
        completed > 0
            ? fmt::format("Slurm lists {} as COMPLETED, though a step died. ", counted(completed, "job"))
            : "",
        hole.diagnosis.illness != nullptr ? hole.diagnosis.illness->title + "." : "Nothing shows why.");
}

Phrase sentenceOfTie(const Holes& holes, const Doubt& doubt) {
    return "One of " + holes.snapshot().list(doubt.nodes, 6) +
           fmt::format(" killed {} from {}. They ran the same jobs, so try a small job on each alone.",
                       counted(doubt.lost.size(), "job"), displayTime(doubt.period.start));
}

std::string absenceOf(const Attempts& attempts) {
    const auto& jobs = attempts.snapshot->records().jobs;
    if (!attempts.all.empty()) {
        return {};
    }
    const bool named = std::ranges::any_of(jobs, [](const Job& job) { return !job.nodes.empty(); });
    return fmt::format("{}. Export them with: {}",
                       jobs.empty() ? "no jobs"
                                    : (named ? "no job has a start, an end and a state"
                                             : "the jobs have no NodeList, so they cannot be tied to nodes"),
                       sacctCommand);
}

Table holeTable(const HolesPtr& holes, const Scope& scope) {
    using H = const Hole&;
    const auto shown = std::make_shared<const std::vector<const Hole*>>(holes->within(scope));
    const auto of = [holes, shown](auto cell) {
        return [holes, shown, cell](std::size_t row) -> Value { return cell(*(*shown)[row]); };
    };
    const auto* all = holes.get();
    using enum Audience;
    return {"Black holes",
            shown->size(),
            {{"node", "Node", of([all](H h) { return all->snapshot().host(h.node); })},
             {"illness", "Illness", of(illnessTerm)},
             {"kind", "Kills", of([](H h) {
                  return h.isIntermittent() ? Term{"intermittent", "Some"} : Term{"constant", "All"};
              })},
             {"since", "Since", of([](H h) { return h.period().start; })},
             {"until", "Until", of([](H h) { return h.period().end; }), 0, programs},
             {"length", "For",
              of([](H h) { return displayDuration(h.period().length()) + (h.ongoing ? ", goes on" : ""); }),
              0, people},
             {"ongoing", "Ongoing", of([](H h) { return h.ongoing; }), 0, programs},
             {"jobs_lost", "Jobs lost", of([](H h) { return h.lost.size(); })},
             {"jobs_survived", "Survived", of([](H h) { return h.survivors; }), 0, programs},
             {"expected", "Expected", of([](H h) { return h.expected; }), 1, everyone,
              "How many of those jobs would have died on any other node."},
             {"node_hours_lost", "Node-hours", of([](H h) { return h.nodeHours; }), 1, everyone,
              "Its own time as a black hole, and that of the other nodes in the jobs that it killed."},
             {"users", "Users", of([](H h) { return h.users > 0 ? Value(h.users) : Value(); })},
             {"p", "p", of([](H h) { return h.p; }), 0, programs},
             {"p_shown", "p", of(displayP), 0, people,
              "The most chance that any healthy node of the case would look so bad."},
             {"remedy", "Remedy", of([](H h) {
                  return h.diagnosis.illness != nullptr ? Value(h.diagnosis.illness->remedy) : Value();
              }),
              0, programs},
             {"evidence", "Evidence", of([all](H h) {
                  return mapped<Value>(evidenceOf(*all, h),
                                       [&](Evidence place) { return all->snapshot().cite(place); });
              }),
              0, programs}},
            [holes, shown](std::size_t row) { return Ref((*shown)[row]->node); }};
}

std::vector<Remark> headlines(const Holes& holes, const Scope& scope) {
    constexpr std::size_t most = 5;
    const auto shown = holes.within(scope);
    std::vector<Remark> remarks;
    for (const auto* hole : firstOf(shown, most)) {
        remarks.push_back({Tone::bad, "Black hole: " + Phrase(holes.snapshot().host(hole->node)) + " " +
                                          storyOf(holes, *hole)});
    }
    if (shown.size() > most) {
        remarks.push_back({Tone::bad, fmt::format("{} more killed fewer jobs.",
                                                  counted(shown.size() - most, "black hole"))});
    }
    const auto ties = doubtsIn(holes, scope, Doubt::Kind::tied);
    for (const auto* tie : firstOf(ties, (2 * most) - remarks.size())) {
        remarks.push_back({Tone::warning, sentenceOfTie(holes, *tie)});
    }
    return remarks;
}

std::vector<Remark> remarksOn(const Holes& holes, const Scope& scope) {
    const auto& attempts = *holes.attempts;
    auto remarks = headlines(holes, scope);
    if (attempts.all.empty()) {
        return {{Tone::unknown, "Black holes cannot be looked for: " + absenceOf(attempts)}};
    }
    const auto runs = unnamedRunsIn(holes, scope);
    if (remarks.empty() && runs.empty()) {
        remarks.push_back(
            {Tone::good, fmt::format("No node kills more jobs than its users' mistakes explain, in {}.",
                                     counted(attempts.all.size(), "finished job"))});
    }
    if (auto remark = remarkOnMostFailures(holes, ScopeFilter(scope, holes.snapshot()))) {
        remarks.push_back(std::move(*remark));
    }
    constexpr std::size_t mostRuns = 3;
    for (const auto* run : firstOf(runs, mostRuns)) {
        remarks.push_back(remarkOnDoubt(holes, *run));
    }
    if (runs.size() > mostRuns) {
        remarks.push_back({Tone::notice, fmt::format("{} of failures may also be one user's.",
                                                     counted(runs.size() - mostRuns, "more run"))});
    }
    if (!attempts.knowsUsers) {
        remarks.push_back({Tone::warning,
                           "The jobs name no users, so a black hole cannot always be told from one "
                           "user's mistakes. sacct's User column settles that."});
    }
    return remarks;
}

Section inBrief(const Holes& holes, const Scope& scope) {
    if (const auto absence = absenceOf(*holes.attempts); !absence.empty()) {
        return {"",
                {Remark{Tone::unknown,
                        "Black holes cannot be looked for: " + absence.substr(0, absence.find('.')) + "."}}};
    }
    const auto shown = holes.within(scope);
    const auto lost = sumOf(shown, [](const Hole* hole) { return hole->lost.size(); });
    const double hours = sumOf(shown, &Hole::nodeHours);
    const auto& all = holes.attempts->all;
    const auto died = static_cast<double>(std::ranges::count_if(all, &Attempt::died));
    return {"",
            {Facts{"",
                   {{"Finished jobs in the case", formatNumber(static_cast<double>(all.size()), 0)},
                    {"Failed", formatNumber(100 * died / static_cast<double>(all.size()), 1) + "%"},
                    {"Black holes", std::to_string(shown.size()), shown.empty() ? Tone::plain : Tone::bad},
                    {"Jobs lost to them", formatNumber(static_cast<double>(lost), 0)},
                    {"Node-hours lost", formatNumber(hours, 0)}}}}};
}

std::vector<Section> inspect(const Holes& holes, NodeId node) {
    const auto& record = holes.records[indexOf(node)];
    if (record.jobs == 0) {
        return {};
    }
    Section section{"Its jobs"};
    if (const auto* hole = holes.on(node)) {
        section.blocks.emplace_back(Remark{
            Tone::plain, fmt::format("It killed {}. On any other node about {} would have died (p {}{}).",
                                     counted(hole->lost.size(), "job"), formatNumber(hole->expected, 0),
                                     hole->p < 1e-9 ? "" : "≤ ", displayP(*hole))});
    }
    for (const auto& doubt : holes.doubts) {
        if (std::ranges::count(doubt.nodes, node) > 0 && section.blocks.size() < 8) {
            section.blocks.emplace_back(remarkOnDoubt(holes, doubt));
        }
    }
    section.blocks.emplace_back(
        Remark{Tone::plain, fmt::format("In all, {} of its {} failed. Its users' other jobs suggest {}.",
                                        formatNumber(static_cast<double>(record.died), 0),
                                        counted(record.jobs, "job"), formatNumber(record.expected, 0))});
    return {std::move(section)};
}

Section describe(const HolesPtr& holes, const Scope& scope) {
    Section section{"Black holes"};
    append(section.blocks, remarksOn(*holes, scope));
    section.blocks.emplace_back(holeTable(holes, scope));
    Facts remedies{"What to do", {}, Facts::Layout::list};
    for (const auto* hole : holes->within(scope)) {
        if (const auto* illness = hole->diagnosis.illness;
            illness != nullptr && std::ranges::count(remedies.items, illness->title, &Fact::label) == 0) {
            remedies.items.push_back({illness->title, illness->remedy});
        }
    }
    section.blocks.emplace_back(std::move(remedies));
    return section;
}

Value::Record toValue(const HolesPtr& holes, const Scope& scope) {
    auto unresolved = mapped<Value>(doubtsIn(*holes, scope, Doubt::Kind::tied), [&](const Doubt* tie) {
        return Value::Record{{"nodes", Value::listOf(holes->snapshot().names(tie->nodes))},
                             {"since", tie->period.start},
                             {"until", tie->period.end},
                             {"jobs_lost", tie->lost.size()}};
    });
    auto unnamedRuns = mapped<Value>(unnamedRunsIn(*holes, scope), [&](const auto* run) {
        return Value::Record{{"node", holes->snapshot().host(run->nodes[0])},
                             {"since", run->period.start},
                             {"until", run->period.end},
                             {"jobs_failed", run->lost.size()},
                             {"jobs_ran_through", run->ranThrough}};
    });
    return {{"nodes", holeTable(holes, scope).records()},
            {"unresolved", std::move(unresolved)},
            {"maybe_one_user", std::move(unnamedRuns)},
            {"jobs", holes->attempts->all.size()}};
}

} // namespace faultline::blackholes
