#include "core/ingest/formats/registry.h"

#include "core/base/text.h"

#include <array>

namespace faultline::ingest {

std::span<const Format* const> formats() {
    static constexpr std::array all = {
        // These hold files of the other formats.
        &nvidiaBugReportFormat, &captureFormat, &collectionFormat, &kubectlLogsFormat,
        // These wrap the lines of other logs.
        &logExportFormat, &labelledLogFormat, &containerLogFormat, &dockerLogFormat, &kubernetesFormat,
        // It looks like syslog.
        &healthLogFormat,
        // A system's log may quote any other file, so these come first.
        &syslogFormat, &journalJsonFormat, &journalPrettyFormat, &redfishLogFormat, &dmesgJsonFormat,
        &blueGeneRasFormat, &thunderbirdFormat, &lanlHpcFormat, &klogFormat,
        // Formats that are recognised by distinctive words.
        &flightRecorderFormat, &ncclRasFormat, &ncclJsonFormat, &rcclJsonFormat, &ncclTextFormat,
        &thermalFormat, &slurmTopologyFormat, &slurmTopologyYamlFormat, &ibnetdiscoverFormat,
        &iblinkinfoFormat, &ibqueryerrorsFormat, &ibdiagnetFormat, &nvidiaSmiInventoryFormat,
        &slurmctldFormat, &slurmdLogFormat, &dmesgFormat, &ipmiSelFormat, &ipmiSdrFormat, &clusterUuidFormat,
        &jobcompFormat, &scontrolNodesFormat, &sacctJsonFormat, &sacctFormat, &sacctmgrEventsFormat,
        &sinfoFormat, &superbenchResultsFormat, &superbenchBaselineFormat, &gemmFormat, &aliasesFormat,
        // Other schedulers, and the tools that examine a node.
        &pbsFormat, &lsfFormat, &sgeFormat, &sgeJsonlFormat, &nvidiaSmiQueryFormat, &nvidiaSmiXmlFormat,
        &nvidiaSmiTableFormat, &nvidiaSmiNvlinkFormat, &nvidiaSmiListFormat, &rocmSmiFormat, &amdSmiFormat,
        &ibstatFormat, &ibstatusFormat, &infinibandSysfsFormat, &perfqueryFormat, &mlxlinkFormat, &dcgmFormat,
        &gpuBurnFormat, &nhcFormat, &healthDryRunFormat,
        // Benchmarks of one node.
        &nvbandwidthFormat, &perftestFormat, &hplFormat, &streamFormat,
        // Sensors.
        &nvidiaSmiCsvFormat, &prometheusFormat, &prometheusTextFormat, &grafanaSeriesFormat,
        // Generic logs and tables.
        &textLogFormat, &sensorTableFormat, &failureTableFormat, &topologyTableFormat,
        &measurementTableFormat,
        // Recognised after all the others.
        &jobOutputFormat};
    return all;
}

bool isTableOfAnything(std::string_view name) {
    return name == sensorTableFormat.name || name == failureTableFormat.name ||
           name == topologyTableFormat.name || name == measurementTableFormat.name;
}

const Format& formatNamed(const ReadOptions& options) {
    const auto& name = options.format;
    std::vector<std::string> names;
    for (const auto& pattern : options.patterns) {
        if (equalsIgnoringCase(pattern.name, name)) {
            return patternLogFormat;
        }
        names.push_back(pattern.name);
    }
    for (const auto* format : formats()) {
        if (equalsIgnoringCase(format->name, name)) {
            return *format;
        }
        names.emplace_back(format->name);
    }
    fail("there is no format called '{}': choose from {}", name, join(names, ", "));
}

} // namespace faultline::ingest
