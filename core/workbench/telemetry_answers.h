#pragma once

#include "core/features/telemetry/present/describe.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// An inquiry's answers about sensors, workload and events. Samples are unpacked when they are first asked
/// for.
class TelemetryAnswers {
public:
    explicit TelemetryAnswers(Inquiry& inquiry) : inquiry_(&inquiry) {}

    /// At the level that the settings choose.
    telemetry::Framed frame(const Question& question);
    telemetry::Framed frame(const Question& question, std::string_view level);

    telemetry::Correlated correlations(const telemetry::Framed& frame, std::vector<std::size_t> metrics,
                                       const Progress& progress);
    telemetry::Paired memberPairs(const telemetry::Framed& frame, std::size_t signal,
                                  const Progress& progress);
    /// These two are at the chosen level or, if that is the system, at the finest that has each metric.
    telemetry::Compared peers(const Question& question, const Progress& progress);
    telemetry::Courses courses(const Question& question, const Progress& progress);
    /// The frame must have metrics. With `metrics`, only those are correlated.
    telemetry::Findings findings(const Question& question, const Progress& progress,
                                 std::vector<std::size_t> metrics = {});

    /// The GPUs, nodes and other components that run hot or draw odd power, over the whole case and whatever
    /// level is chosen.
    std::shared_ptr<const std::vector<telemetry::Oddity>> oddities(const Question& question);
    /// Of the whole case. It answers at once after oddities().
    std::vector<telemetry::StuckSensor> stuckSensors(const Question& question);
    /// Whether oddities() would answer in a moment.
    bool hasOdditiesAtHand(const Question& question);

private:
    /// The frames of one selection, by level.
    struct Shelf {
        std::mutex mutex;
        std::map<std::string, telemetry::Framed, std::less<>> frames;
    };
    using Frames = std::vector<telemetry::Framed>;

    telemetry::Loaded readingsOf(const Question& question);
    Frames framesOfPeers(const Question& question, bool withGpus);

    Inquiry* inquiry_;
    Memo<std::shared_ptr<const Snapshot>, telemetry::Loaded> readings_;
    Memo<std::tuple<telemetry::Loaded, failures::Detected, Scope, Settings>, std::shared_ptr<Shelf>> shelf_;
    Memo<std::pair<telemetry::Framed, std::vector<std::size_t>>, telemetry::Correlated> correlations_;
    Memo<std::pair<telemetry::Framed, std::size_t>, telemetry::Paired> pairs_;
    Memo<std::pair<Frames, Settings>, telemetry::Compared> peers_;
    Memo<std::pair<std::shared_ptr<const Snapshot>, Settings>,
         std::shared_ptr<const std::vector<telemetry::Oddity>>>
        oddities_;
    Memo<std::pair<Frames, double>, telemetry::Courses> courses_;
};

} // namespace faultline
