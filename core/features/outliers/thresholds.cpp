#include "core/features/outliers/thresholds.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/outliers/settings.h"
#include "core/findings/settings.h"

#include <algorithm>
#include <cmath>

namespace faultline::outliers {
namespace {

bool isOnHardwareOf(const Metric& metric, const catalog::Baseline& baseline) {
    if (!metric.hardware.empty() && (baseline.isCalled(metric.hardware) ||
                                     (!baseline.gpuModel.empty() && baseline.allowsModel(metric.hardware)))) {
        return true;
    }
    // A name with blanks is a GPU model as nvidia-smi prints it, and it did not match the baseline's.
    if (!baseline.gpuModel.empty() && contains(metric.hardware, " ")) {
        return false;
    }
    return metric.gpusPerNode > 0 && metric.gpusPerNode == baseline.gpusPerNode &&
           std::ranges::none_of(catalog::builtInBaselines(),
                                [&](const auto& other) { return other.isCalled(metric.hardware); });
}

const catalog::Limits* skuLimits(const Fleet& fleet, const catalog::Baseline& baseline) {
    if (const auto* own = fleet.hasSiblings ? baseline.limitsFor(fleet.id) : nullptr) {
        return own;
    }
    if (fleet.runClass) {
        return nccl::limitsFor(*fleet.runClass, fleet.span, baseline);
    }
    // The chosen baseline applies to a metric's only fleet. Of several, it applies to that on its hardware.
    return !fleet.hasSiblings || isOnHardwareOf(fleet.metric, baseline)
               ? baseline.limitsFor(fleet.metric.name)
               : nullptr;
}

struct FoundLimits {
    catalog::Limits limits;
    std::string origin;
    const Setting* warnPercent = &setting::warnPercent;
};

FoundLimits findLimits(const Fleet& fleet, const Settings& settings,
                       const std::optional<catalog::Baseline>& baseline) {
    if (const auto expected = settings.find(setting::expected, fleet.id)) {
        return {{expected}, "the expected value that you gave"};
    }
    if (const auto* limits = baseline ? skuLimits(fleet, *baseline) : nullptr) {
        return {*limits, "the " + baseline->name + " baseline"};
    }
    const auto& imported = fleet.snapshot->records().expectations;
    const auto found = std::find_if(imported.rbegin(), imported.rend(),
                                    [&](const auto& e) { return e.metric == fleet.metric.name; });
    if (found != imported.rend()) {
        return {{found->value},
                std::string(fleet.snapshot->source(found->evidence.source).name()),
                &setting::importedWarnPercent};
    }
    return {};
}

} // namespace

Thresholds thresholdsFor(const Fleet& fleet, const Settings& settings,
                         const std::optional<catalog::Baseline>& baseline) {
    Thresholds lines{.z = settings.number(setting::zLine),
                     .mad = settings.number(setting::madLine),
                     .monitor = settings.number(setting::monitorLine),
                     .drain = settings.number(setting::drainLine),
                     .leastEffect = settings.number(setting::leastEffect),
                     .countingEffect = settings.number(setting::flagEffect)};
    if (fleet.isOutcome()) {
        lines.useZ = false;
        return lines;
    }
    const auto [limits, origin, warnPercent] = findLimits(fleet, settings, baseline);
    lines.expected = limits.expected;
    lines.origin = origin;
    const auto lineOf = [&](const Setting& own, std::optional<double> stated,
                            const Setting& percent) -> std::optional<double> {
        if (const auto moved = settings.find(own, fleet.id)) {
            return moved;
        }
        if (stated || !lines.expected) {
            return stated;
        }
        // Rounded, so that floating-point error does not decide the grade of a value exactly on the line.
        const double line =
            *lines.expected - (fleet.sign * std::abs(*lines.expected) * settings.number(percent) / 100);
        return roundTo(line, decimalsFor(line, 12));
    };
    lines.warn = lineOf(setting::warnLine, limits.warn, *warnPercent);
    lines.ghr = lineOf(setting::ghrLine, limits.ghr, setting::ghrPercent);
    if (settings.find(setting::warnLine, fleet.id) || settings.find(setting::ghrLine, fleet.id)) {
        lines.origin = lines.origin.empty() ? "the lines that you set" : lines.origin + ", with lines moved";
    }

    // A table with fewer GPU columns than the others, and than any known SKU, is of nodes that have lost a
    // GPU.
    const auto hasAsMany = [&](const catalog::Baseline& sku) {
        return sku.gpusPerNode == fleet.metric.gpusPerNode;
    };
    if (baseline && fleet.hasSiblings && fleet.metric.name == gemmTest && fleet.metric.gpusPerNode > 0 &&
        std::ranges::none_of(catalog::builtInBaselines(), hasAsMany)) {
        lines.gpusPerNode = baseline->gpusPerNode.value_or(0);
    }

    const auto method = settings.text(setting::method);
    const bool small = !fleet.summary || fleet.summary->count < leastForZ;
    // One very bad value inflates the standard deviation, and so hides the next worst from z.
    const auto& summary = fleet.summary;
    const bool inflated =
        summary && ((lines.ghr && fleet.isWorse(fleet.sign > 0 ? summary->min : summary->max, *lines.ghr)) ||
                    (summary->mad > 0 && summary->stdev > 2 * summary->robustScale));
    lines.useZ = method != "mad" && !small;
    lines.useMad = method == "auto" ? small || inflated : method != "z";
    lines.zMoved = lines.useZ && lines.z != Thresholds().z;
    lines.madMoved = lines.useMad && lines.mad != Thresholds().mad;
    return lines;
}

catalog::Baseline baselineFrom(const Fleets& fleets, std::string name) {
    catalog::Baseline baseline{.name = std::move(name)};
    for (const auto& fleet : fleets) {
        if (!fleet->summary) {
            continue;
        }
        const auto near = [&](double share) {
            return roundTo(fleet->summary->median * share, fleet->decimals());
        };
        auto& limits = baseline.tests[fleet->id] = {near(1)};
        if (fleet->runClass) {
            // Healthy NCCL runs vary more than GPUs do. The published thresholds lie about this far down.
            limits = {near(1), near(0.85), near(0.65)};
        }
    }
    if (baseline.tests.empty()) {
        fail("there are no measured values to make a baseline from");
    }
    return baseline;
}

} // namespace faultline::outliers
