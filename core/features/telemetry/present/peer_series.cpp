#include "core/features/telemetry/present/peer_series.h"

#include "core/base/ranges.h"
#include "core/features/failures/present/figures.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/peer_kinds.h"
#include "core/features/telemetry/present/figures.h"
#include "core/findings/pages.h"
#include "core/stats/pearson.h"
#include "core/stats/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::telemetry {
namespace {

/// The tenth and the ninetieth percentile of the peers' readings.
using PeerBand = std::optional<std::pair<double, double>>;

/// As many as a plot has room for.
Bins binsToDraw(const Comparison& comparison) {
    constexpr int mostDrawn = 600;
    const auto& frame = *comparison.frame;
    const auto& signal = frame.metrics[comparison.signal];
    const auto least = signal.covered.length() / mostDrawn;
    const auto step = signal.stepWithoutHoles(least > frame.step ? roundStep(least) : frame.step);
    return Bins::over(signal.covered,
                      comparison.load ? frame.metrics[*comparison.load].stepWithoutHoles(step) : step);
}

/// The others of its hardware. Of thousands, some hundreds give the same band.
std::vector<std::size_t> peersOfMember(const Comparison& comparison, std::size_t member) {
    constexpr std::size_t mostPeers = 500;
    std::vector<std::size_t> peers;
    for (const auto& group : peerGroupsOf(*comparison.frame, comparison.frame->metrics[comparison.signal])) {
        for (std::size_t at = std::ranges::count(group, member) > 0 ? 0 : group.size(); at < group.size();
             at += (group.size() / mostPeers) + 1) {
            peers.push_back(group[at]);
        }
    }
    std::erase(peers, member);
    return peers;
}

/// For each bin. Readings are pooled by their bin or, where there is a load, by their class of load.
std::vector<PeerBand> peerBands(const Comparison& comparison, std::size_t member, const Bins& bins) {
    constexpr std::size_t loadClasses = 20;
    const auto& frame = *comparison.frame;
    const auto loadsOf = [&](std::size_t of) {
        return comparison.load ? frame.series(*comparison.load, of, bins) : Binned(bins.count);
    };
    const auto peers = peersOfMember(comparison, member);
    const auto loads = mapped(peers, loadsOf);
    const auto own = loadsOf(member);
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const double load : loads | std::views::join) {
        least = std::fmin(least, load);
        most = std::fmax(most, load);
    }
    const auto poolOf = [&](std::size_t bin, double load) -> std::optional<std::size_t> {
        if (!comparison.load) {
            return bin;
        }
        const double place =
            most > least ? std::round((load - least) / (most - least) * loadClasses) : load - least;
        return place >= 0 && place <= loadClasses ? std::optional(static_cast<std::size_t>(place))
                                                  : std::nullopt;
    };
    std::vector<std::vector<double>> pools(comparison.load ? loadClasses + 1 : bins.count);
    for (std::size_t at = 0; at < peers.size(); ++at) {
        const auto values = completeSeries(frame.metrics[comparison.signal], peers[at], bins);
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            // A component that reads 0 is switched off.
            if (const auto pool = poolOf(bin, loads[at][bin]);
                pool && !stats::isGap(values[bin]) && values[bin] != 0) {
                pools[*pool].push_back(values[bin]);
            }
        }
    }
    const auto ofPools = mapped(pools, [](const std::vector<double>& pool) {
        return pool.size() + 1 < leastPeers
                   ? PeerBand()
                   : std::pair(stats::quantile(pool, 0.1), stats::quantile(pool, 0.9));
    });
    std::vector<PeerBand> bands(bins.count);
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
        const auto pool = poolOf(bin, own[bin]);
        bands[bin] = pool ? ofPools[*pool] : PeerBand();
    }
    return bands;
}

/// Adds a series for each run of points in bins that follow each other, so that gaps stay open.
void addUnbroken(Chart& chart, Series::Style style, Tone tone, std::span<const Point> points) {
    for (std::size_t at = 0; at < points.size(); ++at) {
        if (at == 0 || points[at].item.key > points[at - 1].item.key + 1) {
            chart.series.push_back({style, tone});
        }
        chart.series.back().points.push_back(points[at]);
    }
}

} // namespace

std::size_t memberShown(const Comparison& comparison, Ref focus, std::string_view component) {
    const auto& frame = *comparison.frame;
    auto members = mapped(comparison.standings, &Comparison::Standing::member);
    // A stuck sensor has no standing.
    append(members, indexesWhere(frame.members.size(), [&](std::size_t at) {
               return bool(frame.metrics[comparison.signal].has[at]);
           }));
    return *std::ranges::max_element(members, {}, [&](std::size_t at) {
        return std::pair(focus && frame.members[at].ref == focus, frame.members[at].name == component);
    });
}

Figure peerSeries(const Comparison& comparison, std::size_t member) {
    constexpr std::size_t mostMarked = 24;
    const auto& frame = *comparison.frame;
    const auto& signal = frame.metrics[comparison.signal];
    const auto& name = frame.members[member].name;
    const auto bins = binsToDraw(comparison);
    const auto values = completeSeries(signal, member, bins);
    const auto bands = peerBands(comparison, member, bins);

    std::vector<Point> own;
    std::vector<Point> usual;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    const double step = secondsOf(bins.step);
    for (std::uint32_t bin = 0; bin < bins.count; ++bin) {
        const double start = secondsOf(bins.start(bin));
        if (!stats::isGap(values[bin])) {
            own.push_back({start + (step / 2), values[bin], {{}, bin}});
            least = std::min(least, values[bin]);
            most = std::max(most, values[bin]);
        }
        if (const auto& band = bands[bin]) {
            // Both edges of the bin, so that a band of one bin has a width.
            usual.insert(usual.end(), {{start, band->second, {{}, bin}, band->first},
                                       {start + step, band->second, {{}, bin}, band->first}});
            least = std::min(least, band->first);
            most = std::max(most, band->second);
        }
    }
    auto title = fmt::format("{} of {}", signal.name, name);
    if (own.empty()) {
        return absent(std::move(title), "It has no whole reading in the selection");
    }
    const auto standing = std::ranges::find(comparison.standings, member, &Comparison::Standing::member);
    const auto tone = standing == comparison.standings.end()
                          ? Tone::notice
                          : (standing->standsOut ? Tone::warning : Tone::good);
    Chart chart{failures::axisOver({bins.start(0), bins.start(bins.count)}),
                axisAround(signal.label(), least, most)};
    addUnbroken(chart, Series::Style::band, Tone::plain, usual);
    addUnbroken(chart, Series::Style::line, tone, own);
    if (own.size() <= mostMarked) {
        chart.series.push_back({Series::Style::points, tone, own});
    }
    const auto peers =
        comparison.load ? "peers at the same " + frame.metrics[*comparison.load].name : "peers";
    return {
        std::move(title),
        std::move(chart),
        {{tone, "its own"},
         {Tone::plain, comparison.load ? "80% of peers at the same load" : "80% of peers"}},
        [held = comparison.frame, &signal, &name, bins, values, bands, peers](std::uint32_t bin) -> Phrase {
            auto text = fmt::format("{}\n{}: {}", displayTime(bins.start(bin)), name,
                                    stats::isGap(values[bin]) ? "no data" : inUnit(values[bin], signal));
            if (const auto& band = bands[bin]) {
                text += fmt::format("\n80% of {}: {} to {}", peers, inUnit(band->first, signal),
                                    inUnit(band->second, signal));
            }
            return text;
        }};
}

std::vector<Section> inspect(std::span<const Comparison> comparisons, NodeId node) {
    constexpr std::size_t mostTold = 6;
    std::vector<Remark> remarks;
    for (const auto& comparison : comparisons) {
        const auto& frame = *comparison.frame;
        const auto& signal = frame.metrics[comparison.signal];
        // Of a node's GPUs, the furthest from its peers comes first.
        const auto own = std::ranges::find(comparison.standings, Ref(node), [&](const auto& standing) {
            return frame.members[standing.member].ref;
        });
        if (own != comparison.standings.end()) {
            const auto part = frame.members[own->member].name.substr(frame.snapshot().name(node).size());
            remarks.push_back(
                {own->standsOut ? Tone::warning : Tone::plain,
                 fmt::format("{}{}{}: {}, against {}", signal.name, part.empty() ? "" : ",", part,
                             inUnit(own->expected + own->offset, signal), inUnit(own->expected, signal))});
        }
    }
    std::ranges::stable_partition(remarks, [](const Remark& remark) { return remark.tone == Tone::warning; });
    Section section{"Its sensors, against its peers'"};
    append(section.blocks, firstOf(remarks, mostTold));
    return remarks.empty() ? std::vector<Section>() : std::vector{std::move(section)};
}

findings::Proof peersProof(std::string metric, std::string component) {
    return {{{pageChoices::telemetryView, "Peers"},
             {pageChoices::telemetryMetric, std::move(metric)},
             {pageChoices::telemetryMember, std::move(component)}}};
}

findings::Proof seriesProof() {
    return {{{pageChoices::telemetryView, "Series"}}};
}

} // namespace faultline::telemetry
