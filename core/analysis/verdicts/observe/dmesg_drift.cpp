#include "core/analysis/verdicts/observe/observe.h"
#include "core/model/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::verdicts {
namespace {

/// A fault's line in a dmesg file, and lines of the same node that may be copies of each other.
struct DriftProbe {
    LogRow fault = 0;
    std::vector<LogRow> inDmesg;
    std::vector<LogRow> elsewhere;
};

/// What follows the stamps, the host and "kernel:", which the two files write differently.
std::string_view kernelMessageIn(std::string_view line) {
    if (const auto program = line.find("kernel: "); program != std::string_view::npos) {
        line.remove_prefix(program + std::string_view("kernel: ").size());
    }
    constexpr std::size_t compared = 32;
    line = trim(line);
    return line.substr(line.size() - std::min(line.size(), compared));
}

/// The offset that at least two different messages agree on, if none of them is at the same time in both.
std::optional<Duration> offsetShownBy(const Log& log, const DriftProbe& probe) {
    constexpr std::chrono::seconds jitter(2);
    const auto own = log.rawLines(probe.inDmesg);
    const auto others = log.rawLines(probe.elsewhere);
    std::vector<std::pair<Duration, TemplateId>> offsets;
    for (std::size_t a = 0; a < own.size(); ++a) {
        for (std::size_t b = 0; b < others.size(); ++b) {
            const auto phrase = log.kind(probe.inDmesg[a]).phrase;
            if (phrase == log.kind(probe.elsewhere[b]).phrase &&
                kernelMessageIn(own[a]) == kernelMessageIn(others[b])) {
                offsets.emplace_back(log.times[probe.elsewhere[b]] - log.times[probe.inDmesg[a]], phrase);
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
    return agreed == offsets.end() ? std::nullopt : std::optional(agreed->first);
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
        for (LogRow row = 0; !probes.empty() && row < log.times.size(); ++row) {
            if (const auto probe = probes.find(log.nodes[row]); probe != probes.end()) {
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
        if (probe.elsewhere.size() < mostCopies && !isDmesg(place.source) &&
            std::ranges::any_of(probe.inDmesg,
                                [&](LogRow own) { return log.kind(own).phrase == log.kind(row).phrase; })) {
            probe.elsewhere.push_back(row);
        }
    });
    return probes;
}

} // namespace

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
