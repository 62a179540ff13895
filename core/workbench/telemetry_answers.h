#pragma once

#include "core/features/telemetry/present/describe.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// A workbench's answers about sensors, workload and events. Samples are unpacked when they are first asked
/// for.
class TelemetryAnswers {
public:
    explicit TelemetryAnswers(Workbench& workbench) : workbench_(&workbench) {}

    /// At the level that the settings choose.
    telemetry::FramePtr frame(const Request& request);
    telemetry::FramePtr frame(const Request& request, std::string_view level);

    telemetry::CorrelationsPtr correlations(const telemetry::FramePtr& frame,
                                            std::vector<std::size_t> metrics, const Progress& progress);
    telemetry::MemberPairsPtr memberPairs(const telemetry::FramePtr& frame, std::size_t signal,
                                          const Progress& progress);
    /// These two are at the chosen level or, if that is the system, at the finest that has each metric.
    telemetry::ComparisonsPtr peers(const Request& request, const Progress& progress);
    telemetry::CoursesPtr courses(const Request& request, const Progress& progress);
    /// The frame must have metrics. With `metrics`, only those are correlated.
    telemetry::Findings findings(const Request& request, const Progress& progress,
                                 std::vector<std::size_t> metrics = {});

    /// The GPUs, nodes and other components that run hot or draw odd power, over the whole case and whatever
    /// level is chosen.
    std::shared_ptr<const std::vector<telemetry::Oddity>> oddities(const Request& request);
    /// Of the whole case. It answers at once after oddities().
    std::vector<telemetry::StuckSensor> stuckSensors(const Request& request);
    /// Whether oddities() would answer in a moment.
    bool hasOdditiesAtHand(const Request& request);

private:
    /// The frames of one selection, by level.
    struct Shelf {
        std::mutex mutex;
        std::map<std::string, telemetry::FramePtr, std::less<>> frames;
    };
    using Frames = std::vector<telemetry::FramePtr>;

    telemetry::ReadingsPtr readingsOf(const Request& request);
    Frames framesOfPeers(const Request& request, bool withGpus);

    Workbench* workbench_;
    Memo<std::shared_ptr<const Snapshot>, telemetry::ReadingsPtr> readings_;
    Memo<std::tuple<telemetry::ReadingsPtr, failures::OutagesPtr, Scope, Settings>, std::shared_ptr<Shelf>>
        shelf_;
    Memo<std::pair<telemetry::FramePtr, std::vector<std::size_t>>, telemetry::CorrelationsPtr> correlations_;
    Memo<std::pair<telemetry::FramePtr, std::size_t>, telemetry::MemberPairsPtr> pairs_;
    Memo<std::pair<Frames, Settings>, telemetry::ComparisonsPtr> peers_;
    Memo<std::pair<std::shared_ptr<const Snapshot>, Settings>,
         std::shared_ptr<const std::vector<telemetry::Oddity>>>
        oddities_;
    Memo<std::pair<Frames, double>, telemetry::CoursesPtr> courses_;
};

} // namespace faultline
