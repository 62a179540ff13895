#pragma once

#include "core/features/telemetry/frame.h"

// The steps of frameOf(), in order, and the functions that tables and figures share with them.
namespace faultline::telemetry {

std::vector<std::string> levelsOf(const Readings& readings);

/// Finds the members at a frame's level, and the member that each sensor belongs to.
class Membership {
public:
    /// Fills in the frame's members.
    explicit Membership(Frame& frame);
    std::optional<std::uint32_t> memberOf(const Channel::Owner& owner) const;

private:
    const Frame* frame_;
    std::vector<std::optional<std::uint32_t>> ofSite_;
    std::map<Channel::Owner, std::uint32_t> ofGpu_;
};

void addSensors(Frame& frame, const Membership& membership, const Settings& settings);
void addStuckSensors(Frame& frame);
void addWorkload(Frame& frame);
void addEvents(Frame& frame);
/// Remarks on sums that lack some of their sensors in some bins. Frame::step must be set.
void remarkOnPartialSums(Frame& frame, const Settings& settings);

/// A sensor signal's series, with a gap wherever a sum lacks one of its sensors.
Binned completeSeries(const Signal& signal, std::size_t member, const Bins& bins);
/// The least and the greatest value of a sensor signal within each bin. For a sum they are those of the total
/// at the sensors' own interval, and for a mean those of any one sensor.
std::pair<Binned, Binned> extremesOf(const Signal& signal, std::size_t member, const Bins& bins);

/// A job that started, and the share of its nodes that one member holds.
struct JobShare {
    const Job* job = nullptr;
    /// A job that is still running lasts until the records end.
    Period period;
    double share = 1;

    /// The member's share of the job's cores. A node counts as one core if the records give none.
    double cores() const {
        return share *
               static_cast<double>(job->cpus.value_or(std::max<std::int64_t>(1, std::ssize(job->nodes))));
    }
};
/// By member, the jobs that ran in the selected time.
std::vector<std::vector<JobShare>> jobsOf(const Frame& frame);

inline constexpr std::string_view cpuTimeSignal = "jobs.cpu_time";
inline constexpr std::string_view queueVariationSignal = "jobs.queue_cv";

/// Events are counted in four classes: info with debug and notice, warning, error, and critical.
inline constexpr std::array<Term, 4> eventClasses = {{{"events.info", "info", Tone::plain},
                                                      {"events.warning", "warning", Tone::warning},
                                                      {"events.error", "error", Tone::notice},
                                                      {"events.critical", "critical", Tone::bad}}};
/// By member, the selected messages of each class, in order.
std::vector<std::array<std::vector<LogRow>, eventClasses.size()>> eventsOf(const Frame& frame);
/// By member, the selected failures, in order.
std::vector<std::vector<const failures::Outage*>> failuresOf(const Frame& frame);

} // namespace faultline::telemetry
