#include "core/features/outliers/fleet.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/node_kinds.h"
#include "core/features/outliers/chance.h"
#include "core/features/outliers/cluster_uuids.h"
#include "core/features/outliers/settings.h"
#include "core/features/outliers/subjects.h"
#include "core/findings/settings.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::outliers {
namespace {

/// Whether `vague` equals `exact` in every field that it gives.
bool fitsInto(const Metric& vague, const Metric& exact) {
    return vague.name == exact.name && vague.kind == exact.kind &&
           (vague.unit.empty() || vague.unit == exact.unit) &&
           (vague.hardware.empty() || vague.hardware == exact.hardware) &&
           (vague.gpusPerNode == 0 || vague.gpusPerNode == exact.gpusPerNode) &&
           (!vague.direction || vague.direction == exact.direction);
}

/// Groups readings by metric. One that names no hardware joins the others of its name, if they are alike.
std::map<Metric, std::vector<Reading>> likeReadings(std::span<const Measurements> all) {
    std::multimap<std::string_view, const Metric*> byName;
    for (const auto& series : all) {
        byName.emplace(series.metric.name, &series.metric);
    }
    std::map<Metric, std::vector<Reading>> joined;
    for (const auto& [metric, readings] : all) {
        std::vector<const Metric*> homes;
        for (auto [entry, end] = byName.equal_range(metric.name); entry != end; ++entry) {
            if (fitsInto(metric, *entry->second)) {
                homes.push_back(entry->second);
            }
        }
        const auto home = std::ranges::find_if(homes, [&](const Metric* exact) {
            return std::ranges::all_of(homes, [&](const Metric* other) { return fitsInto(*other, *exact); });
        });
        auto& target = joined[home == homes.end() ? metric : **home];
        target.insert(target.end(), readings.begin(), readings.end());
    }
    return joined;
}

/// perftest prints MiB/s or, with an option, Gb/s. Where a test has both, the fewer readings are converted.
void joinUnitsOfRates(std::map<Metric, std::vector<Reading>>& readings) {
    constexpr double gigabitsInMebibyte = 8.0 * 1024 * 1024 / 1e9;
    for (auto& [metric, inBytes] : readings) {
        auto twin = metric;
        twin.unit = "Gb/s";
        const auto inBits = metric.unit == "MiB/s" ? readings.find(twin) : readings.end();
        if (inBits == readings.end()) {
            continue;
        }
        const bool toBits = inBytes.size() <= inBits->second.size();
        const double factor = toBits ? gigabitsInMebibyte : 1 / gigabitsInMebibyte;
        for (auto reading : std::exchange(toBits ? inBytes : inBits->second, {})) {
            reading.value = reading.value ? std::optional(*reading.value * factor) : std::nullopt;
            (toBits ? inBits->second : inBytes).push_back(reading);
        }
    }
    std::erase_if(readings, [](const auto& entry) { return entry.second.empty(); });
}

/// Where a file names no hardware and the nodes' own listings show several GPU models, each gets a fleet.
void splitByListedModel(std::map<Metric, std::vector<Reading>>& readings, const Snapshot& snapshot) {
    const auto models = listedGpuModels(snapshot);
    std::set<std::string_view> listed(models.begin(), models.end());
    listed.erase("");
    if (listed.size() < 2) {
        return;
    }
    std::map<Metric, std::vector<Reading>> split;
    for (auto& [metric, list] : readings) {
        std::set<std::string_view> found;
        for (const auto& reading : metric.hardware.empty() ? std::span(list) : std::span<Reading>()) {
            if (const auto model = models[indexOf(reading.node)]; !model.empty()) {
                found.insert(model);
            }
        }
        if (found.size() < 2) {
            split[metric].insert(split[metric].end(), list.begin(), list.end());
            continue;
        }
        auto own = metric;
        for (const auto& reading : list) {
            own.hardware = models[indexOf(reading.node)];
            split[own].push_back(reading);
        }
    }
    readings = std::move(split);
}

std::string slug(std::string_view text) {
    auto plain = lower(text);
    std::erase_if(plain, [](char c) { return !isLetter(c) && !isDigit(c); });
    return plain;
}

/// Adds to a fleet's id and title each property in which it differs from other fleets with its id.
void markDifferences(Fleet& fleet, std::span<Fleet* const> twins) {
    using Trait = std::string (*)(const Fleet&);
    static constexpr std::array<Trait, 5> traits = {
        [](const Fleet& f) { return f.metric.hardware; },
        [](const Fleet& f) {
            return f.metric.gpusPerNode == 0 ? std::string() : counted(f.metric.gpusPerNode, "GPU");
        },
        [](const Fleet& f) { return f.metric.unit; },
        [](const Fleet& f) { return f.runClass ? f.noun + "s" : std::string(); },
        [](const Fleet& f) {
            return std::string(f.metric.direction == Direction::lowerIsBetter ? "lower is better" : "");
        }};
    for (const auto trait : traits) {
        const auto own = trait(fleet);
        if (!own.empty() &&
            std::ranges::any_of(twins, [&](const Fleet* other) { return trait(*other) != own; })) {
            fleet.id += "-" + slug(own);
            fleet.variant += contains(fleet.variant, own) ? "" : (fleet.variant.empty() ? "" : ", ") + own;
        }
    }
}

void tellApart(std::vector<Fleet>& fleets) {
    std::map<std::string, std::vector<Fleet*>> byId;
    for (auto& fleet : fleets) {
        byId[fleet.id].push_back(&fleet);
    }
    std::map<std::string, int> uses;
    for (const auto& [id, twins] : byId) {
        for (auto* fleet : twins) {
            fleet->hasSiblings = twins.size() > 1;
            markDifferences(*fleet, twins);
            if (const int use = ++uses[fleet->id]; use > 1) {
                fleet->id += fmt::format("-{}", use);
            }
        }
    }
}

using ChanceCache = std::map<std::pair<std::size_t, std::size_t>, std::shared_ptr<const stats::ChanceFlags>>;

void score(Fleet& fleet, ChanceCache& chances) {
    std::vector<double> values;
    std::vector<double> gpuValues;
    for (const auto& subject : fleet.subjects) {
        if (subject.condition == Condition::measured && !fleet.isOutcome()) {
            values.push_back(subject.value.value());
            std::ranges::transform(subject.gpus, std::back_inserter(gpuValues),
                                   [](const auto& gpu) { return gpu.value.value(); });
        }
    }
    fleet.summary = stats::summarise(values);
    if (!fleet.summary) {
        return;
    }
    if (gpuValues.size() > values.size()) {
        fleet.gpuSummary = stats::summarise(gpuValues);
    }
    const auto mirrored = [&](std::optional<double> score) {
        return score ? std::optional(fleet.sign * *score) : std::nullopt;
    };
    for (auto& subject : fleet.subjects) {
        if (subject.condition == Condition::measured) {
            subject.z =
                values.size() >= leastForZ ? mirrored(fleet.summary->z(*subject.value)) : std::nullopt;
            subject.modifiedZ = mirrored(fleet.summary->modifiedZ(*subject.value));
        }
    }
    if (fleet.summary->robustScale > 0) {
        const auto gpusEach =
            std::max<std::size_t>(1, (gpuValues.size() + (values.size() / 2)) / values.size());
        auto& chance = chances[{values.size(), gpusEach}];
        chance = chance ? chance : std::make_shared<stats::ChanceFlags>(values.size(), gpusEach);
        fleet.chance = chance;
    }
}

void sortWorstFirst(Fleet& fleet) {
    std::ranges::stable_sort(fleet.subjects, {}, [&](const Subject& subject) {
        return std::pair(std::min(subject.condition, Condition::notMeasured),
                         subject.value ? fleet.sign * *subject.value : HUGE_VAL);
    });
}

int rankOfTest(const Fleet& fleet) {
    constexpr std::array first = {gemmTest, ncclTest, thermalTest, fabricTest};
    return static_cast<int>(std::ranges::find(first, fleet.metric.name) - first.begin());
}

} // namespace

std::string Fleet::testName() const {
    static const std::map<std::string_view, std::string> titles = {
        {gemmTest, "GEMM"}, {ncclTest, "NCCL"}, {thermalTest, "Thermal"}, {fabricTest, "NVLink fabric"}};
    const auto known = titles.find(metric.name);
    return known == titles.end() ? metric.name : known->second;
}

std::string Fleet::title() const {
    return testName() + (variant.empty() ? "" : " (" + variant + ")");
}

bool Fleet::zeroIsDead() const {
    return metric.name == gemmTest || metric.unit.ends_with("Flops") || contains(lower(metric.name), "flops");
}

bool Fleet::countsErrors() const {
    static const RE2 errors(
        "(?i)(^|[^a-z])(errors|errs?|error.?count|faults|failures|retries|replays)($|[^a-z])");
    return summary && (summary->median == 0 || RE2::PartialMatch(metric.name, errors));
}

int Fleet::decimals() const {
    if (!summary) {
        return isOutcome() ? 0 : 1;
    }
    const double typical = summary->median != 0 ? summary->median : std::max(-summary->min, summary->max);
    // A tight fleet needs more digits to show any difference at all.
    return std::max(decimalsFor(typical),
                    summary->robustScale > 0 ? decimalsFor(summary->robustScale, 1) : 0);
}

std::string Fleet::quantity(double value) const {
    return formatNumber(value, decimals()) + (metric.unit.empty() ? "" : " " + metric.unit);
}

Fleets formFleets(const std::shared_ptr<const Snapshot>& snapshot, const Scope& scope,
                  const Settings& settings) {
    const ScopeFilter filter(scope, *snapshot);
    auto readings = likeReadings(snapshot->records().measurements);
    joinUnitsOfRates(readings);
    keepFabricFaults(readings, *snapshot, settings);
    splitByListedModel(readings, *snapshot);
    auto fleets = ncclFleets(snapshot, filter);
    for (const auto& [metric, list] : readings) {
        fleets.push_back({.snapshot = snapshot, .id = metric.name, .metric = metric});
    }
    tellApart(fleets);

    ChanceCache chances;
    for (auto& fleet : fleets) {
        const auto* own = fleet.runClass ? nullptr : &readings.at(fleet.metric);
        if (const auto better = settings.text(setting::better, fleet.id);
            !better.empty() && !fleet.isOutcome()) {
            fleet.metric.direction = better == "lower" ? Direction::lowerIsBetter : Direction::higherIsBetter;
        }
        fleet.sign = fleet.metric.direction == Direction::lowerIsBetter ? -1 : 1;
        if (own != nullptr) {
            addReadings(fleet, *own, filter, settings.text(setting::subject) == "gpu");
        }
        fleet.inScope = filter.nodes();
        score(fleet, chances);
        sortWorstFirst(fleet);
    }
    allowForChance(fleets, settings.number(setting::flagChance));
    std::erase_if(fleets, [](const Fleet& fleet) { return fleet.subjects.empty(); });
    auto formed =
        mapped(fleets, [](Fleet& fleet) { return std::make_shared<const Fleet>(std::move(fleet)); });
    std::ranges::stable_sort(formed, [](const auto& a, const auto& b) {
        return rankOfTest(*a) != rankOfTest(*b) ? rankOfTest(*a) < rankOfTest(*b) : naturalLess(a->id, b->id);
    });
    return formed;
}

} // namespace faultline::outliers
