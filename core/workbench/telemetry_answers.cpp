#include "core/workbench/telemetry_answers.h"

#include "core/store/case_file.h"

#include <numeric>

namespace faultline {
namespace {

Settings settingsOfOddities(const Settings& settings) {
    auto own = settings.startingWith("telemetry.");
    own.set(setting::telemetryLevel, "");
    own.set(setting::telemetryResolution, "");
    return own;
}

} // namespace

telemetry::FramePtr TelemetryAnswers::frame(const Request& request) {
    return frame(request, request.settings.text(setting::telemetryLevel));
}

telemetry::ReadingsPtr TelemetryAnswers::readingsOf(const Request& request) {
    return readings_.get(request.snapshot, [&] {
        return std::make_shared<const telemetry::Readings>(
            telemetry::gather(request.snapshot, request.settings.text(setting::topologyPattern),
                              [&](const Sensor& sensor) { return workbench_->file().samples(sensor); }));
    });
}

telemetry::FramePtr TelemetryAnswers::frame(const Request& request, std::string_view level) {
    const auto readings = readingsOf(request);
    const auto outages = workbench_->outages(request);
    const auto settings = telemetry::frameSettings(request.settings);
    const auto shelf =
        shelf_.get({readings, outages, request.scope, settings}, [] { return std::make_shared<Shelf>(); });
    const std::scoped_lock lock(shelf->mutex);
    auto& frame = shelf->frames[std::string(level)];
    if (!frame) {
        frame = std::make_shared<const telemetry::Frame>(
            telemetry::frameOf(readings, outages, request.scope, settings, level));
    }
    return frame;
}

telemetry::CorrelationsPtr TelemetryAnswers::correlations(const telemetry::FramePtr& frame,
                                                          std::vector<std::size_t> metrics,
                                                          const Progress& progress) {
    return correlations_.get({frame, metrics}, [&] {
        return std::make_shared<const telemetry::Correlations>(
            telemetry::correlate(frame, std::move(metrics), progress));
    });
}

telemetry::MemberPairsPtr TelemetryAnswers::memberPairs(const telemetry::FramePtr& frame, std::size_t signal,
                                                        const Progress& progress) {
    return pairs_.get({frame, signal}, [&] {
        return std::make_shared<const telemetry::MemberPairs>(
            telemetry::pairMembers(frame, signal, progress));
    });
}

TelemetryAnswers::Frames TelemetryAnswers::framesOfPeers(const Request& request, bool withGpus) {
    const auto chosen = frame(request);
    if (chosen->level != telemetry::systemLevel || chosen->readings->gauges.empty()) {
        return {chosen};
    }
    Frames frames;
    for (auto level = chosen->levels.size(); level-- > 1;) {
        if (withGpus || chosen->levels[level] != telemetry::gpuLevel) {
            frames.push_back(frame(request, chosen->levels[level]));
        }
    }
    return frames;
}

telemetry::ComparisonsPtr TelemetryAnswers::peers(const Request& request, const Progress& progress) {
    const auto frames = framesOfPeers(request, true);
    return peers_.get({frames, request.settings.startingWith("telemetry.")}, [&] {
        return std::make_shared<const std::vector<telemetry::Comparison>>(
            telemetry::comparePeers(frames, request.settings, progress));
    });
}

telemetry::CoursesPtr TelemetryAnswers::courses(const Request& request, const Progress& progress) {
    const auto frames = framesOfPeers(request, false);
    return courses_.get({frames, request.settings.number(setting::aroundFailure)}, [&] {
        return std::make_shared<const std::vector<telemetry::Course>>(
            telemetry::followFailures(frames, request.settings, progress));
    });
}

telemetry::Findings TelemetryAnswers::findings(const Request& request, const Progress& progress,
                                               std::vector<std::size_t> metrics) {
    const auto chosen = frame(request);
    if (metrics.empty()) {
        metrics.resize(chosen->metrics.size());
        std::iota(metrics.begin(), metrics.end(), 0);
    }
    const auto found = correlations(chosen, std::move(metrics), progress);
    std::vector<telemetry::SignalPair> related;
    for (const auto& coefficient : found->pairs) {
        if (coefficient.r) {
            related.push_back(coefficient.pair);
        }
    }
    return {found, telemetry::findLags(*chosen, related, request.settings, progress),
            peers(request, progress), courses(request, progress),
            request.settings.number(setting::chanceLevel)};
}

std::shared_ptr<const std::vector<telemetry::Oddity>> TelemetryAnswers::oddities(const Request& request) {
    return oddities_.get({request.snapshot, settingsOfOddities(request.settings)}, [&] {
        Request whole{request.snapshot, {}, request.settings};
        whole.settings.set(setting::telemetryLevel, "");
        whole.settings.set(setting::telemetryResolution, "");
        return std::make_shared<const std::vector<telemetry::Oddity>>(
            request.snapshot->records().telemetry.empty() ? std::vector<telemetry::Oddity>()
                                                          : telemetry::odditiesIn(*peers(whole, Progress())));
    });
}

std::vector<telemetry::StuckSensor> TelemetryAnswers::stuckSensors(const Request& request) {
    return request.snapshot->records().telemetry.empty() ? std::vector<telemetry::StuckSensor>()
                                                         : readingsOf(request)->stuck;
}

bool TelemetryAnswers::hasOdditiesAtHand(const Request& request) {
    constexpr std::uint64_t samplesOfAMoment = 500'000;
    const auto& records = request.snapshot->records().telemetry;
    std::uint64_t samples = 0;
    for (const auto* sensors : {&records.sensors, &records.others}) {
        std::ranges::for_each(*sensors, [&](const Sensor& sensor) { samples += sensor.count; });
    }
    return samples <= samplesOfAMoment ||
           oddities_.holds({request.snapshot, settingsOfOddities(request.settings)});
}

} // namespace faultline
