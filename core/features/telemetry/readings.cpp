#include "core/features/telemetry/readings.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/stats/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <numeric>

namespace faultline::telemetry {
namespace {

/// Lets channels with equal timestamps share one copy of them, which halves the memory of most cases.
class StampPool {
public:
    void share(Channel& channel) {
        const auto& times = *channel.times;
        const std::scoped_lock lock(mutex_);
        auto& kept = kept_[{times.size(), times.front(), times[times.size() / 2], times.back()}];
        if (!kept) {
            kept = channel.times;
        } else if (*kept == times) {
            channel.times = kept;
        }
    }

private:
    std::mutex mutex_;
    std::map<std::tuple<std::size_t, Time, Time, Time>, std::shared_ptr<const std::vector<Time>>> kept_;
};

Samples oneForEachMoment(const Samples& read) {
    std::vector<std::size_t> order(read.times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) { return std::pair(read.times[at], read.values[at]); });
    Samples merged;
    double repeats = 0;
    for (const auto at : order) {
        if (merged.times.empty() || merged.times.back() != read.times[at]) {
            merged.times.push_back(read.times[at]);
            merged.values.push_back(0);
            repeats = 0;
        }
        merged.values.back() += (read.values[at] - merged.values.back()) / ++repeats;
    }
    return merged;
}

Duration intervalOf(const Gauge& gauge) {
    constexpr std::size_t mostLookedAt = 64;
    std::vector<double> steps;
    for (std::size_t at = 0; at < gauge.channels.size(); at += (gauge.channels.size() / mostLookedAt) + 1) {
        const auto& times = *gauge.channels[at].times;
        for (std::size_t next = 1; next < times.size(); next += (times.size() / mostLookedAt) + 1) {
            steps.push_back(secondsOf(times[next] - times[next - 1]));
        }
    }
    return steps.empty() ? Duration() : durationOfSeconds(stats::median(std::move(steps)));
}

/// The sensors of one gauge, before their samples are read.
struct GaugePlan {
    std::string metric;
    std::string unit;
    std::map<Channel::Owner, std::vector<const Sensor*>> sensors;
};

std::vector<GaugePlan> planGauges(const TelemetryRecords& records, const Sites& sites) {
    std::map<std::string, std::vector<GaugePlan>> byMetric;
    const auto add = [&](const Sensor& sensor, const Channel::Owner& owner) {
        auto& plans = byMetric[sensor.metric];
        auto plan = std::ranges::find_if(
            plans, [&](const GaugePlan& each) { return changeOfUnit(sensor.unit, each.unit).has_value(); });
        plan = plan == plans.end() ? plans.insert(plan, {sensor.metric, sensor.unit}) : plan;
        plan->unit = plan->unit.empty() ? sensor.unit : plan->unit;
        plan->sensors[owner].push_back(&sensor);
    };
    for (const auto& sensor : records.sensors) {
        add(sensor, {sensor.node, 0, sensor.gpu, sensor.part});
    }
    for (std::size_t at = 0; at < records.others.size(); ++at) {
        add(records.others[at], {{}, sites.ofSensor[at], records.others[at].gpu, records.others[at].part});
    }
    std::vector<GaugePlan> all;
    for (auto& [metric, plans] : byMetric) {
        // If a metric has units that cannot be converted, the commonest comes first and keeps the bare name.
        std::ranges::stable_sort(plans, std::greater(), [](const auto& plan) { return plan.sensors.size(); });
        append(all, std::move(plans));
    }
    return all;
}

Samples joinedSamples(std::span<const Sensor* const> sensors, const std::string& unit,
                      const std::function<Samples(const Sensor&)>& samplesOf) {
    Samples joined;
    for (const auto* sensor : sensors) {
        auto samples = samplesOf(*sensor);
        if (sensor->unit != unit) {
            std::ranges::transform(samples.values, samples.values.begin(),
                                   changeOfUnit(sensor->unit, unit).value());
        }
        if (sensors.size() == 1) {
            return samples;
        }
        joined.times.insert(joined.times.end(), samples.times.begin(), samples.times.end());
        joined.values.insert(joined.values.end(), samples.values.begin(), samples.values.end());
    }
    return joined;
}

} // namespace

void Channel::assign(Samples read) {
    samples = read.values.size();
    const auto extremes = std::ranges::minmax(read.values);
    least = extremes.min;
    greatest = extremes.max;
    total = std::reduce(read.values.begin(), read.values.end());
    if (std::ranges::adjacent_find(read.times, std::greater_equal()) != read.times.end()) {
        read = oneForEachMoment(read);
    }
    times = std::make_shared<const std::vector<Time>>(std::move(read.times));
    values = std::move(read.values);
}

bool isOfOtherParts(std::string_view metric) {
    static const auto parts = words("mem dram dimm disk swap io net enc dec fan");
    return std::ranges::any_of(wordsOfName(metric), [](const std::string& word) {
        return word != "enclosure" &&
               std::ranges::any_of(parts, [&](auto part) { return word.starts_with(part); });
    });
}

Readings gather(std::shared_ptr<const Snapshot> snapshot, std::string_view pattern,
                const std::function<Samples(const Sensor&)>& samplesOf) {
    auto sites = placeSites(*snapshot, pattern);
    const auto plans = planGauges(snapshot->records().telemetry, sites);
    Readings readings{std::move(snapshot), std::move(sites.all), std::vector<Gauge>(plans.size())};
    std::vector<std::tuple<const Gauge*, Channel*, const std::vector<const Sensor*>*>> work;
    for (std::size_t at = 0; at < plans.size(); ++at) {
        const auto& plan = plans[at];
        auto& gauge = readings.gauges[at];
        const bool nameIsTaken = at > 0 && plans[at - 1].metric == plan.metric;
        gauge = {nameIsTaken ? fmt::format("{} [{}]", plan.metric, plan.unit) : plan.metric, plan.unit,
                 sensorKindOf(plan.metric, plan.unit)};
        gauge.channels.reserve(plan.sensors.size());
        for (const auto& [owner, sensors] : plan.sensors) {
            work.emplace_back(&gauge, &gauge.channels.emplace_back(Channel{owner, sensors[0]->evidence}),
                              &sensors);
        }
    }
    StampPool stamps;
    parallelFor(work.size(), [&](std::size_t at) {
        const auto& [gauge, channel, sensors] = work[at];
        channel->assign(joinedSamples(*sensors, gauge->unit, samplesOf));
        stamps.share(*channel);
    });
    derivePower(readings);
    for (auto& gauge : readings.gauges) {
        gauge.interval = intervalOf(gauge);
    }
    // Short gauges sort last, so that a thermal test of minutes is not shown in place of weeks of data.
    const auto spanOf = [](const Gauge& gauge) {
        return maxOf(gauge.channels, [](const Channel& channel) {
            return channel.times->empty() ? Duration() : channel.times->back() - channel.times->front();
        });
    };
    const auto longest = maxOf(readings.gauges, spanOf);
    std::ranges::sort(readings.gauges, [&](const Gauge& a, const Gauge& b) {
        const auto rank = [&](const Gauge& gauge) {
            return std::tuple(gauge.kind, spanOf(gauge) < longest / 10, -std::ssize(gauge.channels),
                              wordsOfName(gauge.name).size());
        };
        return rank(a) != rank(b) ? rank(a) < rank(b) : naturalLess(a.name, b.name);
    });
    findStuckSensors(readings);
    return readings;
}

} // namespace faultline::telemetry
