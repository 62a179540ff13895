#include "core/analysis/outliers/subjects.h"
#include "core/model/text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::outliers {
namespace {

using Readings = std::span<const Reading* const>;

/// Calls `visit` with each stretch of neighbours that have the same key.
template <typename Key, typename Visitor>
void forEachStretch(Readings readings, Key key, Visitor visit) {
    for (auto first = readings.begin(); first != readings.end();) {
        const auto last =
            std::find_if(first, readings.end(), [&](const Reading* r) { return key(r) != key(*first); });
        visit(Readings(first, last));
        first = last;
    }
}

/// Sources may know more or less of a GPU; those with one label in one node are one GPU. Numbered in order.
std::vector<std::size_t> gpuSlots(const Snapshot& snapshot) {
    std::map<std::string, std::size_t, decltype(&naturalLess)> byLabel(naturalLess);
    for (const auto& gpu : snapshot.records().gpus) {
        byLabel[gpu.label()];
    }
    std::size_t next = 0;
    for (auto& [label, slot] : byLabel) {
        slot = next++;
    }
    std::vector<std::size_t> slots;
    for (const auto& gpu : snapshot.records().gpus) {
        slots.push_back(byLabel[gpu.label()]);
    }
    return slots;
}

class SubjectMaker {
public:
    explicit SubjectMaker(const Fleet& fleet)
        : fleet_(&fleet), slots_(gpuSlots(*fleet.snapshot)),
          zeroIsDead_(fleet.metric.name == gemmTest || fleet.metric.unit.ends_with("Flops") ||
                      contains(lower(fleet.metric.name), "flops")) {}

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
        std::map<std::tuple<std::optional<Time>, std::string_view, std::size_t>, PastRun> runs;
        forEachStretch(
            readings, [&](const Reading* r) { return slotOf(r); },
            [&](Readings ofGpu) {
                forEachStretch(
                    ofGpu, [](const Reading* r) { return std::pair(r->time, r->evidence.source); },
                    [&](Readings repeats) {
                        const std::string_view path =
                            fleet_->snapshot->source(repeats[0]->evidence.source).path;
                        for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
                            const PastRun run{repeats[repeat]->time, repeats[repeat]->value,
                                              repeats[repeat]->evidence};
                            auto& worst = runs.try_emplace({run.time, path, repeat}, run).first->second;
                            worst = worse(run.value, worst.value) ? run : worst;
                        }
                    });
            });
        std::vector<PastRun> list;
        list.reserve(runs.size());
        for (const auto& [key, run] : runs) {
            list.push_back(run);
        }
        return list;
    }

    void judgeValues(Subject& subject, Readings readings) const {
        subject.evidence = readings[0]->evidence;
        forEachStretch(
            readings, [&](const Reading* r) { return slotOf(r); },
            [&](Readings repeats) {
                std::vector<PastRun> runs;
                for (const auto* reading : repeats) {
                    runs.push_back({reading->time, reading->value, reading->evidence});
                }
                const auto result = runs.size() == 1 ? runs[0] : medianRun(countingRuns(std::move(runs)));
                if (repeats.back()->gpu != GpuId::none) {
                    subject.gpus.push_back({repeats.back()->gpu, result.value, result.evidence});
                }
                if (worse(result.value, subject.value)) {
                    subject.value = result.value;
                    subject.evidence = result.evidence;
                }
                if (!result.value) {
                    subject.condition = std::min(subject.condition, Condition::notMeasured);
                } else if (*result.value == 0 && zeroIsDead_) {
                    subject.condition = Condition::dead;
                }
            });
    }

    /// Any failure counts, unless a later run is dated.
    static void judgeOutcomes(Subject& subject, Readings readings) {
        const auto newest = std::ranges::max(readings, {}, &Reading::time)->time;
        subject.condition = Condition::notMeasured;
        for (const auto* reading : readings) {
            if (reading->time && reading->time != newest) {
                continue;
            }
            const bool failed = reading->value.value_or(0) != 0;
            if (reading->gpu != GpuId::none && (failed || reading->value)) {
                subject.gpus.push_back({reading->gpu, reading->value, reading->evidence});
            }
            if (subject.condition != Condition::failed && (reading->value || !subject.value)) {
                subject.value = reading->value;
                subject.evidence = reading->evidence;
                subject.condition = !reading->value ? Condition::notMeasured
                                    : failed        ? Condition::failed
                                                    : Condition::measured;
            }
        }
    }

    const Fleet* fleet_;
    std::vector<std::size_t> slots_;
    bool zeroIsDead_;
};

/// In a table with a row a GPU, a GPU that is missing leaves no empty cell behind.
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

std::vector<PastRun> countingRuns(std::vector<PastRun> runs) {
    const auto newest = std::ranges::max(runs, {}, &PastRun::time).time;
    std::erase_if(runs, [&](const PastRun& run) { return run.time && run.time != newest; });
    return runs;
}

PastRun medianRun(std::span<const PastRun> runs) {
    std::vector<double> values;
    for (const auto& run : runs) {
        if (run.value) {
            values.push_back(*run.value);
        }
    }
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
    if (fleet.metric.name == gemmTest && !byGpu) {
        markMissingGpus(fleet);
    }
    for (std::size_t node = 0; node < tested.size(); ++node) {
        if (!tested[node] && scope.has(idAt<NodeId>(node))) {
            fleet.untested.emplace_back(idAt<NodeId>(node));
        }
    }
}

} // namespace faultline::outliers
