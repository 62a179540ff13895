#include "core/features/outliers/grade.h"

#include "core/cluster/wrong_results.h"
#include "core/features/outliers/chance.h"

#include <algorithm>
#include <cmath>

namespace faultline::outliers {
namespace {

/// Grades a subject by z and modified z alone.
Grade gradeAgainstPeers(const Subject& subject, const stats::Summary& summary, const Thresholds& lines) {
    Grade grade;
    if (std::abs(*subject.value - summary.median) * 100 < lines.leastEffect * std::abs(summary.median)) {
        return grade;
    }
    const double z = subject.z.value_or(0);
    const double modifiedZ = subject.modifiedZ.value_or(0);
    grade.lowZ = z < lines.z;
    grade.lowMad = modifiedZ < lines.mad;
    const double worst = std::min(lines.useZ ? z : 0, lines.useMad ? modifiedZ : 0);
    if ((lines.useZ && grade.lowZ) || (lines.useMad && grade.lowMad)) {
        grade.category = Category::warning;
        grade.tier = worst < lines.drain ? Tier::drain : Tier::investigate;
    } else if (worst < lines.monitor) {
        grade.tier = Tier::monitor;
    }
    return grade;
}

Category categoryOfCondition(const Fleet& fleet, Condition condition) {
    switch (condition) {
    case Condition::dead:
    case Condition::wrong: return Category::ghr;
    case Condition::failed: return failureCondemns(fleet.metric) ? Category::ghr : Category::warning;
    case Condition::notMeasured: return Category::warning;
    case Condition::measured: break;
    }
    return Category::healthy;
}

} // namespace

Term termOf(Category category) {
    static constexpr std::array<Term, 3> terms = {{{"ghr", "GHR", Tone::bad},
                                                   {"warning", "Warning", Tone::warning},
                                                   {"healthy", "Healthy", Tone::good}}};
    return terms.at(indexOf(category));
}

std::optional<Term> termOf(Tier tier) {
    static constexpr std::array<Term, 3> terms = {
        {{"drain", "drain"}, {"investigate", "investigate"}, {"monitor", "monitor"}}};
    return tier == Tier::none ? std::nullopt : std::optional(terms.at(indexOf(tier)));
}

const PastRun* runPastGhr(const Fleet& fleet, const Thresholds& lines, const Subject& subject) {
    const PastRun* worst = nullptr;
    for (const auto& run :
         subject.runs.size() > 1 && lines.ghr ? std::span(subject.runs) : std::span<const PastRun>()) {
        if (!run.superseded && run.whole && run.value &&
            fleet.isWorse(*run.value, worst != nullptr ? *worst->value : *lines.ghr)) {
            worst = &run;
        }
    }
    return worst;
}

std::optional<std::size_t> Grading::placeOf(NodeId node) const {
    const auto found =
        std::ranges::find(order, Ref(node), [&](std::size_t at) { return fleet->subjects[at].ref; });
    return found == order.end() ? std::nullopt : std::optional<std::size_t>(*found);
}

std::optional<double> Grading::flagsByChance() const {
    if (!fleet->chance || (!thresholds.useZ && !thresholds.useMad)) {
        return std::nullopt;
    }
    // A flag also needs the least effect, so each threshold is moved out to at least that distance.
    const auto& summary = *fleet->summary;
    const double edge =
        summary.median - (fleet->sign * std::abs(summary.median) * thresholds.leastEffect / 100);
    const double z = std::min(thresholds.z, fleet->sign * summary.z(edge).value_or(0));
    const double mad = std::min(thresholds.mad, fleet->sign * summary.modifiedZ(edge).value_or(0));
    return fleet->chance->expected(thresholds.useZ ? std::optional(z) : std::nullopt,
                                   thresholds.useMad ? std::optional(mad) : std::nullopt);
}

std::optional<double> Grading::deviation(std::optional<double> value) const {
    if (!value || thresholds.expected.value_or(0) == 0) {
        return std::nullopt;
    }
    return fleet->sign * (*thresholds.expected - *value) / std::abs(*thresholds.expected) * 100;
}

std::optional<double> Grading::valueAtZ(double score) const {
    const auto& summary = fleet->summary;
    if (!summary || summary->count < leastForZ || summary->robustScale == 0) {
        return std::nullopt;
    }
    return summary->mean + (fleet->sign * score * summary->stdev.value_or(0));
}

std::optional<double> Grading::valueAtModifiedZ(double score) const {
    const auto& summary = fleet->summary;
    if (!summary || summary->robustScale == 0) {
        return std::nullopt;
    }
    return summary->median + (fleet->sign * score * summary->robustScale);
}

Grading grade(std::shared_ptr<const Fleet> fleet, const Thresholds& thresholds) {
    Grading result{fleet, thresholds};
    result.grades.reserve(fleet->subjects.size());
    for (const auto& subject : fleet->subjects) {
        const bool scored = subject.condition == Condition::measured && fleet->summary;
        auto grade = scored ? gradeAgainstPeers(subject, *fleet->summary, thresholds)
                            : Grade{categoryOfCondition(*fleet, subject.condition)};
        result.peerFlags += scored && grade.category == Category::warning ? 1 : 0;
        const auto isPast = [&](std::optional<double> line) {
            return line && subject.value && fleet->isWorse(*subject.value, *line);
        };
        grade.standsOut = scored && standsOut(*fleet, thresholds, subject);
        if (isPast(thresholds.ghr) || runPastGhr(*fleet, thresholds, subject) != nullptr) {
            grade.category = Category::ghr;
        } else if (isPast(thresholds.warn) ||
                   (thresholds.gpusPerNode > subject.gpus.size() && fleet->noun == "node")) {
            grade.category = std::min(grade.category, Category::warning);
        }
        ++result.counts.at(indexOf(grade.category));
        result.grades.push_back(grade);
    }
    std::array<std::size_t, 3> next = {0, result.count(Category::ghr), result.flagged()};
    result.order.resize(result.grades.size());
    for (std::uint32_t at = 0; at < result.grades.size(); ++at) {
        result.order[next.at(indexOf(result.grades[at].category))++] = at;
    }
    return result;
}

GradingPtr Result::find(std::string_view id) const {
    const auto found =
        std::ranges::find_if(tests, [&](const GradingPtr& test) { return test->fleet->id == id; });
    return found == tests.end() ? nullptr : *found;
}

std::optional<Category> Result::categoryOf(Ref ref) const {
    const auto& list = ref.kind == Ref::Kind::node ? byNode : byGroup;
    const bool listed = (ref.kind == Ref::Kind::node || ref.kind == Ref::Kind::group) && ref.id < list.size();
    return listed ? list[ref.id] : std::nullopt;
}

Result gradeAll(std::shared_ptr<const Snapshot> snapshot, const Fleets& fleets, const Settings& settings) {
    Result result{std::move(snapshot)};
    result.byNode.resize(result.snapshot->nodeCount());
    result.byGroup.resize(result.snapshot->topology().groups().size());
    const auto baseline = catalog::baselineOf(settings);
    for (const auto& fleet : fleets) {
        const auto& test = *result.tests.emplace_back(
            std::make_shared<Grading>(grade(fleet, thresholdsFor(*fleet, settings, baseline))));
        // A valid ClusterUUID alone does not make a node count as tested.
        const bool passCounts = fleet->metric.name != fabricTest;
        for (std::size_t at = 0; at < fleet->subjects.size(); ++at) {
            const auto ref = fleet->subjects[at].ref;
            const auto category = test.grades[at].category;
            if (ref.kind != Ref::Kind::run && (passCounts || category != Category::healthy)) {
                auto& worst = (ref.kind == Ref::Kind::node ? result.byNode : result.byGroup)[ref.id];
                worst = std::min(worst.value_or(category), category);
            }
        }
    }
    return result;
}

} // namespace faultline::outliers
