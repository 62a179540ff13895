#include "core/features/outliers/shared_causes.h"

#include "core/base/text.h"
#include "core/cluster/wrong_results.h"
#include "core/features/outliers/present/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::outliers {

SharedCauses::SharedCauses(const Context& context, const Grading& test) : test_(&test) {
    constexpr std::size_t leastFleet = 8;
    const auto& fleet = *test.fleet;
    if (fleet.isOutcome()) {
        inCommonCondition_ = static_cast<std::size_t>(
            std::ranges::count(fleet.subjects, Condition::failed, &Subject::condition));
        // Wrong sums are no doing of the test's, unless every node shows them.
        if (context.isCommonCause(inCommonCondition_, fleet.subjects.size()) &&
            (inCommonCondition_ == fleet.subjects.size() || !tellsOfWrongResults(fleet.metric))) {
            commonCondition_ = Condition::failed;
        }
        return;
    }
    if (!fleet.summary) {
        return;
    }
    if (const auto warn = test.thresholds.warn;
        warn && fleet.summary->count >= leastFleet &&
        fleet.isWorse(fleet.sign > 0 ? fleet.summary->max : fleet.summary->min, *warn)) {
        fleet_ = {fleet.summary->median};
        return;
    }
    std::map<GroupId, std::vector<double>> values;
    std::ranges::for_each(lowRacks(test), [&](GroupId rack) { values[rack]; });
    for (const auto& subject : values.empty() ? std::span<const Subject>() : fleet.subjects) {
        if (const auto own = subject.rack ? values.find(*subject.rack) : values.end();
            own != values.end() && subject.condition == Condition::measured) {
            own->second.push_back(*subject.value);
        }
    }
    for (auto& [rack, own] : values) {
        racks_[rack] = {stats::median(std::move(own))};
    }
}

bool SharedCauses::explains(const Subject& subject) {
    if (subject.condition != Condition::measured) {
        return subject.condition == commonCondition_;
    }
    const auto rack = subject.rack ? racks_.find(*subject.rack) : racks_.end();
    auto* set = rack != racks_.end() ? &rack->second : (fleet_ ? &*fleet_ : nullptr);
    if (set == nullptr || test_->fleet->sign * (set->median - *subject.value) * 100 >=
                              test_->thresholds.countingEffect * std::abs(set->median)) {
        return false;
    }
    set->explainedAny = true;
    return true;
}

void SharedCauses::tell(std::vector<findings::Finding>& findings) const {
    const auto& fleet = *test_->fleet;
    const auto add = [&](std::string text, Ref focus) {
        findings.push_back({{Tone::bad, std::move(text)}, page::outliers, focus, fleet.id});
    };
    if (commonCondition_) {
        add(fmt::format("{} failed on {} of {}. Look at the test and at what they share before any one node.",
                        fleet.title(), inCommonCondition_, counted(fleet.subjects.size(), fleet.noun)),
            {});
    }
    if (fleet_) {
        add(fleet.title() + ": every node is past the warn line. Check the baseline and its unit, then what "
                            "they all share.",
            {});
    }
    for (const auto& [rack, set] : racks_) {
        if (set.explainedAny) {
            add(fmt::format(
                    "Most of {} is off in {}, at a median of {} against {}. Look at its power and cooling "
                    "before its nodes.",
                    fleet.snapshot->topology().label(rack), fleet.title(), fleet.quantity(set.median),
                    fleet.quantity(fleet.summary->median)),
                rack);
        }
    }
}

} // namespace faultline::outliers
