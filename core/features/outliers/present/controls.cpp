#include "core/features/outliers/present/controls.h"

#include "core/base/number.h"
#include "core/cluster/case_settings.h"
#include "core/features/outliers/settings.h"
#include "core/features/settings.h"

#include <algorithm>
#include <cmath>

namespace faultline::outliers {

std::vector<Control> controlsOf(const Grading& test) {
    const auto& fleet = *test.fleet;
    const auto& lines = test.thresholds;
    if (!fleet.summary) {
        return {};
    }
    // The range depends only on the values, so that a slider's scale holds still while it is dragged.
    const double margin = std::max(
        {(fleet.summary->max - fleet.summary->min) * 0.1, std::abs(fleet.summary->median) * 0.1, 1e-9});
    const auto line = [&](const Setting& setting, std::optional<double> value, Tone tone) {
        return Control{&setting,
                       setting.keyFor(fleet.id),
                       value,
                       fleet.summary->min - margin,
                       fleet.summary->max + margin,
                       fleet.decimals(),
                       tone};
    };
    const auto score = [](const Setting& setting, double value, bool inUse) {
        return Control{&setting, std::string(setting.key), value, -6, 0, 2, Tone::notice, inUse};
    };
    return {line(setting::expected, lines.expected, Tone::plain),
            line(setting::warnLine, lines.warn, Tone::warning),
            line(setting::ghrLine, lines.ghr, Tone::bad),
            score(setting::zLine, lines.z, lines.useZ),
            score(setting::madLine, lines.mad, lines.useMad),
            {&setting::leastEffect, std::string(setting::leastEffect.key), lines.leastEffect, 0, 10, 1}};
}

double settingAt(const Grading& test, std::string_view key, double position) {
    const auto& fleet = *test.fleet;
    const auto* declared = findSetting(key);
    if (!fleet.summary || (declared != &setting::zLine && declared != &setting::madLine)) {
        return roundTo(position, fleet.decimals());
    }
    const auto score =
        declared == &setting::zLine ? fleet.summary->z(position) : fleet.summary->modifiedZ(position);
    return std::clamp(roundTo(fleet.sign * score.value_or(0), 2), declared->bounds.min, declared->bounds.max);
}

} // namespace faultline::outliers
