#include "core/features/telemetry/courses.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/settings.h"
#include "core/stats/margin.h"
#include "core/stats/pearson.h"
#include "core/stats/summary.h"

#include <algorithm>
#include <set>

namespace faultline::telemetry {
namespace {

Course::Difference differenceOf(std::span<const double> differences) {
    const auto summary = stats::summarise(differences);
    return summary ? Course::Difference{summary->count, summary->mean, stats::marginOfMean(*summary)}
                   : Course::Difference();
}

/// One metric's values around each failure, and the sums of its healthy members in each bin.
class FailureWindows {
public:
    FailureWindows(const Frame& frame, std::size_t signal, Duration window) {
        constexpr int mostSteps = 200;
        const auto& own = frame.metrics[signal];
        const auto step = own.stepWithoutHoles(frame.step);
        bins_ = Bins::over(own.covered, window / step > mostSteps ? roundStep(window / mostSteps) : step);
        reach_ = std::max<std::int64_t>(3, window / bins_.step);
        sums_.resize(bins_.count);
        counts_.resize(bins_.count);

        const auto failed = failuresOf(frame);
        std::vector<std::vector<Period>> down(frame.members.size());
        for (const auto& outage : frame.outages->all) {
            for (const auto member : frame.membersOfNode[indexOf(outage.node)]) {
                down[member].push_back(frame.outages->periodOf(outage));
            }
        }
        for (std::size_t member = 0; member < frame.members.size(); ++member) {
            if (own.has[member]) {
                auto values = frame.series(signal, member, bins_);
                addFailures(values, failed[member]);
                addHealthy(std::move(values), down[member]);
            }
        }
    }

    Course course(FramePtr frame, std::size_t signal) const {
        const auto lead = (reach_ + 2) / 3;
        Course found{std::move(frame), signal, bins_.step};
        std::vector<std::vector<double>> before(windows_.size());
        for (auto offset = -reach_; offset <= reach_; ++offset) {
            std::vector<double> differences;
            double peers = 0;
            for (std::size_t at = 0; at < windows_.size(); ++at) {
                const double value = windows_[at].values[offset + reach_];
                const auto bin = windows_[at].bin + offset;
                if (stats::isGap(value) || counts_[bin] == 0) {
                    continue;
                }
                peers += sums_[bin] / counts_[bin];
                differences.push_back(value - (sums_[bin] / counts_[bin]));
                if (offset < 0 && offset >= -lead) {
                    before[at].push_back(differences.back());
                }
            }
            if (!differences.empty()) {
                found.steps.push_back({bins_.step * offset, peers / static_cast<double>(differences.size()),
                                       differenceOf(differences)});
            }
        }
        found.before = differenceOf(meansOfIncidents(before));
        found.before.failures = countIf(before, [](const auto& own) { return !own.empty(); });
        found.lead = bins_.step * lead;
        return found;
    }

private:
    struct Window {
        std::int64_t bin;
        Binned values;
    };

    /// Averages the failures that start in one bin, so that a rack's 18 nodes count as one observation.
    std::vector<double> meansOfIncidents(const std::vector<std::vector<double>>& differences) const {
        std::map<std::int64_t, std::vector<double>> byBin;
        for (std::size_t at = 0; at < differences.size(); ++at) {
            if (!differences[at].empty()) {
                byBin[windows_[at].bin].push_back(differenceOf(differences[at]).mean);
            }
        }
        return mapped(byBin, [](const auto& entry) { return differenceOf(entry.second).mean; });
    }

    std::int64_t binOf(Time time) const { return Bins::numberOf(time, bins_.step) - bins_.first; }

    void addFailures(const Binned& values, std::span<const failures::Outage* const> failed) {
        std::set<std::int64_t> starts;
        std::ranges::for_each(failed, [&](const auto* outage) { starts.insert(binOf(outage->start)); });
        for (const auto start : starts) {
            auto& window = windows_.emplace_back(Window{start});
            for (auto bin = start - reach_; bin <= start + reach_; ++bin) {
                window.values.push_back(bin >= 0 && bin < std::ssize(values) ? values[bin] : stats::gap);
            }
        }
    }

    void addHealthy(Binned values, std::span<const Period> down) {
        for (const auto& period : down) {
            const auto end = std::min(std::ssize(values), binOf(period.end) + reach_ + 1);
            for (auto bin = std::max<std::int64_t>(0, binOf(period.start) - reach_); bin < end; ++bin) {
                values[bin] = stats::gap;
            }
        }
        for (std::size_t bin = 0; bin < values.size(); ++bin) {
            if (!stats::isGap(values[bin])) {
                sums_[bin] += values[bin];
                ++counts_[bin];
            }
        }
    }

    Bins bins_;
    std::int64_t reach_ = 0;
    std::vector<Window> windows_;
    Binned sums_;
    std::vector<std::uint32_t> counts_;
};

} // namespace

std::vector<Course> followFailures(std::span<const FramePtr> frames, const Settings& settings,
                                   const Progress& progress) {
    const auto window = durationOfSeconds(settings.number(setting::aroundFailure) * 60);
    std::vector<Course> courses;
    std::set<const Gauge*> followed;
    for (const auto& frame : frames) {
        for (std::size_t at = 0; frame->find("failures") && at < frame->metrics.size(); ++at) {
            const auto& signal = frame->metrics[at];
            if (signal.gauge != nullptr && signal.memberCount() > 1 && followed.insert(signal.gauge).second) {
                courses.push_back({frame, at});
            }
        }
    }
    parallelFor(courses.size(), [&](std::size_t at) {
        progress.throwIfCancelled();
        auto& course = courses[at];
        course = FailureWindows(*course.frame, course.signal, window).course(course.frame, course.signal);
    });
    std::erase_if(courses, [](const Course& course) { return course.steps.empty(); });
    return courses;
}

} // namespace faultline::telemetry
