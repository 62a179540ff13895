#include "core/base/text.h"
#include "core/features/verdicts/observe/observe.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::verdicts {
namespace {

/// A fault's line in a dmesg file, and lines of the same node that may be copies of each other.
struct DriftProbe {
    LogRow fault = 0;
    std::vector<LogRow> inDmesg;
    std::vector<LogRow> elsewhere;
    /// The log that has its copy goes on past the fault's time, so it would have had the fault too.
    bool isCovered = false;
};

/// What follows the stamps, the host and "kernel:".
std::string_view kernelMessageIn(std::string_view line) {
    if (const auto program = line.find("kernel: "); program != std::string_view::npos) {
        line.remove_prefix(program + std::string_view("kernel: ").size());
    }
    const auto stampEnd = line.starts_with('[') ? line.find("] ") : std::string_view::npos;
    return trim(stampEnd == std::string_view::npos ? line : line.substr(stampEnd + 1));
}

/// dmesg writes its stamps in several ways, and all before the message.
bool isSameMessage(std::string_view inDmesg, std::string_view elsewhere) {
    return trim(inDmesg).ends_with(kernelMessageIn(elsewhere));
}

bool namesProcess(std::string_view line) {
    static const RE2 pid(R"(pid=[1-9])");
    return RE2::PartialMatch(line, pid);
}

/// The offset that two different messages agree on, or that the fault alone shows where it cannot be a second
/// one, if none of them is at the same time in both.
std::optional<Duration> offsetShownBy(const Log& log, const DriftProbe& probe) {
    constexpr std::chrono::seconds jitter(2);
    const auto own = log.rawLines(probe.inDmesg);
    const auto others = log.rawLines(probe.elsewhere);
    std::vector<std::pair<Duration, TemplateId>> offsets;
    for (std::size_t a = 0; a < own.size(); ++a) {
        for (std::size_t b = 0; b < others.size(); ++b) {
            const auto phrase = log.kind(probe.inDmesg[a]).phrase;
            if (phrase == log.kind(probe.elsewhere[b]).phrase && isSameMessage(own[a], others[b])) {
                offsets.emplace_back(log.clockTime(probe.elsewhere[b]) - log.clockTime(probe.inDmesg[a]),
                                     phrase);
            }
        }
    }
    std::ranges::stable_sort(offsets, {}, [](const auto& entry) { return abs(entry.first); });
    if (offsets.empty() || abs(offsets[0].first) < std::chrono::minutes(1)) {
        return std::nullopt;
    }
    const auto agreed = std::ranges::find_if(offsets, [&](const auto& one) {
        return std::ranges::any_of(offsets, [&](const auto& other) {
            return other.second != one.second && abs(other.first - one.first) <= jitter;
        });
    });
    if (agreed != offsets.end()) {
        return agreed->first;
    }
    const auto ofFault =
        std::ranges::find(offsets, log.kind(probe.fault).phrase, &std::pair<Duration, TemplateId>::second);
    return ofFault != offsets.end() &&
                   (probe.isCovered || namesProcess(log.rawLines(std::array{probe.fault})[0]))
               ? std::optional(ofFault->first)
               : std::nullopt;
}

std::map<NodeId, DriftProbe> driftProbesOf(const health::Signs& signs) {
    constexpr LineNumber nearbyLines = 10;
    constexpr std::size_t mostCopies = 200;
    const auto& log = *signs.log;
    const auto isDmesg = [&](SourceId source) { return log.snapshot->source(source).format == "dmesg"; };
    const auto dmesgs = std::ranges::count_if(log.files, isDmesg, &Log::File::source);
    std::map<NodeId, DriftProbe> probes;
    for (const auto& sign : dmesgs > 0 && dmesgs < std::ssize(log.files) ? std::span(signs.all)
                                                                         : std::span<const health::Sign>()) {
        if (sign.kind == health::Sign::Kind::line && sign.time && sign.node != noNode &&
            sign.fault->faultClass < catalog::FaultClass::warning && isDmesg(log.evidence(sign.at).source)) {
            probes[sign.node].fault = sign.at;
        }
    }
    const auto forEachRow = [&](auto visit) {
        for (const auto row : probes.empty() ? RowRange() : log.rowsOnClock()) {
            if (const auto probe = probes.find(log.node(row)); probe != probes.end()) {
                visit(probe->second, row, log.evidence(row));
            }
        }
    };
    forEachRow([&](DriftProbe& probe, LogRow row, Evidence place) {
        if (const auto fault = log.evidence(probe.fault); place.source == fault.source &&
                                                          place.line + nearbyLines >= fault.line &&
                                                          place.line <= fault.line + nearbyLines) {
            probe.inDmesg.push_back(row);
        }
    });
    forEachRow([&](DriftProbe& probe, LogRow row, Evidence place) {
        probe.isCovered = probe.isCovered ||
                          (!probe.elsewhere.empty() && log.clockTime(row) >= log.clockTime(probe.fault) &&
                           log.clockTime(probe.elsewhere[0]) < log.clockTime(probe.fault) &&
                           place.source == log.evidence(probe.elsewhere[0]).source);
        if (probe.elsewhere.size() < mostCopies && !isDmesg(place.source) &&
            std::ranges::any_of(probe.inDmesg,
                                [&](LogRow own) { return log.kind(own).phrase == log.kind(row).phrase; })) {
            probe.elsewhere.push_back(row);
        }
    });
    return probes;
}

} // namespace

std::set<LogRow> undatedCopies(const health::Signs& signs) {
    static const RE2 uptime(R"(^(\[ *\d+\.\d{6}\]))");
    constexpr std::size_t mostCompared = 200;
    const auto& log = *signs.log;
    // By node and template: the lines without a date, and those with one.
    std::map<std::pair<NodeId, TemplateId>, std::array<std::vector<LogRow>, 2>> alike;
    for (const auto& sign :
         log.rowsOffClock().size() > 0 ? std::span(signs.all) : std::span<const health::Sign>()) {
        if (sign.kind == health::Sign::Kind::line && sign.fault->faultClass < catalog::FaultClass::warning) {
            if (auto& rows = alike[{sign.node, log.kind(sign.at).phrase}].at(sign.time ? 1 : 0);
                rows.size() < mostCompared) {
                rows.push_back(sign.at);
            }
        }
    }
    std::erase_if(alike,
                  [](const auto& entry) { return entry.second[0].empty() || entry.second[1].empty(); });
    std::set<LogRow> copies;
    for (const auto& [key, rows] : alike) {
        const auto undated = log.rawLines(rows[0]);
        const auto dated = log.rawLines(rows[1]);
        for (std::size_t at = 0; at < undated.size(); ++at) {
            std::string stamp;
            RE2::PartialMatch(undated[at], uptime, &stamp);
            if (std::ranges::any_of(dated, [&](const std::string& line) {
                    return isSameMessage(undated[at], line) &&
                           ((!stamp.empty() && contains(line, stamp)) || namesProcess(line));
                })) {
                copies.insert(rows[0][at]);
            }
        }
    }
    return copies;
}

std::map<SourceId, Duration> dmesgDrifts(const ServiceRecord& service, std::vector<Finding>& findings) {
    const auto& log = *service.signs().log;
    std::map<SourceId, Duration> drifts;
    for (const auto& [node, probe] : driftProbesOf(service.signs())) {
        const auto offset = offsetShownBy(log, probe);
        if (!offset) {
            continue;
        }
        const auto& source = service.snapshot().source(log.evidence(probe.fault).source);
        drifts[source.id] = *offset;
        findings.push_back(
            {{Tone::warning,
              "The clocks of " + Phrase(service.snapshot().host(node)) +
                  fmt::format(
                      " differ: {} dates the same kernel lines {} {} than {} does. Its faults are judged by "
                      "the latter's clock. To move the rest of its lines too, shift it by {}s.",
                      source.name(), displayDuration(abs(*offset)),
                      *offset > Duration() ? "earlier" : "later",
                      service.snapshot().source(log.evidence(probe.elsewhere[0]).source).name(),
                      std::chrono::round<std::chrono::seconds>(*offset).count())},
             page::logs,
             node});
    }
    return drifts;
}

} // namespace faultline::verdicts
