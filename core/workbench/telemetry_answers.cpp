#include "core/workbench/telemetry_answers.h"

#include "core/cluster/settings/telemetry.h"
#include "core/store/case_file.h"

#include <numeric>

namespace faultline {
namespace {

Settings settingsOfOddities(const Settings& settings) {
    auto own = settings.startingWith("telemetry.");
    own.set(setting::telemetryLevel.key, "");
    own.set(setting::telemetryResolution.key, "");
    return own;
}

} // namespace

telemetry::Framed TelemetryAnswers::frame(const Question& question) {
    return frame(question, question.settings.text(setting::telemetryLevel));
}

telemetry::Loaded TelemetryAnswers::readingsOf(const Question& question) {
    return readings_.get(question.snapshot, [&] {
        return std::make_shared<const telemetry::Readings>(
            telemetry::gather(question.snapshot, question.settings.text(setting::topologyPattern),
                              [&](const Sensor& sensor) { return inquiry_->file().samples(sensor); }));
    });
}

telemetry::Framed TelemetryAnswers::frame(const Question& question, std::string_view level) {
    const auto readings = readingsOf(question);
    const auto outages = inquiry_->outages(question);
    const auto settings = telemetry::frameSettings(question.settings);
    const auto shelf =
        shelf_.get({readings, outages, question.scope, settings}, [] { return std::make_shared<Shelf>(); });
    const std::scoped_lock lock(shelf->mutex);
    auto& frame = shelf->frames[std::string(level)];
    if (!frame) {
        frame = std::make_shared<const telemetry::Frame>(
            telemetry::frameOf(readings, outages, question.scope, settings, level));
    }
    return frame;
}

telemetry::Correlated TelemetryAnswers::correlations(const telemetry::Framed& frame,
                                                     std::vector<std::size_t> metrics,
                                                     const Progress& progress) {
    return correlations_.get({frame, metrics}, [&] {
        return std::make_shared<const telemetry::Correlations>(
            telemetry::correlate(frame, std::move(metrics), progress));
    });
}

telemetry::Paired TelemetryAnswers::memberPairs(const telemetry::Framed& frame, std::size_t signal,
                                                const Progress& progress) {
    return pairs_.get({frame, signal}, [&] {
        return std::make_shared<const telemetry::MemberPairs>(
            telemetry::pairMembers(frame, signal, progress));
    });
}

TelemetryAnswers::Frames TelemetryAnswers::framesOfPeers(const Question& question, bool withGpus) {
    const auto chosen = frame(question);
    if (chosen->level != telemetry::systemLevel || chosen->readings->gauges.empty()) {
        return {chosen};
    }
    Frames frames;
    for (auto level = chosen->levels.size(); level-- > 1;) {
        if (withGpus || chosen->levels[level] != telemetry::gpuLevel) {
            frames.push_back(frame(question, chosen->levels[level]));
        }
    }
    return frames;
}

telemetry::Compared TelemetryAnswers::peers(const Question& question, const Progress& progress) {
    const auto frames = framesOfPeers(question, true);
    return peers_.get({frames, question.settings.startingWith("telemetry.")}, [&] {
        return std::make_shared<const std::vector<telemetry::Comparison>>(
            telemetry::comparePeers(frames, question.settings, progress));
    });
}

telemetry::Courses TelemetryAnswers::courses(const Question& question, const Progress& progress) {
    const auto frames = framesOfPeers(question, false);
    return courses_.get({frames, question.settings.number(setting::aroundFailure)}, [&] {
        return std::make_shared<const std::vector<telemetry::Course>>(
            telemetry::followFailures(frames, question.settings, progress));
    });
}

telemetry::Findings TelemetryAnswers::findings(const Question& question, const Progress& progress,
                                               std::vector<std::size_t> metrics) {
    const auto chosen = frame(question);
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
    return {found, telemetry::findLags(*chosen, related, question.settings, progress),
            peers(question, progress), courses(question, progress),
            question.settings.number(setting::chanceLevel)};
}

std::shared_ptr<const std::vector<telemetry::Oddity>> TelemetryAnswers::oddities(const Question& question) {
    return oddities_.get({question.snapshot, settingsOfOddities(question.settings)}, [&] {
        Question whole{question.snapshot, {}, question.settings};
        whole.settings.set(setting::telemetryLevel.key, "");
        whole.settings.set(setting::telemetryResolution.key, "");
        return std::make_shared<const std::vector<telemetry::Oddity>>(
            question.snapshot->records().telemetry.empty()
                ? std::vector<telemetry::Oddity>()
                : telemetry::odditiesIn(*peers(whole, Progress())));
    });
}

std::vector<telemetry::StuckSensor> TelemetryAnswers::stuckSensors(const Question& question) {
    return question.snapshot->records().telemetry.empty() ? std::vector<telemetry::StuckSensor>()
                                                          : readingsOf(question)->stuck;
}

bool TelemetryAnswers::hasOdditiesAtHand(const Question& question) {
    constexpr std::uint64_t samplesOfAMoment = 500'000;
    const auto& records = question.snapshot->records().telemetry;
    std::uint64_t samples = 0;
    for (const auto* sensors : {&records.sensors, &records.others}) {
        std::ranges::for_each(*sensors, [&](const Sensor& sensor) { samples += sensor.count; });
    }
    return samples <= samplesOfAMoment ||
           oddities_.holds({question.snapshot, settingsOfOddities(question.settings)});
}

} // namespace faultline
