// A kernel that repeats an error which no signature knows.
#include "core/base/text.h"
#include "core/features/logs/observe.h"
#include "core/findings/ledger.h"
#include "core/findings/settings.h"
#include "core/logstore/templates/shape.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace faultline::logs {
namespace {

bool isUnknownKernelError(const Log& log, const LineKind& kind) {
    static const RE2 complaint(
        R"((?i)(^|[^a-z])(errors?|fail(ed|ure)?|fatal|catastrophic|timed? ?out)($|[^a-z])|returned -)");
    // A firewall's and the audit system's lines are the kernel's too, and tell nothing of the hardware.
    static const RE2 routine(R"(audit|apparmor=|\bIN=\S* OUT=)");
    const auto shape = log.shapes[kind.shape];
    // A console's lines name no program.
    const auto program = templates::programOf(shape);
    return kind.signature == nullptr && !kind.continues && (program == "kernel" || program.empty()) &&
           (kind.severity >= Severity::error || RE2::PartialMatch(shape, complaint)) &&
           !RE2::PartialMatch(shape, routine);
}

/// Many faults take several lines, of which a signature knows only the first.
bool followsKnownFault(const findings::Signs& signs, LogRow row) {
    const auto own = signs.of(signs.log->node(row));
    // A node's lines come after its checks and drains, in the order of their rows.
    const auto next = std::ranges::partition_point(own, [&](const findings::Sign& sign) {
        return sign.kind != findings::Sign::Kind::line || sign.at < row;
    });
    return next != own.begin() && next[-1].kind == findings::Sign::Kind::line &&
           signs.log->clockTime(row) - *next[-1].time <= std::chrono::seconds(1);
}

struct Flood {
    LogRow first = 0;
    LogRow last = 0;
    std::size_t lines = 0;
    std::uint32_t bursts = 0;
    Time counted = Time::min();
};

} // namespace

void observeFloods(const Context& context, Observed& out) {
    const auto* log = context.signs().log.get();
    const auto& settings = context.settings;
    const auto leastLines = static_cast<std::size_t>(settings.number(setting::floodLines));
    const auto burst = durationOfSeconds(settings.number(setting::burstMinutes) * 60);
    const auto quiet = findings::Rules(settings).quiet;

    const auto mayFlood = [&](const LineKind& kind) {
        return log->templates[indexOf(kind.phrase)].lines >= leastLines && isUnknownKernelError(*log, kind);
    };

    const auto conclude = [&](NodeId node, const Flood& flood) {
        if (flood.lines < leastLines) {
            return;
        }
        const auto text = log->templates[indexOf(log->kind(flood.first).phrase)].text();
        const auto place = log->evidence(flood.last);
        out.observations.push_back(
            {.subject = {node},
             .when = {log->clockTime(flood.first), log->clockTime(flood.last) - log->clockTime(flood.first),
                      &context.snapshot().source(place.source), place.line, log->importedAt(flood.last)},
             .fault = &context.faults().at("kernel_flood"),
             .title = "Flood of an unknown kernel error",
             .check = text,
             .bursts = flood.bursts,
             .account = [log, flood, text] {
                 return findings::Account{
                     .text = fmt::format("Its log has {} of an error that no signature knows: “{}”",
                                         counted(flood.lines, "line"), shortened(text, 100)),
                     .evidence = {log->evidence(flood.first)},
                     .page = page::logs,
                     .proof = {.lines = LineFilter{.templates = {text}}}};
             }});
    };
    std::map<std::pair<NodeId, TemplateId>, Flood> floods;
    const auto range = log->between(context.period.since.value_or(Time::min()), context.period.until);
    for (const auto row : log->rowsOfKinds(range, mayFlood)) {
        if (log->node(row) == noNode || followsKnownFault(context.signs(), row)) {
            continue;
        }
        auto& flood =
            floods.try_emplace({log->node(row), log->kind(row).phrase}, Flood{row, row}).first->second;
        const auto time = log->clockTime(row);
        if (time - log->clockTime(flood.last) > quiet) {
            conclude(log->node(row), std::exchange(flood, {row, row}));
        }
        flood.last = row;
        ++flood.lines;
        if (time - burst > flood.counted) {
            flood.counted = time;
            ++flood.bursts;
        }
    }
    std::ranges::for_each(floods, [&](const auto& entry) { conclude(entry.first.first, entry.second); });
}

} // namespace faultline::logs
