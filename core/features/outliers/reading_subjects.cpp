#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/when.h"
#include "core/features/outliers/subjects.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::outliers {
namespace {

using Readings = std::span<const Reading* const>;

/// Calls `visit` with each range of consecutive readings that have the same key.
template <typename Key, typename Visitor>
void forEachStretch(Readings readings, Key key, Visitor visit) {
    for (auto first = readings.begin(); first != readings.end();) {
        const auto last =
            std::find_if(first, readings.end(), [&](const Reading* r) { return key(r) != key(*first); });
        visit(Readings(first, last));
        first = last;
    }
}

/// Numbers the GPUs by label, in natural order. Sources may give one GPU different ids, but one label.
std::vector<std::size_t> gpuSlots(const Snapshot& snapshot) {
    std::map<std::string, std::size_t, decltype(&naturalLess)> byLabel(naturalLess);
    for (const auto& gpu : snapshot.records().gpus) {
        byLabel[gpu.label()];
    }
    std::size_t next = 0;
    for (auto& [label, slot] : byLabel) {
        slot = next++;
    }
    return mapped(snapshot.records().gpus, [&](const auto& gpu) { return byLabel[gpu.label()]; });
}

class SubjectMaker {
public:
    explicit SubjectMaker(const Fleet& fleet)
        : fleet_(&fleet), slots_(gpuSlots(*fleet.snapshot)), zeroIsDead_(fleet.zeroIsDead()) {}

    std::size_t slotOf(const Reading* reading) const { return slots_[indexOf(reading->gpu)]; }

    /// `readings` are one node's, sorted by GPU.
    Subject make(Readings readings) const {
        const auto node = readings[0]->node;
        Subject subject{.name = fleet_->snapshot->host(node),
                        .ref = node,
                        .rack = fleet_->snapshot->topology().rackOf(node),
                        .runs = runsOf(readings)};
        if (fleet_->isOutcome()) {
            judgeOutcomes(subject, readings);
        } else {
            judgeValues(subject, readings);
        }
        return subject;
    }

private:
    bool worse(std::optional<double> a, std::optional<double> b) const {
        return a && (!b || fleet_->isWorse(*a, *b));
    }

    /// The first reading of each GPU in a file is its first run, the second its second, and so on.
    std::vector<PastRun> runsOf(Readings readings) const {
        struct Run {
            PastRun worst;
            std::size_t values = 0;
        };
        using Order =
            std::tuple<std::optional<Time>, std::optional<std::int64_t>, std::string_view, Time, std::size_t>;
        std::map<Order, Run> runs;
        std::size_t gpus = 0;
        forEachStretch(
            readings, [&](const Reading* r) { return slotOf(r); },
            [&](Readings ofGpu) {
                ++gpus;
                forEachStretch(
                    ofGpu, [](const Reading* r) { return std::pair(r->time, r->evidence.source); },
                    [&](Readings repeats) {
                        const auto& source = fleet_->snapshot->source(repeats[0]->evidence.source);
                        for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
                            const auto run = runOf(repeats[repeat]);
                            auto& [worst, values] = runs.try_emplace({run.time, source.jobNumber, source.path,
                                                                      source.imported, repeat},
                                                                     Run{run})
                                                        .first->second;
                            worst = worse(run.value, worst.value) ? run : worst;
                            values += run.value ? 1 : 0;
                        }
                    });
            });
        std::vector<PastRun> list;
        list.reserve(runs.size());
        for (const auto& [order, run] : runs) {
            list.emplace_back(run.worst).whole = fleet_->isOutcome() ? run.values > 0 : run.values == gpus;
        }
        markSuperseded(list, *fleet_->snapshot);
        return list;
    }

    static PastRun runOf(const Reading* reading) {
        return {reading->time, reading->value, reading->evidence, reading->gpu};
    }

    std::vector<PastRun> counting(Readings readings) const {
        auto runs = mapped(readings, runOf);
        markSuperseded(runs, *fleet_->snapshot);
        return countingRuns(std::move(runs));
    }

    void judgeValues(Subject& subject, Readings readings) const {
        bool first = true;
        forEachStretch(
            readings, [&](const Reading* r) { return slotOf(r); },
            [&](Readings repeats) {
                const auto result = repeats.size() == 1 ? runOf(repeats[0]) : medianRun(counting(repeats));
                if (repeats.back()->gpu != GpuId::none) {
                    subject.gpus.push_back({repeats.back()->gpu, result.value, result.evidence});
                }
                if (std::exchange(first, false) || worse(result.value, subject.value)) {
                    subject.take(result);
                }
                if (!result.value) {
                    subject.condition = std::min(subject.condition, Condition::notMeasured);
                } else if (*result.value == 0 && zeroIsDead_) {
                    subject.condition = Condition::dead;
                }
            });
    }

    /// Any failure counts, unless a run is known to be later.
    void judgeOutcomes(Subject& subject, Readings readings) const {
        subject.condition = Condition::notMeasured;
        for (const auto& run : counting(readings)) {
            const bool failed = run.value.value_or(0) != 0;
            if (run.gpu != GpuId::none && (failed || run.value)) {
                subject.gpus.push_back({run.gpu, run.value, run.evidence});
            }
            if (subject.condition != Condition::failed && (run.value || !subject.value)) {
                subject.take(run);
                subject.condition = !run.value ? Condition::notMeasured
                                    : failed   ? Condition::failed
                                               : Condition::measured;
            }
        }
    }

    const Fleet* fleet_;
    std::vector<std::size_t> slots_;
    bool zeroIsDead_;
};

/// Marks nodes with fewer GPUs than most. In a table with a row a GPU, a missing one leaves no empty cell.
void markMissingGpus(Fleet& fleet) {
    std::map<std::size_t, std::size_t> nodesByGpuCount;
    for (const auto& subject : fleet.subjects) {
        ++nodesByGpuCount[subject.gpus.size()];
    }
    for (const auto& [usual, nodes] : nodesByGpuCount) {
        for (auto& subject : fleet.subjects) {
            if (nodes * 2 > fleet.subjects.size() && !subject.gpus.empty() && subject.gpus.size() < usual) {
                subject.condition = std::min(subject.condition, Condition::notMeasured);
            }
        }
    }
}

} // namespace

void markSuperseded(std::span<PastRun> runs, const Snapshot& snapshot) {
    if (runs.size() < 2) {
        return;
    }
    const auto when = [&](const PastRun& run) { return whenOf(snapshot, run.time, run.evidence); };
    const auto newest = when(std::ranges::max(runs, {}, &PastRun::time));
    const auto lastJob =
        when(std::ranges::max(runs, {}, [&](const PastRun& run) { return when(run).source->jobNumber; }));
    for (auto& run : runs) {
        run.superseded = run.time ? run.time != newest.time
                                  : isInLaterFile(newest, when(run)) || isInLaterFile(lastJob, when(run));
        run.superseded =
            run.superseded || (snapshot.source(run.evidence.source).superseded &&
                               std::ranges::any_of(runs, [&](const PastRun& other) {
                                   return other.time >= run.time && overwrote(when(other), when(run));
                               }));
    }
}

std::vector<PastRun> countingRuns(std::vector<PastRun> runs) {
    std::erase_if(runs, [](const PastRun& run) { return run.superseded; });
    return runs;
}

PastRun medianRun(std::span<const PastRun> runs) {
    auto values = mappedIfPresent(runs, &PastRun::value);
    if (values.empty()) {
        return runs.back();
    }
    const double median = stats::median(std::move(values));
    auto nearest = std::ranges::min(
        runs, {}, [&](const PastRun& run) { return run.value ? std::abs(*run.value - median) : HUGE_VAL; });
    nearest.value = median;
    return nearest;
}

void addReadings(Fleet& fleet, std::span<const Reading> readings, const ScopeFilter& scope, bool byGpu) {
    const SubjectMaker maker(fleet);
    std::vector<const Reading*> chosen;
    for (const auto& reading : readings) {
        if (scope.has(reading.node) && scope.has(reading.time)) {
            chosen.push_back(&reading);
        }
    }
    std::ranges::stable_sort(chosen, {},
                             [&](const Reading* r) { return std::tuple(r->node, maker.slotOf(r), r->time); });

    byGpu = byGpu && !fleet.isOutcome() &&
            std::ranges::any_of(chosen, [](const Reading* r) { return r->gpu != GpuId::none; });
    fleet.noun = byGpu ? "GPU" : "node";
    std::vector<bool> tested(fleet.snapshot->nodeCount());
    forEachStretch(
        chosen, [&](const Reading* r) { return std::pair(r->node, byGpu ? maker.slotOf(r) : 0); },
        [&](Readings own) {
            auto& subject = fleet.subjects.emplace_back(maker.make(own));
            if (byGpu && own[0]->gpu != GpuId::none) {
                subject.name += ":" + fleet.snapshot->gpu(own[0]->gpu).label();
            }
            tested[indexOf(own[0]->node)] = true;
        });
    if ((fleet.metric.name == gemmTest || fleet.metric.name.starts_with("nvbandwidth/")) && !byGpu) {
        markMissingGpus(fleet);
    }
    for (std::size_t node = 0; node < tested.size(); ++node) {
        if (!tested[node] && scope.has(idAt<NodeId>(node))) {
            fleet.untested.emplace_back(idAt<NodeId>(node));
        }
    }
}

} // namespace faultline::outliers
