#include "core/base/text.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/present/describe.h"
#include "core/features/failures/present/figures.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::failures {
namespace {

constexpr std::size_t mostLanes = 1024;
/// More would be a grey haze, and slow to draw.
constexpr std::size_t mostJobBars = 20'000;
constexpr std::uint32_t noLane = UINT32_MAX;

/// Builds the timeline. An item's key is its outage's index, or the number of outages plus its job's.
class LaneBuilder {
public:
    explicit LaneBuilder(const Reliability& reliability)
        : tones(*reliability.outages), outages_(reliability.outages.get()), span_(*reliability.span) {
        const auto& snapshot = reliability.snapshot();
        lanes.x = axisOver(span_);
        lanes.rows = nodeRows(snapshot, snapshot.topology().inOrder(reliability.population), mostLanes);
        laneOf_.assign(snapshot.nodeCount(), noLane);
        for (std::uint32_t row = 0; row < lanes.rows.size(); ++row) {
            std::ranges::for_each(lanes.rows[row].nodes, [&](NodeId node) { laneOf_[indexOf(node)] = row; });
        }
        for (const auto& gap : reliability.gaps) {
            lanes.bands.push_back({secondsOf(gap.start), secondsOf(gap.end), "no logs"});
        }
    }

    /// Returns false, and adds none, if there are too many.
    bool addAllJobs(std::span<const NodeId> nodes) {
        for (const auto node : nodes) {
            outages_->activity->jobs.during(node, span_, [&](const JobIndex::Allocation& allocation) {
                addJob(node, allocation.period, allocation.job, Tone::plain);
            });
            if (lanes.backdrop.size() > mostJobBars) {
                lanes.backdrop.clear();
                return false;
            }
        }
        return true;
    }

    /// Adds the jobs that ended in NODE_FAIL.
    void addLostJobs() {
        const auto& jobs = outages_->snapshot().records().jobs;
        for (JobAt at = 0; at < jobs.size() && lanes.backdrop.size() < 2 * mostJobBars; ++at) {
            const auto& job = jobs[at];
            if (job.state == "NODE_FAIL" && job.start && job.end >= span_.start && job.start <= span_.end) {
                std::ranges::for_each(
                    job.nodes, [&](NodeId node) { addJob(node, {*job.start, *job.end}, at, Tone::notice); });
            }
        }
    }

    void addOutages(const OutageIndexes& marked) {
        for (OutageAt at = 0; at < outages_->all.size(); ++at) {
            const auto bar = barOf(at, marked);
            if (!bar) {
                continue;
            }
            lanes.bars.push_back(*bar);
            const auto* event = outages_->eventOf(outages_->all[at]);
            if (const auto origin = event != nullptr && event->origin && event->origin != at
                                        ? barOf(*event->origin, marked)
                                        : std::nullopt) {
                lanes.links.emplace_back(*origin, *bar);
            }
        }
        std::ranges::stable_partition(lanes.bars, [](const Lanes::Bar& bar) { return !bar.prominent; });
    }

    Lanes lanes;
    ClassTones tones;

private:
    /// Absent outside the selection. An outage that began earlier and lasts into it has a bar.
    std::optional<Lanes::Bar> barOf(OutageAt at, const OutageIndexes& marked) const {
        const auto& outage = outages_->all[at];
        const auto period = outages_->periodOf(outage);
        const auto lane = laneOf_[indexOf(outage.node)];
        if (lane == noLane || period.end < span_.start || period.start > span_.end) {
            return std::nullopt;
        }
        return Lanes::Bar{lane,
                          secondsOf(period.start),
                          secondsOf(period.end),
                          tones.of(outage),
                          {outage.node, at},
                          outages_->isFailure(outage),
                          std::ranges::binary_search(marked, at)};
    }

    void addJob(NodeId node, const Period& period, JobAt job, Tone tone) {
        if (const auto lane = laneOf_[indexOf(node)]; lane != noLane) {
            lanes.backdrop.push_back({lane,
                                      secondsOf(period.start),
                                      secondsOf(period.end),
                                      tone,
                                      {node, static_cast<std::uint32_t>(outages_->all.size()) + job}});
        }
    }

    const Outages* outages_;
    Period span_;
    std::vector<std::uint32_t> laneOf_;
};

Phrase explainLane(const Outages& outages, std::uint32_t key) {
    if (key >= outages.all.size()) {
        const auto& job = outages.snapshot().records().jobs[key - outages.all.size()];
        return fmt::format("Job {}{}, {}\non {}, from {}", job.id, job.user.empty() ? "" : " of " + job.user,
                           job.state, counted(job.nodes.size(), "node"), displayTime(job.start.value()));
    }
    const auto& outage = outages.all[key];
    const auto cause = causeOf(outages, outage);
    return Phrase(outages.snapshot().host(outage.node)) +
           fmt::format(": {}\nfrom {}, {}{}", classLabelOf(outage), displayTime(outage.start),
                       outage.end ? "for " + displayDuration(*outage.end - outage.start)
                                  : "not seen to come back",
                       cause.empty() ? "" : "\n") +
           cause;
}

} // namespace

std::optional<OutageAt> outageOfKey(const Outages& outages, std::uint32_t key) {
    return key < outages.all.size() ? std::optional(key) : std::nullopt;
}

Figure timeline(const ReliabilityPtr& reliability, const OutageIndexes& marked, bool withJobs) {
    Figure figure{"Outages"};
    if (!reliability->span || reliability->population.empty()) {
        figure.absence = "Nothing in the selection was watched for outages";
        return figure;
    }
    LaneBuilder builder(*reliability);
    builder.addOutages(marked);
    const auto explainTone = [&](Tone tone, std::string_view label) {
        if (std::ranges::count(builder.lanes.bars, tone, &Lanes::Bar::tone) > 0) {
            figure.legend.push_back({tone, shortened(label, 24)});
        }
    };
    for (const auto kind : {OutageClass::internal, OutageClass::external, OutageClass::normal}) {
        explainTone(termOf(kind).tone, termOf(kind).key);
    }
    for (const auto& [name, tone] : builder.tones.named()) {
        explainTone(tone, name);
    }
    explainTone(Tone::unknown, builder.tones.leavesSomeOut() ? "the rest" : "unknown");
    if (withJobs && !reliability->outages->activity->jobs.empty()) {
        if (builder.addAllJobs(reliability->population)) {
            figure.legend.push_back({Tone::plain, "job"});
        }
        builder.addLostJobs();
        figure.legend.push_back({Tone::notice, "job lost"});
    }
    figure.body = std::move(builder.lanes);
    figure.explain = [reliability](std::uint32_t key) { return explainLane(*reliability->outages, key); };
    return figure;
}

} // namespace faultline::failures
