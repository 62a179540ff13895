#pragma once

#include "core/features/telemetry/frame.h"

// The steps of frameOf(), in order, and what else reads the data sets as they do.
namespace faultline::telemetry {

std::vector<std::string> levelsOf(const Readings& readings);

/// The members at the frame's level, and to which of them each sensor belongs.
class Roster {
public:
    /// Fills in the frame's members.
    explicit Roster(Frame& frame);
    std::optional<std::uint32_t> memberOf(const Channel::Owner& owner) const;

private:
    const Frame* frame_;
    std::vector<std::optional<std::uint32_t>> ofSite_;
    std::map<Channel::Owner, std::uint32_t> ofGpu_;
};

void addSensors(Frame& frame, const Roster& roster, const Settings& settings);
void addStuckSensors(Frame& frame);
void addWorkload(Frame& frame);
void addEvents(Frame& frame);
/// Once the step is known.
void tellOfPartialSums(Frame& frame, const Settings& settings);

/// Of a sensor signal, with a gap wherever a sum lacks one of its sensors.
Binned completeSeries(const Signal& signal, std::size_t member, const Bins& bins);
/// The least and the greatest that a sensor signal reached within each bin: for a sum, at the sensors' own
/// pace, and for a mean, at any one sensor.
std::pair<Binned, Binned> extremesOf(const Signal& signal, std::size_t member, const Bins& bins);

/// A job that started, and the share of its nodes that one member holds.
struct JobShare {
    const Job* job = nullptr;
    /// One that is still running lasts as long as the records do.
    Period period;
    double share = 1;

    /// A node counts as one core where the records give none.
    double cores() const {
        return share *
               static_cast<double>(job->cpus.value_or(std::max<std::int64_t>(1, std::ssize(job->nodes))));
    }
};
/// By member, those that ran in the selected time.
std::vector<std::vector<JobShare>> jobsOf(const Frame& frame);

inline constexpr std::string_view cpuTimeSignal = "jobs.cpu_time";
inline constexpr std::string_view queueVariationSignal = "jobs.queue_cv";

/// Events are counted in four classes: info with debug and notice, warning, error, and critical.
inline constexpr std::array<Term, 4> eventClasses = {{{"events.info", "info", Tone::good},
                                                      {"events.warning", "warning", Tone::warning},
                                                      {"events.error", "error", Tone::notice},
                                                      {"events.critical", "critical", Tone::bad}}};
/// By member, the selected messages of each class, in order.
std::vector<std::array<std::vector<LogRow>, eventClasses.size()>> eventsOf(const Frame& frame);
/// By member, the selected failures, in order.
std::vector<std::vector<const failures::Outage*>> failuresOf(const Frame& frame);

} // namespace faultline::telemetry
