#include "core/cluster/setting_list.h"

#include "core/cluster/settings/health.h"
#include "core/cluster/settings/prediction.h"
#include "core/cluster/settings/telemetry.h"
#include "core/cluster/settings/verdicts.h"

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
