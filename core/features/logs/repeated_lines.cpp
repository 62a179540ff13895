#include "core/base/text.h"
#include "core/features/logs/observe.h"

#include <fmt/format.h>

#include <map>

namespace faultline::logs {
namespace {

/// The stretches of rows in which each is one of enough that are close enough together.
std::vector<std::span<const LogRow>> denseRunsOf(const Log& log, std::span<const LogRow> rows,
                                                 const Signature::Repeats& repeats) {
    const auto within = durationOfSeconds(repeats.hours * 3600);
    std::vector<std::span<const LogRow>> runs;
    std::size_t start = 0;
    std::size_t end = 0;
    for (std::size_t first = 0; first + repeats.lines <= rows.size(); ++first) {
        if (log.clockTime(rows[first + repeats.lines - 1]) - log.clockTime(rows[first]) > within) {
            continue;
        }
        if (first >= end) {
            start = first;
            runs.emplace_back();
        }
        end = first + repeats.lines;
        runs.back() = rows.subspan(start, end - start);
    }
    return runs;
}

findings::Observation observationOfRun(const Context& context, std::span<const LogRow> run) {
    const auto* log = context.signs().log.get();
    const auto* signature = log->kind(run.front()).signature;
    const auto place = log->evidence(run.back());
    const auto length = log->clockTime(run.back()) - log->clockTime(run.front());
    return {.subject = {log->node(run.front())},
            .when = {log->clockTime(run.front()), length, &context.snapshot().source(place.source),
                     place.line, log->importedAt(run.back())},
            .fault = &context.faults().at(signature->repeats.fault),
            .check = signature->title,
            .account = [signature, length, lines = run.size(), first = log->evidence(run.front())] {
                return findings::Account{.text = fmt::format("Its log shows {}, {} in {}", signature->title,
                                                             counted(lines, "time"), displayDuration(length)),
                                         .evidence = {first},
                                         .page = page::logs,
                                         .proof = {.lines = LineFilter{.signature = signature->id}}};
            }};
}

} // namespace

std::set<LogRow> observeRepeatedLines(const Context& context, Observed& out) {
    const auto& log = *context.signs().log;
    // Each title has a signature of its own, so a port that the title names is counted by itself.
    std::map<std::pair<NodeId, const Signature*>, std::vector<LogRow>> alike;
    for (const auto& sign : context.signs().all) {
        if (sign.kind == findings::Sign::Kind::line && sign.node != noNode && sign.time &&
            context.times.has(sign.time) && log.kind(sign.at).signature->repeats.lines > 0) {
            alike[{sign.node, log.kind(sign.at).signature}].push_back(sign.at);
        }
    }
    std::set<LogRow> spokenFor;
    for (const auto& [key, rows] : alike) {
        for (const auto run : denseRunsOf(log, rows, key.second->repeats)) {
            out.observations.push_back(observationOfRun(context, run));
            spokenFor.insert(run.begin(), run.end());
        }
    }
    return spokenFor;
}

} // namespace faultline::logs
