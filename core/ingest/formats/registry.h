#pragma once

#include "core/ingest/format.h"

// Every format. To add one: write its file, declare it here, and give it its place in registry.cpp.
namespace faultline::ingest {

extern const Format aliasesFormat;
extern const Format amdSmiFormat;
extern const Format blueGeneRasFormat;
extern const Format captureFormat;
extern const Format clusterUuidFormat;
extern const Format collectionFormat;
extern const Format containerLogFormat;
extern const Format dcgmFormat;
extern const Format dmesgFormat;
extern const Format dmesgJsonFormat;
extern const Format dockerLogFormat;
extern const Format failureTableFormat;
extern const Format flightRecorderFormat;
extern const Format gemmFormat;
extern const Format gpuBurnFormat;
extern const Format grafanaSeriesFormat;
extern const Format healthDryRunFormat;
extern const Format healthLogFormat;
extern const Format hplFormat;
extern const Format ibdiagnetFormat;
extern const Format iblinkinfoFormat;
extern const Format ibnetdiscoverFormat;
extern const Format ibqueryerrorsFormat;
extern const Format ibstatFormat;
extern const Format ibstatusFormat;
extern const Format infinibandSysfsFormat;
extern const Format mlxlinkFormat;
extern const Format perfqueryFormat;
extern const Format ipmiSdrFormat;
extern const Format ipmiSelFormat;
extern const Format jobcompFormat;
extern const Format jobOutputFormat;
extern const Format journalJsonFormat;
extern const Format journalPrettyFormat;
extern const Format klogFormat;
extern const Format kubectlLogsFormat;
extern const Format kubernetesFormat;
extern const Format labelledLogFormat;
extern const Format lanlHpcFormat;
extern const Format logExportFormat;
extern const Format lsfFormat;
extern const Format measurementTableFormat;
extern const Format ncclJsonFormat;
extern const Format ncclRasFormat;
extern const Format ncclTextFormat;
extern const Format nhcFormat;
extern const Format nvbandwidthFormat;
extern const Format nvidiaBugReportFormat;
extern const Format nvidiaSmiCsvFormat;
extern const Format nvidiaSmiInventoryFormat;
extern const Format nvidiaSmiListFormat;
extern const Format nvidiaSmiNvlinkFormat;
extern const Format nvidiaSmiQueryFormat;
extern const Format nvidiaSmiTableFormat;
extern const Format nvidiaSmiXmlFormat;
extern const Format patternLogFormat;
extern const Format pbsFormat;
extern const Format perftestFormat;
extern const Format prometheusFormat;
extern const Format prometheusTextFormat;
extern const Format rcclJsonFormat;
extern const Format redfishLogFormat;
extern const Format rocmSmiFormat;
extern const Format sacctFormat;
extern const Format sacctJsonFormat;
extern const Format sacctmgrEventsFormat;
extern const Format scontrolNodesFormat;
extern const Format sensorTableFormat;
extern const Format sgeFormat;
extern const Format sgeJsonlFormat;
extern const Format sinfoFormat;
extern const Format slurmctldFormat;
extern const Format slurmdLogFormat;
extern const Format slurmTopologyFormat;
extern const Format slurmTopologyYamlFormat;
extern const Format streamFormat;
extern const Format superbenchBaselineFormat;
extern const Format superbenchResultsFormat;
extern const Format syslogFormat;
extern const Format textLogFormat;
extern const Format thermalFormat;
extern const Format thunderbirdFormat;
extern const Format topologyTableFormat;

/// Whether a format accepts tables by their layout alone, and so also the output of `df` or `ps`.
bool isTableOfAnything(std::string_view name);

} // namespace faultline::ingest
