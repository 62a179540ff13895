#include "core/features/telemetry/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/extent.h"
#include "core/features/failures/feature.h"
#include "core/features/telemetry/digest.h"
#include "core/features/telemetry/present/figures.h"
#include "core/features/telemetry/present/peer_series.h"
#include "core/features/telemetry/settings.h"
#include "core/features/telemetry/stuck_sensors.h"

#include <algorithm>
#include <numeric>

namespace faultline::telemetry {
namespace {

std::vector<FramePtr> framesOfPeers(const Request& request, bool withGpus) {
    const auto chosen = frameFor(request);
    if (chosen->level != systemLevel || chosen->readings->gauges.empty()) {
        return {chosen};
    }
    std::vector<FramePtr> frames;
    for (auto level = chosen->levels.size(); level-- > 1;) {
        if (withGpus || chosen->levels[level] != gpuLevel) {
            frames.push_back(frameFor(request, chosen->levels[level]));
        }
    }
    return frames;
}

/// The verdicts compare sensors over the whole case, whatever level and resolution the user looks at.
Request ofWholeCase(const Request& request) {
    auto whole = request.within({});
    whole.settings.set(setting::telemetryLevel, "");
    whole.settings.set(setting::telemetryResolution, "");
    return whole;
}

bool isSlow(const Request& request) {
    constexpr std::uint64_t samplesOfAMoment = 500'000;
    const auto& records = request.snapshot->records().telemetry;
    std::uint64_t samples = 0;
    for (const auto* sensors : {&records.sensors, &records.others}) {
        std::ranges::for_each(*sensors, [&](const Sensor& sensor) { samples += sensor.count; });
    }
    return !records.empty() && (samples > samplesOfAMoment || failures::areOutagesSlow(request)) &&
           !request.cache->holds<peerOutliersIn>(ofWholeCase(request).settings.startingWith("telemetry."));
}

findings::Observed observeSensors(const findings::ContextPtr& context, const PeerOutliersPtr& peerOutliers,
                                  const ReadingsPtr& readings) {
    constexpr std::size_t mostTold = 4;
    findings::Observed out;
    std::vector<std::optional<NodeId>> told;
    for (const auto& outlier : *peerOutliers) {
        if (outlier.node) {
            out.observations.push_back({.subject = {*outlier.node},
                                        .when = whenOf(context->snapshot(), std::nullopt, outlier.evidence),
                                        .fault = &context->faults().at("odd_sensor"),
                                        .check = outlier.metric,
                                        .account = [&outlier] {
                                            return findings::Account{
                                                .text = findings::withoutFullStop(outlier.sentence),
                                                .evidence = {outlier.evidence},
                                                .page = page::telemetry,
                                                .proof = peersProof(outlier.metric, outlier.component),
                                                .distance = std::abs(outlier.z)};
                                        }});
        }
        // A node gets a word for its furthest sensor only.
        if (told.size() < mostTold && (!outlier.node || std::ranges::count(told, outlier.node) == 0)) {
            told.push_back(outlier.node);
            out.findings.push_back({.remark = {Tone::notice, outlier.sentence},
                                    .page = page::telemetry,
                                    .focus = outlier.node ? Ref(*outlier.node) : Ref(),
                                    .proof = peersProof(outlier.metric, outlier.component)});
        }
    }
    if (const auto& stuck = readings->stuck; !stuck.empty()) {
        // It is the sensor that is bad, so nothing opens against its node.
        const auto node = stuck.size() == 1 ? stuck[0].node : std::nullopt;
        auto nodes = mappedIfPresent(stuck, &StuckSensor::node);
        sortUnique(nodes);
        out.findings.push_back({.remark = {Tone::notice, sentenceOf(std::span(stuck))},
                                .page = page::telemetry,
                                .focus = node ? Ref(*node) : Ref(),
                                .proof = peersProof(stuck[0].metric, stuck[0].component.text()),
                                .nodes = context->snapshot().names(nodes)});
    }
    std::vector<std::size_t> sensors(context->snapshot().nodeCount());
    std::ranges::for_each(readings->gauges, [&](const Gauge& gauge) {
        std::ranges::for_each(gauge.channels, [&](const Channel& channel) {
            if (channel.owner.node) {
                ++sensors[indexOf(*channel.owner.node)];
            }
        });
    });
    out.record = [sensors = std::move(sensors)](NodeId node) {
        return sensors[indexOf(node)] == 0 ? ""
                                           : "has readings of " + counted(sensors[indexOf(node)], "sensor");
    };
    return out;
}

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    if (request.snapshot->records().telemetry.empty()) {
        return nullptr;
    }
    return request.cachedByScope<observeSensors>(context, peerOutliersFor(request), readingsFor(request));
}

std::vector<Section> inspectSensors(const Request& request, const Inspected& inspected) {
    const auto node = inspected.node();
    return node && !request.snapshot->records().telemetry.empty() ? inspect(*peersOfWholeCase(request), *node)
                                                                  : std::vector<Section>();
}

std::vector<Coverage> coverage(const Request& request) {
    const auto& records = request.snapshot->records().telemetry;
    Extent extent(*request.snapshot);
    std::ranges::for_each(records.sensors, [&](const Sensor& sensor) { extent.add(sensor.node); });
    if (!records.others.empty()) {
        extent.add(noNode);
    }
    return {{{"telemetry", "Telemetry"},
             extent.text(),
             "Parts that run hot or draw odd power",
             "nvidia-smi --query-gpu=timestamp,index,power.draw,temperature.gpu,utilization.gpu --format=csv "
             "-l 60 > NODE.csv"}};
}

std::vector<Figure> telemetryFigures(const Findings& findings) {
    constexpr std::size_t mostOfAKind = 3;
    const auto& frame = findings.correlations->frame;
    const auto leading = leadingSignals(*frame);
    const auto& has = frame->metrics[leading[0]].has;
    std::vector<Figure> figures = {
        traces(frame, static_cast<std::size_t>(std::ranges::find(has, true) - has.begin()), leading),
        matrixFigure(findings.correlations, findings.alpha, std::nullopt)};
    std::size_t drawn = 0;
    for (const auto& comparison : *findings.peers) {
        if (comparison.standings[0].standsOut && ++drawn <= mostOfAKind) {
            figures.push_back(peerFigure(comparison));
        }
    }
    drawn = 0;
    for (const auto& course : *findings.courses) {
        if (course.before.isClear() && ++drawn <= mostOfAKind) {
            figures.push_back(courseFigure(course));
        }
    }
    return figures;
}

/// Years of jobs and lines in a sensor's short bins take many seconds to correlate. Returns their names.
std::vector<Phrase> dropLongSignals(const Frame& frame, std::vector<std::size_t>& chosen) {
    constexpr std::size_t mostBins = 250'000;
    const auto isLong = [&](std::size_t at) {
        return frame.metrics[at].gauge == nullptr && frame.binsOf(at).count > mostBins;
    };
    if (std::ranges::all_of(chosen, isLong)) {
        return {};
    }
    auto names =
        mapped<Phrase>(filtered(chosen, isLong), [&](std::size_t at) { return frame.metrics[at].name; });
    std::erase_if(chosen, isLong);
    return names;
}

Chapter::Content telemetryChapter(const Request& request) {
    constexpr std::size_t mostRowsListed = 25;
    if (request.snapshot->records().telemetry.empty()) {
        return {};
    }
    const auto frame = frameFor(request);
    if (!frame->absence.empty()) {
        return {.sections = {
                    {"Telemetry", {Remark{Tone::unknown, "Left out, because " + frame->absence + "."}}}}};
    }
    auto chosen = signalsForMatrix(*frame, leadingSignals(*frame));
    const auto tooLong = dropLongSignals(*frame, chosen);
    const auto findings = findingsFor(request, std::move(chosen), mostRowsListed);
    auto section = describe(findings, mostRowsListed);
    if (!tooLong.empty()) {
        section.blocks.emplace(
            section.blocks.begin() + 1,
            Remark{Tone::unknown, "Not correlated here, since they span so many bins: " + listed(tooLong) +
                                      ". Select less time, or run `faultline telemetry`."});
    }
    addFigures(section, telemetryFigures(findings));
    return {.sections = {std::move(section)},
            .terms = {{"r", "How closely two series move together, from -1 to 1. At 0 they are unrelated."}}};
}

Value::Record telemetryData(const Request& request) {
    const bool has = !request.snapshot->records().telemetry.empty() && frameFor(request)->absence.empty();
    return {{"telemetry", has ? Value(toValue(findingsFor(request))) : Value()}};
}

constexpr std::array chapters = {
    Chapter{"telemetry", "Telemetry", page::telemetry, telemetryChapter, telemetryData}};

} // namespace

ReadingsPtr readingsFor(const Request& request) {
    return request.cache->get<gather>({}, request.snapshot, [&] {
        return gather(request.snapshot, request.settings.text(setting::topologyPattern),
                      [&](const Sensor& sensor) { return request.samples(sensor); });
    });
}

FramePtr frameFor(const Request& request) {
    return frameFor(request, request.settings.text(setting::telemetryLevel));
}

FramePtr frameFor(const Request& request, std::string_view level) {
    return request.cachedIn<frameOf>(level, readingsFor(request), failures::outagesFor(request),
                                     request.scope,
                                     request.settings.only({&setting::telemetryResolution,
                                                            &setting::partialSums, &setting::summedMetrics}),
                                     std::string(level));
}

CorrelationsPtr correlationsFor(const Request& request, const FramePtr& frame,
                                const std::vector<std::size_t>& metrics) {
    return request.cached<correlate>(frame, metrics);
}

MemberPairsPtr memberPairsFor(const Request& request, const FramePtr& frame, std::size_t signal) {
    return request.cached<pairMembers>(frame, signal);
}

ComparisonsPtr peersFor(const Request& request) {
    return request.cached<comparePeers>(framesOfPeers(request, true),
                                        request.settings.startingWith("telemetry."));
}

CoursesPtr coursesFor(const Request& request) {
    return request.cached<followFailures>(framesOfPeers(request, false),
                                          request.settings.only({&setting::aroundFailure}));
}

ComparisonsPtr peersOfWholeCase(const Request& request) {
    const auto whole = ofWholeCase(request);
    return *request.cache->get<peersOfWholeCase>({}, whole.settings.startingWith("telemetry."),
                                                 [&] { return peersFor(whole); });
}

PeerOutliersPtr peerOutliersFor(const Request& request) {
    const auto whole = ofWholeCase(request);
    return request.cache->get<peerOutliersIn>({}, whole.settings.startingWith("telemetry."),
                                              [&] { return peerOutliersIn(*peersOfWholeCase(request)); });
}

Findings findingsFor(const Request& request, std::vector<std::size_t> metrics, std::size_t mostLags) {
    const auto frame = frameFor(request);
    if (metrics.empty()) {
        metrics.resize(frame->metrics.size());
        std::iota(metrics.begin(), metrics.end(), 0);
    }
    const auto found = correlationsFor(request, frame, metrics);
    std::vector<SignalPair> related;
    auto wanted = strongestFirst(*found, request.settings.number(setting::chanceLevel));
    wanted.resize(std::min(wanted.size(), mostLags));
    std::ranges::sort(wanted);
    for (const auto at : wanted) {
        if (const auto& coefficient = found->pairs[at]; coefficient.r) {
            related.push_back(coefficient.pair);
        }
    }
    return {found, findLags(*frame, related, request.settings, *request.progress), peersFor(request),
            coursesFor(request), request.settings.number(setting::chanceLevel)};
}

constinit const Feature feature{.settings = setting::ofTelemetry,
                                .isSlow = isSlow,
                                .observe = observe,
                                .inspect = inspectSensors,
                                .coverage = coverage,
                                .chapters = chapters,
                                .evidence = evidenceKinds};

} // namespace faultline::telemetry
