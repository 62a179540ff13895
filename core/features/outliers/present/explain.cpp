#include "core/features/outliers/present/explain.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/wrong_results.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::outliers {
namespace {

constexpr std::size_t namesListed = 3;

std::string_view badSide(const Fleet& fleet) {
    return fleet.sign > 0 ? "below" : "above";
}
std::string_view badWord(const Fleet& fleet) {
    return fleet.sign > 0 ? "low" : "high";
}

/// "GPU 2" or "GPUs 1 and 3"; empty if none matches.
template <typename Predicate>
std::string gpusWhere(const Fleet& fleet, const Subject& subject, Predicate matches) {
    std::vector<Phrase> labels;
    for (const auto& gpu : subject.gpus) {
        if (matches(gpu.value)) {
            labels.emplace_back(fleet.snapshot->gpu(gpu.gpu).label());
        }
    }
    return labels.empty() ? "" : (labels.size() == 1 ? "GPU " : "GPUs ") + listed(labels, 8).text();
}

std::string reasonForFailure(const Fleet& fleet, const Subject& subject) {
    if (fleet.metric.name == fabricTest) {
        return "its ClusterUUID is all zeros: the NVLink fabric did not come up";
    }
    const auto gpus = gpusWhere(fleet, subject, [](auto value) { return value.value_or(0) != 0; });
    const auto where = gpus.empty() ? "" : " on " + gpus;
    if (tellsOfWrongResults(fleet.metric)) {
        return "it computed wrong results" + where;
    }
    if (fleet.metric.name.ends_with("return_code")) {
        return fmt::format("the test failed{} with return code {}", where, subject.value.value_or(1));
    }
    return fmt::format("the {} test failed{}", fleet.metric.name, where);
}

std::string reasonForCondition(const Fleet& fleet, const Subject& subject) {
    switch (subject.condition) {
    case Condition::dead: {
        const auto gpus = gpusWhere(fleet, subject, [](auto value) { return value == 0.0; });
        return fmt::format("{} read 0: missing or not working", gpus.empty() ? "it" : gpus);
    }
    case Condition::wrong: return "a run computed wrong values, which no later pass clears";
    case Condition::failed: return reasonForFailure(fleet, subject);
    case Condition::notMeasured: {
        if (fleet.runClass || fleet.isOutcome()) {
            return "not measured: the test did not finish";
        }
        const auto gpus = gpusWhere(fleet, subject, [](auto value) { return !value; });
        if (gpus.empty() && !subject.gpus.empty()) {
            return "not measured in full: it has results for only " + counted(subject.gpus.size(), "GPU");
        }
        return gpus.empty() ? "not measured" : gpus + " not measured";
    }
    case Condition::measured: break;
    }
    return {};
}

/// Collects the first few names of many, cheaply: a drag may flag a whole fleet.
class NameList {
public:
    void add(const Phrase& name) {
        if (total_++ < namesListed) {
            names_.push_back(name);
        }
    }
    std::size_t size() const { return total_; }
    Phrase phrase() const { return listed(names_, namesListed, total_); }

private:
    std::vector<Phrase> names_;
    std::size_t total_ = 0;
};

bool isWholeFleetLow(const Grading& grading) {
    const auto& summary = grading.fleet->summary;
    const auto& warn = grading.thresholds.warn;
    return summary && summary->count >= 3 && warn &&
           grading.fleet->isWorse(grading.fleet->sign > 0 ? summary->max : summary->min, *warn);
}

void addPatterns(const Grading& grading, std::vector<Remark>& remarks) {
    const auto& fleet = *grading.fleet;
    if (isWholeFleetLow(grading)) {
        remarks.push_back(
            {Tone::bad,
             fmt::format(
                 "Every {} is {} the warn line. Check the baseline and its unit, then what they all share.",
                 fleet.noun, badSide(fleet))});
        return;
    }
    const auto racks = lowRacks(grading);
    NameList rackNames;
    for (const auto rack : racks) {
        rackNames.add(fleet.snapshot->topology().shortName(rack));
    }
    if (!racks.empty()) {
        remarks.push_back(
            {Tone::bad,
             fmt::format("{} {} together: ", racks.size() == 1 ? "A whole rack is" : "Whole racks are",
                         badWord(fleet)) +
                 rackNames.phrase() + ". Look at power and cooling before the nodes."});
    }
    NameList nodes;
    for (const auto position : std::span(grading.order).first(grading.flagged())) {
        const auto& subject = fleet.subjects[position];
        if (allGpusLow(grading, position) &&
            !(subject.rack && std::ranges::binary_search(racks, *subject.rack))) {
            nodes.add(subject.name);
        }
    }
    if (nodes.size() > 0) {
        remarks.push_back(
            {Tone::warning,
             "Every GPU of " + nodes.phrase() +
                 fmt::format(" is {}: suspect the node's power cap, cooling or PCIe, not one GPU.",
                             badWord(fleet))});
    }
}

void addDisagreement(const Grading& grading, std::vector<Remark>& remarks) {
    NameList madOnly;
    NameList zOnly;
    for (std::size_t position = 0; position < grading.grades.size(); ++position) {
        const auto& subject = grading.fleet->subjects[position];
        if (const auto& grade = grading.grades[position]; grade.lowMad != grade.lowZ && subject.z) {
            (grade.lowMad ? madOnly : zOnly).add(subject.name);
        }
    }
    for (const auto& [method, names] : {std::pair{"MAD", &madOnly}, {"z", &zOnly}}) {
        if (names->size() > 0) {
            remarks.push_back({Tone::notice, fmt::format("z and MAD disagree: only {} flags ", method) +
                                                 names->phrase() + "."});
        }
    }
}

void addLimits(const Grading& grading, std::vector<Remark>& remarks) {
    const auto& fleet = *grading.fleet;
    const auto add = [&](std::string text) { remarks.push_back({Tone::notice, std::move(text)}); };
    if (!fleet.metric.direction) {
        remarks.push_back({Tone::warning, fmt::format("Its name does not say which way is good, so higher "
                                                      "counts as better. If it is a time, set {}=lower.",
                                                      setting::better.keyFor(fleet.id))});
    }
    if (grading.thresholds.peersOnly()) {
        add("No baseline applies, so this compares with peers only: the whole fleet may be slow.");
    } else if (fleet.runClass && fleet.runClass->reach == nccl::RunClass::Reach::unknown && fleet.span > 1) {
        add("With no topology, runs that fit in a rack are judged as inside one.");
    }
    if (fleet.runsLeftOut > 0) {
        add("Not graded here: " + counted(fleet.runsLeftOut, "run") +
            " of pairs or of parts of a rack. The NCCL diagnosis judges them.");
    }
    const auto count = fleet.summary ? fleet.summary->count : 0;
    if (count == 0) {
        add("Nothing was measured in full, so there are no statistics.");
    } else if (count == 1) {
        add(fmt::format("One {} has no peers to compare with.", fleet.noun));
    } else if (fleet.summary->robustScale == 0) {
        add("All values are equal, so none is an outlier.");
    } else if (count < leastForZ) {
        add(fmt::format("z needs {} {}s and there are {}, so {}.", leastForZ, fleet.noun, count,
                        grading.thresholds.useMad ? "only MAD scores them" : "no score flags them"));
    }
}

} // namespace

std::vector<std::string> reasonsFor(const Grading& grading, std::size_t position) {
    const auto& fleet = *grading.fleet;
    const auto& subject = fleet.subjects[position];
    const auto& grade = grading.grades[position];
    const auto& lines = grading.thresholds;
    std::vector<std::string> reasons;
    if (subject.condition != Condition::measured) {
        reasons.push_back(reasonForCondition(fleet, subject));
    }
    for (const auto& [name, limit] : {std::pair{"GHR", lines.ghr}, {"warn", lines.warn}}) {
        const auto isPast = [&, line = limit](std::optional<double> value) {
            return line && value && fleet.isWorse(*value, *line);
        };
        if (subject.condition != Condition::dead && isPast(subject.value)) {
            const auto gpus = fleet.noun == "GPU" ? "" : gpusWhere(fleet, subject, isPast);
            reasons.push_back(fmt::format("{}{}{} the {} line of {}", gpus, gpus.empty() ? "" : " ",
                                          badSide(fleet), name, fleet.quantity(*limit)));
            break;
        }
    }
    if (const auto* run = runPastGhr(fleet, lines, subject); run != nullptr && run->value != subject.value) {
        reasons.push_back(fmt::format("one of its runs read {}, {} the GHR line", fleet.quantity(*run->value),
                                      badSide(fleet)));
    }
    if (lines.useZ && grade.lowZ) {
        reasons.push_back(fmt::format("z {:.2f} is below {}", subject.z.value_or(0), lines.z));
    }
    if (lines.useMad && grade.lowMad) {
        reasons.push_back(
            fmt::format("modified z {:.2f} is below {}", subject.modifiedZ.value_or(0), lines.mad));
    }
    if (lines.gpusPerNode > subject.gpus.size() && fleet.noun == "node") {
        reasons.push_back(fmt::format("not measured in full: {} where the SKU has {}",
                                      counted(subject.gpus.size(), "GPU"), lines.gpusPerNode));
    }
    const auto runs = countIf(subject.runs, [](const PastRun& run) { return !run.superseded; });
    if (const auto empty =
            countIf(subject.runs, [](const PastRun& run) { return !run.superseded && !run.value; });
        empty > 0 && subject.condition == Condition::measured) {
        reasons.push_back(fmt::format("{} of its {} gave no result", empty, counted(runs, "run")));
    }
    if (allGpusLow(grading, position)) {
        reasons.push_back(fmt::format("all {} GPUs are {} together", subject.gpus.size(), badWord(fleet)));
    }
    if (grade.category == Category::healthy && lines.peersOnly() && !fleet.isOutcome()) {
        reasons.emplace_back("compared with peers only: no baseline");
    }
    return reasons;
}

bool allGpusLow(const Grading& grading, std::size_t position) {
    const auto& fleet = *grading.fleet;
    const auto& subject = fleet.subjects[position];
    if (grading.grades[position].category == Category::healthy || subject.condition != Condition::measured ||
        subject.gpus.size() < 2 || !fleet.gpuSummary) {
        return false;
    }
    // One GPU that is far worse than its neighbours is the fault, whatever they read.
    auto values = mapped(subject.gpus, [](const GpuResult& gpu) { return *gpu.value; });
    if (const double usual = stats::median(std::move(values));
        std::abs(*subject.value - usual) > std::abs(usual) / 10) {
        return false;
    }
    const auto& lines = grading.thresholds;
    return std::ranges::all_of(subject.gpus, [&](const GpuResult& gpu) {
        return (lines.warn && fleet.isWorse(*gpu.value, *lines.warn)) ||
               fleet.sign * fleet.gpuSummary->modifiedZ(*gpu.value).value_or(0) < lines.mad;
    });
}

std::vector<GroupId> lowRacks(const Grading& grading) {
    const auto& fleet = *grading.fleet;
    if (fleet.isOutcome() || fleet.span > 1) {
        return {};
    }
    struct Share {
        std::size_t low = 0;
        std::size_t measured = 0;
    };
    const auto& topology = fleet.snapshot->topology();
    std::vector<Share> shares(topology.groups().size());
    for (std::size_t position = 0; position < fleet.subjects.size(); ++position) {
        if (const auto& subject = fleet.subjects[position];
            subject.rack && subject.condition == Condition::measured) {
            auto& share = shares[indexOf(*subject.rack)];
            ++share.measured;
            // By MAD, whatever the method: a low rack inflates the deviation that z divides by.
            share.low +=
                grading.grades[position].category != Category::healthy || grading.grades[position].lowMad ? 1
                                                                                                          : 0;
        }
    }
    std::vector<GroupId> racks;
    for (std::size_t rack = 0; rack < shares.size(); ++rack) {
        const auto [low, measured] = shares[rack];
        if (low >= 3 && topology.groups()[rack].nodes.size() >= 2 && low * 3 >= measured * 2 &&
            measured < fleet.summary->count) {
            racks.push_back(idAt<GroupId>(rack));
        }
    }
    return racks;
}

std::vector<Remark> remarksOn(const Grading& grading) {
    std::vector<Remark> remarks;
    if (!grading.fleet->isOutcome()) {
        addPatterns(grading, remarks);
        addLimits(grading, remarks);
        addDisagreement(grading, remarks);
    }
    return remarks;
}

const catalog::Baseline* suggestedBaseline(const Result& result) {
    std::set<const catalog::Baseline*> fitting;
    for (const auto& gpu : result.snapshot->records().gpus) {
        for (const auto& baseline : catalog::builtInBaselines()) {
            if (!gpu.model.empty() && baseline.allowsModel(gpu.model)) {
                fitting.insert(&baseline);
            }
        }
    }
    const auto judges = [&](const GradingPtr& test) {
        return thresholdsFor(*test->fleet, {}, **fitting.begin()).origin != test->thresholds.origin;
    };
    return fitting.size() == 1 && std::ranges::any_of(result.tests, judges) ? *fitting.begin() : nullptr;
}

} // namespace faultline::outliers
