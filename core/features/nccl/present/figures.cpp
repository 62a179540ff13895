#include "core/features/nccl/present/figures.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/hostlist.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace faultline::nccl {
namespace {

constexpr std::size_t mostCurvesOfStatus = 120;

Item itemOf(const Diagnosis& diagnosis, std::size_t at) {
    return {diagnosis.judgement.runs[at].id, static_cast<std::uint32_t>(at)};
}

Figure figureOfRuns(const DiagnosisPtr& diagnosis, std::string title) {
    Figure figure{std::move(title)};
    figure.explain = [diagnosis](std::uint32_t at) -> Phrase {
        const auto& run = diagnosis->judgement.runs[at];
        const auto& snapshot = diagnosis->snapshot();
        return fmt::format("{}\n{}{}\n{}", shortened(compressHostlist(snapshot.names(run.nodes)), 80),
                           termOf(run.status).label,
                           run.busbw ? ", " + formatNumber(*run.busbw, 2) + " GB/s" : "",
                           snapshot.source(run.evidence.source).name());
    };
    return figure;
}

/// The slow and reference lines of the cohort that has the most of these runs.
std::vector<Guide> guidesFor(const Diagnosis& diagnosis, std::span<const std::size_t> runs) {
    std::map<std::size_t, std::size_t> sizes;
    for (const auto at : runs) {
        sizes[diagnosis.judgement.runs[at].cohort] += diagnosis.judgement.runs[at].busbw ? 1 : 0;
    }
    const auto& cohort =
        diagnosis.judgement.cohorts[std::ranges::max_element(sizes, {}, [](const auto& entry) {
                                        return entry.second;
                                    })->first];
    std::vector<Guide> guides;
    if (cohort.slowLine) {
        guides.push_back({"slow", *cohort.slowLine, Guide::Along::y, Tone::warning,
                          setting::warnLine.keyFor(testIdOf(cohort.runClass))});
    }
    if (cohort.reference) {
        guides.push_back({cohort.byBaseline ? "expected" : "upper quartile", *cohort.reference,
                          Guide::Along::y, Tone::plain, "", true});
    }
    return guides;
}

Axis bandwidthAxis(const Chart& chart) {
    double top = 0.01;
    for (const auto& series : chart.series) {
        for (const auto& point : series.points) {
            top = std::max(top, point.y);
        }
    }
    for (const auto& guide : chart.guides) {
        top = std::max(top, guide.at);
    }
    return {"busbw (GB/s)", 0, top * 1.1};
}

std::vector<NodeId> orderOfNodes(const Diagnosis& diagnosis, std::span<const std::size_t> pairs,
                                 const std::function<std::size_t(NodeId)>& blockOf) {
    std::vector<bool> paired(diagnosis.snapshot().nodeCount());
    for (const auto at : pairs) {
        for (const auto node : diagnosis.judgement.runs[at].nodes) {
            paired[indexOf(node)] = true;
        }
    }
    auto nodes = indexesWhere<NodeId>(paired.size(), [&](NodeId node) { return paired[indexOf(node)]; });
    std::ranges::stable_sort(nodes, {}, blockOf);
    return nodes;
}

/// A run that nothing could be compared with is not drawn as a healthy one.
Tone toneOf(const JudgedRun& run) {
    return run.isUnjudged() ? Tone::plain : termOf(run.status).tone;
}

} // namespace

Figure bandwidthCurves(const DiagnosisPtr& diagnosis, const Family& family, std::span<const Ref> wanted) {
    auto figure = figureOfRuns(diagnosis, "Bandwidth by size");
    Chart chart{.x = {"message size", HUGE_VAL, 0, Axis::Scale::bytes},
                .guides = guidesFor(*diagnosis, family.runs)};
    const double grain = (chart.guides.empty() ? 1 : std::max(chart.guides.back().at, 1e-3)) / 100;
    std::set<std::uint64_t> shapes;
    std::array<std::size_t, 4> drawn{};
    for (const auto at : family.runs) {
        const auto& judged = diagnosis->judgement.runs[at];
        const auto& rows = diagnosis->snapshot().run(judged.id).rows;
        const bool insisted = std::ranges::count(wanted, Ref(judged.id)) > 0;
        if (rows.empty() || (!insisted && drawn.at(indexOf(judged.status)) >= mostCurvesOfStatus)) {
            continue;
        }
        auto shape = static_cast<std::uint64_t>(judged.status);
        for (const auto& row : rows) {
            shape = (shape * 1'000'003) + row.bytes +
                    static_cast<std::uint64_t>(std::clamp(row.busbw() / grain, 0.0, 1e9));
        }
        if (!shapes.insert(shape).second && !insisted) {
            continue;
        }
        ++drawn.at(indexOf(judged.status));
        auto& curve = chart.series.emplace_back(Series{Series::Style::line, toneOf(judged)});
        for (const auto& row : rows) {
            if (const auto bytes = static_cast<double>(row.bytes); bytes > 0) {
                curve.points.push_back({bytes, row.busbw(), itemOf(*diagnosis, at)});
                chart.x.min = std::min(chart.x.min, bytes / 1.2);
                chart.x.max = std::max(chart.x.max, bytes * 1.2);
            }
        }
    }
    std::ranges::stable_partition(chart.series, [](const Series& curve) { return curve.tone == Tone::good; });
    figure.absence = chart.x.max > 0 ? "" : "No run got as far as its table.";
    chart.y = bandwidthAxis(chart);
    figure.legend = filtered(std::vector<LegendEntry>{{Tone::bad, "failing"},
                                                      {Tone::warning, "incomplete"},
                                                      {Tone::good, "ok"},
                                                      {Tone::plain, "not judged"}},
                             [&](const LegendEntry& entry) {
                                 return std::ranges::count(chart.series, entry.tone, &Series::tone) > 0;
                             });
    figure.body = std::move(chart);
    return figure;
}

Figure rackBars(const DiagnosisPtr& diagnosis, const Family& family) {
    const auto& judgement = diagnosis->judgement;
    const auto& topology = diagnosis->snapshot().topology();
    const auto extent = topology.rackLevel() ? RunClass::Extent::rack : RunClass::Extent::group;
    auto figure = figureOfRuns(diagnosis, topology.rackLevel() ? "Racks" : "Runs of many nodes");
    auto runs = filtered(
        family.runs, [&](std::size_t at) { return judgement.classOf(judgement.runs[at]).extent == extent; });
    if (runs.empty()) {
        figure.absence = "No run covers a whole rack.";
        return figure;
    }
    const auto rackOf = [&](std::size_t at) { return commonRack(judgement.runs[at].nodes, topology); };
    std::ranges::stable_sort(runs, {}, rackOf);
    Chart chart{.x = {topology.rackLevel() ? "rack" : "run", -0.6, static_cast<double>(runs.size()) - 0.4,
                      Axis::Scale::names},
                .guides = guidesFor(*diagnosis, runs)};
    for (const auto status : {Status::wrong, Status::slow, Status::incomplete, Status::ok}) {
        // An incomplete run has no speed, so it is drawn as a point.
        chart.series.push_back({status == Status::incomplete ? Series::Style::points : Series::Style::bars,
                                termOf(status).tone,
                                {},
                                0.75});
    }
    chart.series.push_back({Series::Style::bars, Tone::plain, {}, 0.75});
    for (const auto at : runs) {
        const auto& run = judgement.runs[at];
        (run.isUnjudged() ? chart.series.back() : chart.series[indexOf(run.status)])
            .points.push_back(
                {static_cast<double>(chart.x.names.size()), run.busbw.value_or(0), itemOf(*diagnosis, at)});
        chart.x.names.push_back(rackOf(at) ? topology.shortName(*rackOf(at))
                                           : std::to_string(chart.x.names.size() + 1));
    }
    chart.y = bandwidthAxis(chart);
    for (auto& point : chart.series[indexOf(Status::incomplete)].points) {
        point.y = chart.y.max / 20;
    }
    figure.body = std::move(chart);
    return figure;
}

Figure pairMatrix(const DiagnosisPtr& diagnosis, const Family& family, bool byIslands) {
    const auto& judgement = diagnosis->judgement;
    const auto& snapshot = diagnosis->snapshot();
    byIslands = byIslands && !diagnosis->blame.islands.empty();
    auto figure = figureOfRuns(diagnosis, byIslands ? "Pairs, by group" : "Pairs");
    auto pairs = filtered(family.runs, [&](std::size_t at) { return judgement.runs[at].nodes.size() == 2; });
    if (pairs.empty()) {
        figure.absence = "No runs of two nodes.";
        return figure;
    }
    const auto blockOf = [&](NodeId node) {
        const auto rack = snapshot.topology().rackOf(node);
        return byIslands ? diagnosis->blame.islandOf(node).value_or(SIZE_MAX)
                         : (rack ? indexOf(*rack) : SIZE_MAX);
    };
    Matrix matrix;
    std::vector<std::uint32_t> place(snapshot.nodeCount());
    std::optional<std::size_t> block;
    for (const auto node : orderOfNodes(*diagnosis, pairs, blockOf)) {
        place[indexOf(node)] = static_cast<std::uint32_t>(matrix.members.size());
        matrix.members.push_back(
            {snapshot.name(node), node, std::exchange(block, blockOf(node)) != blockOf(node)});
    }
    // Of a pair's repeats the worst is drawn last, on top of the others.
    std::ranges::stable_sort(pairs, std::greater(),
                             [&](std::size_t at) { return judgement.runs[at].status; });
    for (const auto at : pairs) {
        const auto& run = judgement.runs[at];
        matrix.entries.push_back({place[indexOf(run.nodes[0])],
                                  place[indexOf(run.nodes[1])],
                                  {toneOf(run), itemOf(*diagnosis, at)}});
    }
    figure.legend = {{Tone::bad, "slow or wrong"}, {Tone::warning, "incomplete"}, {Tone::good, "ok"}};
    if (std::ranges::count(matrix.entries, Tone::plain, [](const auto& entry) { return entry.cell.tone; }) >
        0) {
        figure.legend.push_back({Tone::plain, "not judged"});
    }
    figure.body = std::move(matrix);
    return figure;
}

} // namespace faultline::nccl
