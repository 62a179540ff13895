// Whether a cluster is Azure's. Anyone may run Azure's benchmarks, so their output proves nothing.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/baselines.h"
#include "core/features/verdicts/actions.h"

#include <algorithm>

namespace faultline::verdicts {
namespace {

bool isAzureVmSize(std::string_view name) {
    return lower(name).starts_with("standard_");
}

/// The baseline alone does not tell, since other sites judge their H100s by the built-in one too.
bool isTestedAsOnAzure(const Snapshot& snapshot, const Settings& settings) {
    const auto baseline = catalog::baselineOf(settings);
    const auto isOfAzuresScripts = [](const Source& source) {
        return source.format == "gemm" || source.format == "thermal";
    };
    return baseline && std::ranges::any_of(snapshot.sources(), isOfAzuresScripts) &&
           (isAzureVmSize(baseline->name) || std::ranges::any_of(baseline->aliases, isAzureVmSize));
}

bool hasAzureRecords(const Records& records) {
    return std::ranges::any_of(records.hosts,
                               [](const std::string& host) { return host.ends_with(".cloudapp.net"); }) ||
           std::ranges::any_of(
               records.measurements,
               [](const Measurements& each) { return isAzureVmSize(each.metric.hardware); }) ||
           std::ranges::any_of(records.checks, [](const CheckResult& result) {
               return result.fault.starts_with("nhc2") || contains(result.detail, "FaultCode: NHC") ||
                      result.part.name.starts_with("mlx5_an");
           });
}

/// A run of Azure's health checks that passes leaves no fault code, only its banner.
bool hasAzureHealthChecks(const Snapshot& snapshot) {
    constexpr std::size_t mostOpened = 8;
    std::size_t opened = 0;
    return std::ranges::any_of(snapshot.sources(), [&](const Source& source) {
        const auto start =
            source.format == "nhc" && opened++ < mostOpened ? snapshot.textAt({source.id, 1}) : nullptr;
        return start &&
               containsAny(start->text(), {"-- VM Meta Data --", "azurehpc-health-checks", "/azure-nhc/"});
    });
}

/// Azure's guest agent, or its build of the kernel.
bool hasAzureLines(const Log& log) {
    return std::ranges::any_of(log.shapes, [](std::string_view shape) {
        return shape.starts_with("waagent") || contains(shape, "WALinuxAgent") ||
               (contains(shape, "Linux version ") && contains(shape, "-azure"));
    });
}

} // namespace

bool isAzureCluster(const Verdicts& verdicts, const Settings& settings) {
    return verdicts.context->faults().siteIsAzure || isTestedAsOnAzure(verdicts.snapshot(), settings) ||
           hasAzureRecords(verdicts.snapshot().records()) || hasAzureHealthChecks(verdicts.snapshot()) ||
           hasAzureLines(*verdicts.context->signs().log);
}

} // namespace faultline::verdicts
