#include "core/model/setting_list.h"

#include "core/model/settings/health.h"
#include "core/model/settings/prediction.h"
#include "core/model/settings/telemetry.h"
#include "core/model/settings/verdicts.h"

#include <vector>

namespace faultline::setting {

std::span<const Setting* const> all() {
    static const auto list = [] {
        std::vector settings = {&sku,
                                &skuDefinition,
                                &topologyPattern,
                                &rackLevel,
                                &method,
                                &subject,
                                &zLine,
                                &madLine,
                                &monitorLine,
                                &drainLine,
                                &leastEffect,
                                &warnPercent,
                                &importedWarnPercent,
                                &ghrPercent,
                                &slowPercent,
                                &bisectCommand,
                                &aliases,
                                &signatures,
                                &clockShift,
                                &bootTime,
                                &silence,
                                &leastSilence,
                                &drains,
                                &fleetSize,
                                &reclassified,
                                &maintenance,
                                &correlationWindow,
                                &permutations,
                                &hotspotLevel};
        const auto add = [&](std::span<const Setting* const> more) {
            settings.insert(settings.end(), more.begin(), more.end());
        };
        add(ofVerdicts);
        add(ofHealth);
        add(ofPrediction);
        add(ofTelemetry);
        add(std::array{&expected, &warnLine, &ghrLine, &better});
        return settings;
    }();
    return list;
}

} // namespace faultline::setting
