#include "core/features/failures/present/figures.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/blackholes/present/describe.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::blackholes {
namespace {

/// From the least important to the most. Where jobs share a pixel, the most important is drawn.
constexpr std::array<Term, 5> outcomes = {{{"", "ran"},
                                           {"", "other", Tone::unknown},
                                           {"", "failed", Tone::warning},
                                           {"", "node lost", Tone::notice},
                                           {"", "black hole", Tone::bad}}};

std::uint8_t outcomeOf(const Job& job) {
    if (job.state == "NODE_FAIL") {
        return 3;
    }
    if (job.state == "FAILED" || job.state == "BOOT_FAIL" || job.state == "OUT_OF_MEMORY") {
        return 2;
    }
    return job.state == "COMPLETED" || job.state == "RUNNING" ? 0 : 1;
}

/// Puts jobs on a grid of about one pixel a cell, so that a million draw as quickly as a thousand.
class JobRaster {
public:
    JobRaster(std::size_t rows, const Period& span) : span_(span), cells_(rows * columns) {}

    void add(std::uint32_t row, const Period& period, std::uint8_t outcome, Item item) {
        for (auto column = columnOf(period.start), last = columnOf(period.end); column <= last; ++column) {
            if (auto& cell = cells_[(row * columns) + column]; !cell.item.ref || outcome > cell.outcome) {
                cell = {outcome, item};
            }
        }
    }

    void drawOn(Lanes& lanes) const {
        const double width = secondsOf(span_.length()) / columns;
        for (std::size_t first = 0; first < cells_.size();) {
            const auto& cell = cells_[first];
            auto end = first + 1;
            for (; end % columns != 0 && cells_[end].item.ref == cell.item.ref &&
                   cells_[end].item.key == cell.item.key;
                 ++end) {
            }
            const double from = secondsOf(span_.start) + (width * static_cast<double>(first % columns));
            if (cell.item.ref) {
                (cell.outcome >= 2 ? lanes.bars : lanes.backdrop)
                    .push_back({static_cast<std::uint32_t>(first / columns), from,
                                from + (width * static_cast<double>(end - first)),
                                outcomes.at(cell.outcome).tone, cell.item, cell.outcome == 4});
            }
            first = end;
        }
    }

private:
    static constexpr std::size_t columns = 800;
    struct Spot {
        std::uint8_t outcome = 0;
        Item item;
    };

    std::size_t columnOf(Time time) const {
        return static_cast<std::size_t>(std::clamp(
            secondsOf(time - span_.start) / secondsOf(span_.length()) * columns, 0.0, columns - 1.0));
    }

    Period span_;
    std::vector<Spot> cells_;
};

std::optional<Period> spanOfJobs(std::span<const Job> jobs, const Scope& scope) {
    Period span{Time::max(), Time::min()};
    for (const auto& job : jobs) {
        if (job.start && !job.nodes.empty()) {
            span = {std::min(span.start, *job.start), std::max(span.end, job.end.value_or(*job.start))};
        }
    }
    span = {std::max(span.start, scope.since.value_or(Time::min())),
            std::min(span.end, scope.until.value_or(Time::max()))};
    return span.start <= span.end
               ? std::optional(Period{span.start, std::max(span.end, span.start + std::chrono::seconds(1))})
               : std::nullopt;
}

Phrase explainJob(const Job& job) {
    return fmt::format("Job {}{}: {}\non {}, from {}{}", job.id, job.user.empty() ? "" : " of " + job.user,
                       job.state, counted(job.nodes.size(), "node"), displayTime(job.start.value()),
                       job.end ? ", for " + displayDuration(*job.end - *job.start) : "");
}

} // namespace

Figure jobChart(const HolesPtr& holes, const Scope& scope) {
    constexpr std::size_t mostRows = 256;
    constexpr std::uint32_t noRow = UINT32_MAX;
    const auto& snapshot = holes->snapshot();
    const auto& jobs = snapshot.records().jobs;
    const ScopeFilter filter(scope, snapshot);
    const auto nodes = indexesWhere<NodeId>(snapshot.nodeCount(), [&](NodeId node) {
        return holes->records[indexOf(node)].jobs > 0 && filter.nodes()[indexOf(node)];
    });
    Figure figure{"Jobs"};
    const auto span = spanOfJobs(jobs, scope);
    if (!span || nodes.empty()) {
        figure.absence = "No finished job in the selection names its nodes";
        return figure;
    }
    Lanes lanes{failures::axisOver(*span), nodeRows(snapshot, snapshot.topology().inOrder(nodes), mostRows)};
    std::vector<std::uint32_t> rowOf(snapshot.nodeCount(), noRow);
    for (std::uint32_t row = 0; row < lanes.rows.size(); ++row) {
        std::ranges::for_each(lanes.rows[row].nodes, [&](NodeId node) { rowOf[indexOf(node)] = row; });
    }
    JobRaster raster(lanes.rows.size(), *span);
    const auto add = [&](const Job& job, NodeId node, std::uint8_t outcome) {
        const Period period{*job.start, job.end.value_or(job.unfinished() ? span->end : *job.start)};
        if (rowOf[indexOf(node)] != noRow && period.end >= span->start && period.start <= span->end) {
            raster.add(rowOf[indexOf(node)], period, outcome,
                       {node, static_cast<std::uint32_t>(&job - jobs.data())});
        }
    };
    for (const auto& job : jobs) {
        if (job.start) {
            std::ranges::for_each(job.nodes,
                                  [&, outcome = outcomeOf(job)](NodeId node) { add(job, node, outcome); });
        }
    }
    for (const auto& hole : holes->all) {
        std::ranges::for_each(hole.lost,
                              [&](AttemptAt at) { add(*holes->attempts->all[at].job, hole.node, 4); });
    }
    raster.drawOn(lanes);
    lanes.backdropMatters = true;
    figure.body = std::move(lanes);
    figure.legend =
        mapped(outcomes, [](const Term& term) { return LegendEntry{term.tone, std::string(term.label)}; });
    figure.zoomedTo = [holes, scope](const Period& period) {
        auto nearer = scope;
        nearer.since = std::max(period.start - (period.length() / 8), scope.since.value_or(Time::min()));
        nearer.until = std::min(period.end + (period.length() / 8), scope.until.value_or(Time::max()));
        return jobChart(holes, nearer);
    };
    figure.explain = [holes](std::uint32_t key) {
        return explainJob(holes->snapshot().records().jobs.at(key));
    };
    return figure;
}

Figure rateChart(const HolesPtr& holes, const Scope& scope) {
    const ScopeFilter filter(scope, holes->snapshot());
    Chart chart{{"Expected from its users (jobs)", 0, 1, Axis::Scale::count},
                {"Failed on the node (jobs)", 0, 1, Axis::Scale::count}};
    Series others{Series::Style::points, Tone::plain};
    Series blamed{Series::Style::points, Tone::bad};
    for (std::uint32_t node = 0; node < holes->records.size(); ++node) {
        if (const auto& record = holes->records[node]; record.jobs > 0 && filter.nodes()[node]) {
            (holes->on(idAt<NodeId>(node)) != nullptr ? blamed : others)
                .points.push_back(
                    {record.expected, static_cast<double>(record.died), {idAt<NodeId>(node), node}});
            chart.x.max = std::max(chart.x.max, record.expected * 1.08);
            chart.y.max = std::max({chart.y.max, chart.x.max, static_cast<double>(record.died) * 1.08});
        }
    }
    Figure figure{"Failures, whole case"};
    figure.absence = others.points.empty() && blamed.points.empty()
                         ? "No finished job in the selection names its nodes"
                         : "";
    chart.series = {{Series::Style::line,
                     Tone::unknown,
                     {{0, 0, {{}, Item::noKey}}, {chart.x.max, chart.x.max, {{}, Item::noKey}}}},
                    std::move(others),
                    std::move(blamed)};
    figure.body = std::move(chart);
    figure.legend = {{Tone::bad, "black hole"}};
    figure.explain = [holes](std::uint32_t key) -> Phrase {
        if (key >= holes->records.size()) {
            return "As many as expected";
        }
        const auto& record = holes->records[key];
        const auto percent = [&](double count) {
            return formatNumber(100 * count / static_cast<double>(record.jobs), 1);
        };
        return Phrase(holes->snapshot().host(idAt<NodeId>(key))) +
               fmt::format(": {} of {} failed, {}%\nIts users fail {}% elsewhere", record.died,
                           counted(record.jobs, "job"), percent(static_cast<double>(record.died)),
                           percent(record.expected));
    };
    return figure;
}

} // namespace faultline::blackholes
