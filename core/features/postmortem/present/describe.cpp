#include "core/features/postmortem/present/describe.h"

#include "core/base/ranges.h"
#include "core/base/shell.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/feature.h"
#include "core/features/postmortem/present/costs.h"
#include "core/features/postmortem/present/messages.h"
#include "core/features/postmortem/present/rank_chart.h"
#include "core/features/postmortem/present/sentences.h"

#include <fmt/format.h>

namespace faultline::postmortem {
namespace {

/// A line with a progress bar in it can be megabytes long, and the message is then at its end.
Quote quoteOf(const Snapshot& snapshot, const Diagnosis& diagnosis, Evidence evidence) {
    constexpr std::size_t longest = 600;
    Quote quote{evidence, snapshot.source(evidence.source).path, cleanedLine(snapshot.lineAt(evidence))};
    const bool isRoot = diagnosis.root != nullptr && diagnosis.root->evidence == evidence;
    if (isRoot && (quote.text.size() > longest || contains(quote.text, "\r"))) {
        quote.text = diagnosis.root->text;
    }
    quote.text = shortened(quote.text.substr(quote.text.rfind('\r') + 1), longest);
    return quote;
}

Value evidenceOf(const Snapshot& snapshot, const Diagnosis& diagnosis) {
    return mapped<Value>(diagnosis.evidence, [&](Evidence evidence) {
        auto quote = quoteOf(snapshot, diagnosis, evidence);
        return Value::Record{
            {"source", std::move(quote.path)}, {"line", evidence.line}, {"text", std::move(quote.text)}};
    });
}

Value hostsOf(const Snapshot& snapshot, std::span<const NodeId> nodes) {
    return mapped<Value>(nodes, [&](NodeId node) { return snapshot.host(node); });
}

Value::Record attemptToValue(const Postmortems& found, AttemptAt place) {
    const auto& snapshot = found.snapshot();
    const auto& job = *found.all[place.job].job;
    const auto& diagnosis = found.at(place);
    return {{"cause", termOf(diagnosis.cause)},
            {"summary", summaryOf(job, diagnosis, snapshot)},
            {"ranks", Value::listOf(diagnosis.ranks)},
            {"nodes", hostsOf(snapshot, nodesOf(diagnosis.blamed))},
            {"time", diagnosis.when ? Value(diagnosis.when->end) : Value()},
            {"evidence", evidenceOf(snapshot, diagnosis)}};
}

Value jobToValue(const PostmortemsPtr& found, std::size_t at) {
    constexpr std::size_t mostMessages = 100;
    const auto& snapshot = found->snapshot();
    const auto& postmortem = found->all[at];
    const auto& diagnosis = postmortem.last();
    const auto& attempt = postmortem.lastAttempt();
    const AttemptAt last{at, postmortem.diagnoses.size() - 1};
    auto history = mapped<Value>(std::views::iota(std::size_t{0}, last.attempt + 1),
                                 [&](std::size_t each) { return attemptToValue(*found, {at, each}); });
    const auto* files = postmortem.job->files;
    const auto sources = files != nullptr ? files->sources : std::vector{attempt.record->evidence.source};
    Value::Record job{{"id", postmortem.job->id}, {"sources", mapped<Value>(sources, [&](SourceId id) {
                                                       return snapshot.source(id).path;
                                                   })}};
    append(job, history.back().fields());
    std::ranges::find(job, "summary", &Value::Record::value_type::first)->second =
        summaryOf(postmortem, snapshot);
    append(job, Value::Record{
                    {"attempts", history.size()},
                    {"arose_on", hostsOf(snapshot, diagnosis.origins)},
                    {"watch", hostsOf(snapshot, nodesOf(diagnosis.watched))},
                    {"exclude", textOrNull(excludeListOf(postmortem, snapshot))},
                    {"advice", textOrNull(adviceOf(diagnosis))},
                    {"next_time", Value::listOf(nextTimeOf(postmortem, snapshot))},
                    {"notes", Value::listOf(diagnosis.notes)},
                    {"clock_shift_s", secondsOf(attempt.recordShift)},
                    {"messages",
                     messageTable(found, last).slice(0, mostMessages).shownTo(Audience::programs).records()},
                    {"history", std::move(history)}});
    return job;
}

} // namespace

JobList byUrgency(const Postmortems& postmortems, JobList jobs) {
    std::ranges::stable_sort(jobs, {}, [&](std::size_t at) {
        const auto& last = postmortems.all[at].last();
        constexpr std::array order = {Tone::bad,    Tone::warning, Tone::unknown,
                                      Tone::notice, Tone::plain,   Tone::good};
        return std::tuple(last.blamed.empty(),
                          std::ranges::find(order, termOf(last.cause).tone) - order.begin(),
                          last.when ? -microsOf(last.when->end) : 0);
    });
    return jobs;
}

Table jobTable(const PostmortemsPtr& postmortems, JobList jobs, bool inBrief) {
    const auto listed = std::make_shared<const JobList>(std::move(jobs));
    const auto of = [=](auto describe) {
        return [=](std::size_t row) -> Value {
            return describe(postmortems->all[(*listed)[row]], postmortems->snapshot());
        };
    };
    using P = const Postmortem&;
    using S = const Snapshot&;
    const auto wide = inBrief ? Audience::programs : Audience::everyone;
    const auto blamed = [](P p, S s) {
        return p.last().blamed.empty() ? Value() : Value(s.list(nodesOf(p.last().blamed), 2));
    };
    return {"Jobs",
            listed->size(),
            {{"id", "Job", of([](P p, S) { return p.job->id; })},
             {"cause", "Cause", of([](P p, S) { return termOf(p.last().cause); })},
             {"blamed", "To blame", of(blamed), 0, Audience::people},
             {"nodes", "Nodes to blame",
              of([](P p, S s) { return textOrNull(join(s.names(nodesOf(p.last().blamed)), ",")); }), 0,
              Audience::programs},
             {"ranks", "Ranks", of([](P p, S) { return textOrNull(formatRanks(p.last().ranks)); }), 0,
              Audience::programs},
             {"time", "Time", of([](P p, S) {
                  return p.last().when ? Value(std::chrono::time_point_cast<Duration>(
                                             std::chrono::floor<std::chrono::seconds>(p.last().when->end)))
                                       : Value();
              })},
             {"attempts", "Attempts", of([](P p, S) { return p.diagnoses.size(); }), 0, wide},
             {"title", "What happened", of([](P p, S) { return p.last().title; }), 0,
              inBrief ? Audience::programs : Audience::people, "", Column::Look::stretched},
             {"summary", "Summary", of([](P p, S s) { return summaryOf(p, s); }), 0, Audience::programs}}};
}

Table attemptTable(const PostmortemsPtr& postmortems, std::size_t job) {
    const auto& each = postmortems->all[job];
    const auto of = [postmortems, &each](const auto& describe) {
        return [postmortems, &each, describe](std::size_t row) -> Value {
            return describe(each.diagnoses[row]);
        };
    };
    using D = const Diagnosis&;
    return {
        "Attempts",
        each.diagnoses.size(),
        {{"attempt", "Attempt", [](std::size_t row) { return row + 1; }},
         {"cause", "Cause", of([](D d) { return termOf(d.cause); })},
         {"nodes", "To blame",
          of([postmortems](D d) { return postmortems->snapshot().list(nodesOf(d.blamed), 2); })},
         {"line", "Line", of([](D d) { return d.evidence.empty() ? Value() : Value(d.evidence[0].line); })},
         {"title", "What happened", of([](D d) {
              return d.root != nullptr && d.root->role() == Role::failure ? shortened(d.root->text, 100)
                                                                          : d.title;
          }),
          0, Audience::everyone, "", Column::Look::stretched}}};
}

Table recurrenceTable(const PostmortemsPtr& postmortems, const Scope& scope) {
    const ScopeFilter filter(scope, postmortems->snapshot());
    const auto of = [postmortems](const auto& describe) {
        return [postmortems, describe](std::size_t row) -> Value {
            return describe(postmortems->recurrences[row]);
        };
    };
    using R = const Recurrence&;
    const auto judgementOf = [](R r) -> Term {
        if (r.fault.empty()) {
            return r.followsRank ? Term{"same_ranks", "Follows the rank"} : Term{"chance", "Could be chance"};
        }
        return {"node", "The node", Tone::bad};
    };
    const Table table{
        "Failures that came back on one node",
        postmortems->recurrences.size(),
        {{"node", "Node", of([postmortems](R r) { return postmortems->snapshot().host(r.node); })},
         {"jobs", "Jobs", of([](R r) { return r.attempts.size(); })},
         {"of", "Of", of([](R r) { return r.exposures; }), 0, Audience::everyone,
          "The jobs on this node that had this failure on any one node."},
         {"expected", "Its share", of([](R r) { return r.expected; }), 2, Audience::everyone,
          "How many of them it would have if every node were as likely."},
         {"judgement", "Points to", of(judgementOf)},
         {"failure", "Failure", of([](R r) { return r.title; }), 0, Audience::everyone, "",
          Column::Look::stretched}},
        [postmortems](std::size_t row) { return postmortems->recurrences[row].node; }};
    return table.pick(indexesWhere(
        table.rows, [&](std::size_t row) { return filter.has(postmortems->recurrences[row].node); }));
}

Section answerOf(const Postmortems& postmortems, AttemptAt place) {
    constexpr std::size_t mostQuotes = 4;
    const auto& snapshot = postmortems.snapshot();
    const auto& postmortem = postmortems.all[place.job];
    const auto& diagnosis = postmortems.at(place);
    const bool isLast = &diagnosis == &postmortem.last();
    const auto cause = termOf(diagnosis.cause);
    Section section{fmt::format("Job {}{}: {}", postmortem.job->id,
                                isLast ? "" : fmt::format(", attempt {}", place.attempt + 1),
                                withinSentence(cause.label)),
                    {Remark{cause.tone, isLast ? summaryOf(postmortem, snapshot)
                                               : summaryOf(*postmortem.job, diagnosis, snapshot)}}};
    const auto quotes = mapped(firstOf(diagnosis.evidence, mostQuotes),
                               [&](Evidence evidence) { return quoteOf(snapshot, diagnosis, evidence); });
    // What to do must be in sight, so only the first line comes before it.
    const auto others = quotes.begin() + (quotes.empty() ? 0 : 1);
    section.blocks.insert(section.blocks.end(), quotes.begin(), others);
    Facts toDo{.layout = Facts::Layout::list};
    if (const auto advice = adviceOf(diagnosis); !advice.empty()) {
        toDo.items.push_back({"To do", advice});
    }
    if (const auto steps = nextTimeOf(postmortem, snapshot); isLast && !steps.empty()) {
        toDo.items.push_back({"To learn more", join(steps, " ")});
    }
    section.blocks.emplace_back(std::move(toDo));
    if (const auto hostlist = excludeListOf(postmortem, snapshot); !hostlist.empty()) {
        const auto nodes = mapped(expandHostlist(hostlist), [&](const std::string& node) {
            return shellQuoted(snapshot.nameForScheduler(node));
        });
        section.blocks.emplace_back(
            snapshot.runsKubernetes() ? Listing{"Before it runs again", "kubectl cordon " + join(nodes, " ")}
                                      : Listing{"Resubmit with", "--exclude=" + shellQuoted(hostlist)});
    }
    for (const auto& note : diagnosis.notes) {
        section.blocks.emplace_back(Remark{Tone::plain, note});
    }
    section.blocks.insert(section.blocks.end(), others, quotes.end());
    return section;
}

Section describeJob(const PostmortemsPtr& postmortems, std::size_t job) {
    constexpr std::size_t mostMessages = 8;
    constexpr std::size_t mostAttempts = 10;
    const AttemptAt last{job, postmortems->all[job].diagnoses.size() - 1};
    auto section = answerOf(*postmortems, last);
    auto messages = messageTable(postmortems, last);
    messages.columns.back().cell = [whole = messages.columns.back().cell](std::size_t row) {
        return shortened(whole(row).text(), 90);
    };
    if (messages.rows > 1 || postmortems->at(last).root == nullptr) {
        section.blocks.emplace_back(messages.cutTo(mostMessages));
    }
    if (last.attempt > 0) {
        section.blocks.emplace_back(
            attemptTable(postmortems, job).rankedFromEnd("The last attempts").cutTo(mostAttempts));
    }
    return section;
}

std::vector<Section> describe(const PostmortemsPtr& postmortems, const JobList& jobs, const Scope& scope,
                              std::size_t mostAnswered, std::size_t mostListed, bool withFigures) {
    std::vector<Section> sections;
    const auto urgent = byUrgency(*postmortems, jobs);
    if (jobs.size() > 1) {
        const auto interruptions = countInterruptions(*postmortems, scope);
        auto& overview = sections.emplace_back(describe(interruptions));
        overview.blocks.emplace_back(recurrenceTable(postmortems, scope).cutTo(mostListed));
        const auto failed = filtered(
            urgent, [&](std::size_t at) { return postmortems->all[at].last().cause != DeathCause::none; });
        overview.blocks.emplace_back(
            jobTable(postmortems, jobs.size() > mostAnswered ? failed : urgent).cutTo(mostListed));
        if (jobs.size() > mostAnswered && failed.size() < jobs.size()) {
            overview.blocks.emplace_back(Remark{
                Tone::plain,
                fmt::format("The output of {} shows no failure.",
                            counted(jobs.size() - failed.size(), failed.empty() ? "job" : "other job"))});
        }
        if (withFigures) {
            addFigures(overview, {causeChart(interruptions)});
        }
    }
    for (const auto job : firstOf(urgent, mostAnswered)) {
        const auto& postmortem = postmortems->all[job];
        if (jobs.size() == 1 || postmortem.last().cause != DeathCause::none) {
            auto& section = sections.emplace_back(describeJob(postmortems, job));
            if (auto figure = withFigures
                                  ? rankChart(postmortems, {job, postmortem.diagnoses.size() - 1}).figure
                                  : Figure();
                withFigures && figure.absence.empty()) {
                section.blocks.emplace_back(std::move(figure));
            }
        }
    }
    return sections;
}

Value::Record toValue(const PostmortemsPtr& postmortems, const JobList& jobs, const Scope& scope) {
    return {{"jobs", mapped(jobs, [&](std::size_t at) { return jobToValue(postmortems, at); })},
            {"recurrences", recurrenceTable(postmortems, scope).shownTo(Audience::programs).records()},
            {"interruptions", toValue(countInterruptions(*postmortems, scope))}};
}

} // namespace faultline::postmortem
