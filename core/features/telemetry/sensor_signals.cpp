// Power is summed up the hierarchy, and everything else is averaged. Each sensor is first averaged within
// each bin, so one that reports more often weighs no more.
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/settings.h"
#include "core/stats/pearson.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::telemetry {
namespace {

using Channels = std::vector<const Channel*>;

/// Calls `visit` with each bin that has samples within `period`, and with those samples.
template <typename Visit>
void forEachBin(const Channel& channel, const Period& period, const Bins& bins, Visit visit) {
    const auto& times = *channel.times;
    const auto within = bins.clip(period);
    const auto last = static_cast<std::size_t>(std::ranges::upper_bound(times, within.end) - times.begin());
    auto at = static_cast<std::size_t>(std::ranges::lower_bound(times, within.start) - times.begin());
    for (std::size_t bin = 0; at < last; ++bin) {
        bin = times[at] < bins.start(bin + 1) ? bin : bins.of(times[at]);
        const auto end = bins.start(bin + 1);
        const auto first = at;
        while (at < last && times[at] < end) {
            ++at;
        }
        visit(bin, std::span(channel.values).subspan(first, at - first));
    }
}

double meanOf(std::span<const double> values) {
    const double sum = sumOf(values, std::identity());
    return values.size() == 1 ? sum : sum / static_cast<double>(values.size());
}

enum class Combine : std::uint8_t { mean, keep, fill, skip };

Binned combined(const Channels& channels, const Period& period, const Bins& bins, Combine how) {
    Binned sums(bins.count);
    std::vector<std::uint32_t> counts(bins.count);
    double filling = 0;
    for (const auto* channel : channels) {
        const double own = how == Combine::fill ? channel->total / static_cast<double>(channel->samples) : 0;
        filling += own;
        forEachBin(*channel, period, bins, [&](std::size_t bin, std::span<const double> values) {
            sums[bin] += meanOf(values) - own;
            ++counts[bin];
        });
    }
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
        if (counts[bin] == 0 || (how == Combine::skip && counts[bin] < channels.size())) {
            sums[bin] = stats::gap;
        } else {
            sums[bin] = how == Combine::mean ? sums[bin] / counts[bin] : sums[bin] + filling;
        }
    }
    return sums;
}

/// Drops the sensors that a meter further up includes, such as a metered rack's nodes. Returns how many.
std::size_t dropCountedTwice(Channels& channels, const std::vector<Site>& sites) {
    std::set<NodeId> served;
    std::set<NodeId> metered;
    std::set<std::pair<std::string, std::string>> groups;
    bool whole = false;
    for (const auto* channel : channels) {
        const auto& owner = channel->owner;
        if (owner.node && owner.gpu.empty()) {
            metered.insert(*owner.node);
        } else if (!owner.node && owner.gpu.empty()) {
            const auto& site = sites[owner.site];
            whole = whole || site.isWholeSystem;
            served.insert(site.nodes.begin(), site.nodes.end());
            if (!site.ownLevel.empty()) {
                groups.emplace(site.ownLevel, site.places.at(site.ownLevel));
            }
        }
    }
    return std::erase_if(channels, [&](const Channel* channel) {
        const auto& owner = channel->owner;
        if (owner.node) {
            return whole || served.contains(*owner.node) ||
                   (!owner.gpu.empty() && metered.contains(*owner.node));
        }
        const auto& site = sites[owner.site];
        return (whole && !site.isWholeSystem) || std::ranges::any_of(site.places, [&](const auto& place) {
                   return place.first != site.ownLevel && groups.contains({place.first, place.second});
               });
    });
}

Signal signalOf(Frame& frame, const Membership& membership, const Gauge& gauge, Combine how) {
    Signal signal{gauge.name, gauge.unit, Signal::Family::sensor, {Time::max(), Time::min()}};
    signal.gauge = &gauge;
    signal.summed = how != Combine::mean;
    auto channels = std::make_shared<std::vector<Channels>>(frame.members.size());
    for (const auto& channel : gauge.channels) {
        const auto& times = *channel.times;
        const auto first = std::ranges::lower_bound(times, frame.scope.since.value_or(Time::min()));
        const auto end = std::ranges::upper_bound(times, frame.scope.until.value_or(Time::max()));
        if (const auto member = membership.memberOf(channel.owner); member && first < end) {
            (*channels)[*member].push_back(&channel);
            signal.covered = {std::min(signal.covered.start, *first), std::max(signal.covered.end, end[-1])};
        }
    }
    std::size_t dropped = 0;
    for (auto& own : *channels) {
        dropped += signal.summed && own.size() > 1 ? dropCountedTwice(own, frame.readings->sites) : 0;
        signal.has.push_back(!own.empty());
    }
    if (dropped > 0) {
        frame.remarks.push_back(
            {Tone::plain, fmt::format("The sum of {} leaves out {} that a meter further up "
                                      "has counted already.",
                                      gauge.name, counted(dropped, "sensor"))});
    }
    signal.channels = channels;
    signal.binned = [channels, period = signal.covered, how](std::size_t member, const Bins& bins) {
        return combined((*channels)[member], period, bins, how);
    };
    return signal;
}

/// The number of bins in which any channel reports, and how many of those lack some channel.
std::pair<std::size_t, std::size_t> countPartialBins(const Channels& channels, const Period& period,
                                                     const Bins& bins) {
    std::set<const std::vector<Time>*> stamps;
    std::vector<std::uint32_t> counts(channels.empty() ? 0 : bins.count);
    for (const auto* channel : channels) {
        if (stamps.insert(channel->times.get()).second) {
            forEachBin(*channel, period, bins, [&](std::size_t bin, auto /*values*/) { ++counts[bin]; });
        }
    }
    const auto filled = static_cast<std::size_t>(std::ranges::count_if(counts, std::identity()));
    return {filled, filled - static_cast<std::size_t>(std::ranges::count(counts, stamps.size()))};
}

/// The extremes of a sum in each bin. A sensor's mean fills the samples it skips, or the sum would dip.
std::pair<Binned, Binned> extremesOfSum(const Signal& signal, std::size_t member, const Bins& bins) {
    const auto interval = roundStep(signal.gauge->interval);
    const auto parts =
        std::clamp<std::size_t>(bins.step / interval, 1, std::max<std::size_t>(1, mostBins / bins.count));
    const auto count = bins.step.count() % static_cast<std::int64_t>(parts) == 0 ? parts : 1;
    const Bins fine{bins.step / count, bins.first * static_cast<std::int64_t>(count), bins.count * count};
    std::vector<std::pair<double, double>> swings(fine.count);
    Binned means(bins.count);
    for (const auto* channel : (*signal.channels)[member]) {
        forEachBin(*channel, signal.covered, bins,
                   [&](std::size_t bin, auto values) { means[bin] = meanOf(values); });
        forEachBin(*channel, signal.covered, fine, [&](std::size_t bin, auto values) {
            const auto [least, greatest] = std::ranges::minmax(values);
            const double mean = means[count == 1 ? bin : bin / count];
            swings[bin].first += least - mean;
            swings[bin].second += greatest - mean;
        });
    }
    auto low = signal.binned(member, bins);
    auto high = low;
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
        const auto within = std::span(swings).subspan(bin * count, count);
        low[bin] += std::ranges::min(within, {}, [](const auto& swing) { return swing.first; }).first;
        high[bin] += std::ranges::max(within, {}, [](const auto& swing) { return swing.second; }).second;
    }
    return {std::move(low), std::move(high)};
}

} // namespace

void addSensors(Frame& frame, const Membership& membership, const Settings& settings) {
    const auto partial = settings.text(setting::partialSums);
    const auto sum = partial == "fill" ? Combine::fill : (partial == "skip" ? Combine::skip : Combine::keep);
    const auto named = settings.text(setting::summedMetrics);
    for (const auto& gauge : frame.readings->gauges) {
        const bool summed = gauge.kind == SensorKind::power || gauge.kind == SensorKind::energy ||
                            std::ranges::count(split(named, ','), gauge.name, trim) > 0;
        if (auto signal = signalOf(frame, membership, gauge, summed ? sum : Combine::mean);
            signal.memberCount() > 0) {
            frame.metrics.push_back(std::move(signal));
        }
    }
}

void addStuckSensors(Frame& frame) {
    const ScopeFilter filter(frame.scope, frame.snapshot());
    frame.stuck = filtered(frame.readings->stuck, [&](const StuckSensor& sensor) {
        return (sensor.node ? filter.has(*sensor.node) : filter.hasEveryNode()) &&
               frame.selected(sensor.period);
    });
    if (!frame.stuck.empty()) {
        frame.remarks.push_back(
            {Tone::notice, sentenceOf(frame.stuck) + " Such readings are not compared with peers."});
    }
}

void remarkOnPartialSums(Frame& frame, const Settings& settings) {
    constexpr std::size_t mostNamed = 3;
    std::vector<Phrase> affected;
    for (std::size_t at = 0; at < frame.metrics.size(); ++at) {
        const auto& signal = frame.metrics[at];
        std::size_t filled = 0;
        std::size_t partial = 0;
        for (std::size_t member = 0; signal.summed && member < frame.members.size(); ++member) {
            const auto counts =
                countPartialBins((*signal.channels)[member], signal.covered, frame.binsOf(at));
            filled += counts.first;
            partial += counts.second;
        }
        if (partial > 0) {
            affected.emplace_back(fmt::format("{} ({} of {})", signal.name,
                                              formatNumber(static_cast<double>(partial), 0),
                                              counted(filled, "bin")));
        }
    }
    if (!affected.empty()) {
        const auto how = settings.text(setting::partialSums);
        const auto* outcome =
            how == "keep" ? ", so it dips there. Partial sums can also be filled in or skipped."
                          : (how == "fill" ? ", and their own means stand in." : ", so those bins are gaps.");
        frame.remarks.push_back({Tone::notice, "Some sensors are missing from the sum of " +
                                                   listed(affected, mostNamed) + outcome});
    }
}

Binned completeSeries(const Signal& signal, std::size_t member, const Bins& bins) {
    return combined((*signal.channels)[member], signal.covered, bins,
                    signal.summed ? Combine::skip : Combine::mean);
}

std::pair<Binned, Binned> extremesOf(const Signal& signal, std::size_t member, const Bins& bins) {
    const auto& channels = (*signal.channels)[member];
    if (signal.summed && channels.size() > 1) {
        return extremesOfSum(signal, member, bins);
    }
    Binned low(bins.count, stats::gap);
    auto high = low;
    for (const auto* channel : channels) {
        forEachBin(*channel, signal.covered, bins, [&](std::size_t bin, auto values) {
            const auto [least, greatest] = std::ranges::minmax(values);
            low[bin] = low[bin] < least ? low[bin] : least;
            high[bin] = high[bin] > greatest ? high[bin] : greatest;
        });
    }
    return {std::move(low), std::move(high)};
}

} // namespace faultline::telemetry
