#include "core/features/telemetry/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/feature.h"
#include "core/features/telemetry/present/figures.h"
#include "core/features/telemetry/present/peer_series.h"
#include "core/findings/pages.h"
#include "core/stats/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::telemetry {
namespace {

bool hasSensors(const Request& request) {
    return !request.snapshot->records().telemetry.empty();
}

std::vector<const Channel*> selectedChannels(const Gauge& gauge, const ScopeFilter& filter) {
    std::vector<const Channel*> channels;
    for (const auto& channel : gauge.channels) {
        if (channel.owner.node ? filter.has(*channel.owner.node) : filter.hasEveryNode()) {
            channels.push_back(&channel);
        }
    }
    return channels;
}

/// The median and the highest of the sensors' means. `channels` must not be empty.
findings::Finding findingOnGauge(const Snapshot& snapshot, const Gauge& gauge,
                                 std::span<const Channel* const> channels, bool isCompared) {
    const auto meanOf = [](const Channel* channel) {
        return channel->total / static_cast<double>(channel->samples);
    };
    const Signal unit{.unit = gauge.unit};
    const auto* highest = std::ranges::max(channels, {}, meanOf);
    findings::Finding finding{.page = page::telemetry,
                              .proof = isCompared ? peersProof(gauge.name, {}) : seriesProof()};
    auto& text = finding.remark.text;
    if (channels.size() == 1) {
        text = highest->least == highest->greatest
                   ? fmt::format("{} reads {}.", gauge.name, inUnit(highest->least, unit))
                   : fmt::format("{} runs from {} to {}, with a mean of {}.", gauge.name,
                                 inUnit(highest->least, unit), inUnit(highest->greatest, unit),
                                 inUnit(meanOf(highest), unit));
        return finding;
    }
    text = fmt::format("{}{}: the median of {} is {}, and the highest {}", gauge.name,
                       highest->samples > 1 ? ", averaged over time" : "", counted(channels.size(), "sensor"),
                       inUnit(stats::median(mapped(channels, meanOf)), unit), inUnit(meanOf(highest), unit));
    if (highest->owner.node) {
        text += ", on " + Phrase(snapshot.host(*highest->owner.node));
        finding.focus = *highest->owner.node;
    }
    text += ".";
    return finding;
}

std::optional<Figure> figureOfSensors(const Request& request, std::span<const Comparison> compared,
                                      std::span<const PeerOutlier> unlike, bool hasSeries) {
    for (const auto& comparison : unlike.empty() ? std::span<const Comparison>() : compared) {
        if (comparison.frame->metrics[comparison.signal].name == unlike[0].metric) {
            return ifDrawn(peerSeries(comparison, memberShown(comparison, {}, unlike[0].component)));
        }
    }
    const auto frame = frameFor(request, systemLevel);
    if (!frame->absence.empty()) {
        return std::nullopt;
    }
    if (hasSeries) {
        return traces(frame, 0, leadingSignals(*frame));
    }
    return compared.empty() ? std::nullopt : ifDrawn(distribution(*compared[0].frame, compared[0].signal));
}

Digest digestOfSensors(const Request& request) {
    const auto& snapshot = *request.snapshot;
    const ScopeFilter filter(request.scope, snapshot);
    const auto readings = frameFor(request, systemLevel)->readings;
    const auto compared = peersOfWholeCase(request);
    const auto isSelected = [&](const auto& each) {
        return each.node ? filter.has(*each.node) : filter.hasEveryNode();
    };
    const auto unlike = filtered(*peerOutliersFor(request), isSelected);

    Digest digest;
    std::set<NodeId> nodes;
    std::set<SensorKind> kindsTold;
    std::size_t samples = 0;
    std::size_t metrics = 0;
    Duration longest{};
    for (const auto& gauge : readings->gauges) {
        const auto channels = selectedChannels(gauge, filter);
        for (const auto* channel : channels) {
            nodes.insert(channel->owner.node.value_or(noNode));
            samples += channel->samples;
            longest = std::max<Duration>(longest, channel->times->back() - channel->times->front());
        }
        metrics += channels.empty() ? 0 : 1;
        if (!channels.empty() && (gauge.kind <= SensorKind::fan || kindsTold.empty()) &&
            kindsTold.insert(gauge.kind).second) {
            const bool isCompared = std::ranges::any_of(*compared, [&](const Comparison& each) {
                return each.frame->metrics[each.signal].gauge == &gauge;
            });
            digest.findings.push_back(findingOnGauge(snapshot, gauge, channels, isCompared));
        }
    }
    nodes.erase(noNode);
    const auto during = longest > Duration() ? "over " + displayDuration(longest) : "at one moment each";
    const auto onNodes = nodes.empty() ? "" : "on " + counted(nodes.size(), "node");
    digest.summary = {.remark = {Tone::plain, fmt::format("{} of {}{}, {}.", counted(samples, "reading"),
                                                          counted(metrics, "metric"),
                                                          nodes.empty() ? "" : " " + onNodes, during)},
                      .page = page::telemetry,
                      .proof = seriesProof()};
    digest.counts = {{countOf("Readings", samples, Tone::plain, during),
                      countOf("Metrics", metrics, Tone::plain, onNodes)}};
    if (std::ranges::any_of(*compared, canJudge)) {
        digest.counts.counts.push_back(
            countOf("Unlike peers", unlike.size(), Tone::warning, "sensors of heat or power"));
        digest.counts.counts.push_back(
            countOf("Stuck sensors", countIf(readings->stuck, isSelected), Tone::notice));
    } else {
        digest.findings.push_back(
            {{Tone::unknown, "No sensor is judged against its peers. That takes five like components, "
                             "each with readings of power or temperature at five times."},
             page::telemetry});
    }
    digest.figure = figureOfSensors(request, *compared, unlike, longest > Duration());
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"telemetry", "Telemetry"}, EvidenceKind::Role::tells, 70, hasSensors, digestOfSensors}}};

} // namespace faultline::telemetry
