#include "core/features/prediction/model.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/prediction/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::prediction {
namespace {

/// The similarity at which training judges a chain.
constexpr double trainedSimilarity = 0.5;

std::size_t stepsMaking(double share, std::size_t steps) {
    // The 1e-9 absorbs rounding error, so that an exact product such as 0.6 of 5 is not rounded up.
    return static_cast<std::size_t>(std::ceil((share * static_cast<double>(steps)) - 1e-9));
}

} // namespace

std::string Chain::id() const {
    // FNV-1a. Ids are kept in cases and profiles, so this must never change.
    std::uint32_t hash = 2'166'136'261U;
    for (const auto& step : steps) {
        for (const char c : step.outline.words + "\n") {
            hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619U;
        }
    }
    return fmt::format("{}{:06x}", forServices ? 's' : 'c', hash >> 8U);
}

const Service* Model::service(std::string_view node) const {
    const auto isFullNameOf = [](std::string_view full, std::string_view name) {
        return equalsIgnoringCase(full, name) || equalsIgnoringCase(full.substr(0, full.find('.')), name);
    };
    const auto found = std::ranges::find_if(services, [&](const Service& each) {
        return isFullNameOf(node, each.node) || isFullNameOf(each.node, node);
    });
    return found == services.end() ? nullptr : &*found;
}

Tuning::Tuning(const Settings& settings)
    : horizon(durationOfSeconds(settings.number(setting::horizon) * 60)),
      similarity(settings.number(setting::similarity)),
      pruned(static_cast<std::size_t>(std::lround(settings.number(setting::prunedSteps)))) {
    const auto list = settings.text(setting::chainsOff);
    for (const auto part : split(list, ',')) {
        std::ranges::transform(words(part), std::back_inserter(off), lower);
    }
}

Trigger Tuning::triggerOf(const Chain& chain) const {
    if (!off.empty() && std::ranges::count(off, chain.id()) > 0) {
        return {};
    }
    const auto cut = std::min(pruned, chain.steps.size() - 1);
    const auto kept = chain.steps.size() - cut;
    // The chain's trained threshold is lowered by both settings, or neither would give earlier alarms.
    const auto own = stepsMaking(std::min(similarity / trainedSimilarity, 1.0), chain.threshold);
    return {kept, std::max(stepsMaking(similarity, kept), own - std::min(own, cut))};
}

std::vector<Trigger> Tuning::triggersOf(std::span<const Chain> chains) const {
    return mapped(chains, [&](const Chain& chain) { return triggerOf(chain); });
}

Settings tuningSettings(const Settings& settings) {
    return settings.only(
        {&setting::horizon, &setting::similarity, &setting::prunedSteps, &setting::chainsOff});
}

void toggleChain(Settings& settings, const std::string& id) {
    auto off = Tuning(settings).off;
    if (std::erase(off, id) == 0) {
        off.push_back(id);
    }
    settings.set(setting::chainsOff, join(off, ","));
}

} // namespace faultline::prediction
