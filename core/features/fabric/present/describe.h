#pragma once

#include "core/features/fabric/slow_runs.h"
#include "core/features/work_list.h"
#include "core/present/section.h"

namespace faultline::fabric {

/// The cables and switches that concern the scope's nodes, those that need work first.
struct Shown {
    std::vector<CableAt> cables;
    std::vector<DeviceAt> switches;

    Shown withReasons(const Judgement& judgement) const;
};
Shown shownOf(const Diagnosis& diagnosis, const Scope& scope);
/// By block: whether one of the scope's nodes is below it.
std::vector<bool> blocksWithin(const Fabric& fabric, const ScopeFilter& filter);

/// "40 switches, 582 adapters and 1,114 cables".
std::string sizeOf(const Fabric& fabric);
Remark conclusionOf(const Judgement& judgement, const Shown& shown);
Tally tallyOf(const Judgement& judgement, const Shown& shown);
/// The conclusion, what stands out, and what the files leave unknown.
Section summaryOf(const Diagnosis& diagnosis, const Shown& shown);
std::vector<Section> describe(const DiagnosisPtr& diagnosis, const Shown& shown, std::size_t mostListed);
Value::Record toValue(const DiagnosisPtr& diagnosis, const Shown& shown);

Table cableTable(const DiagnosisPtr& diagnosis, std::vector<CableAt> cables);
Table switchTable(const DiagnosisPtr& diagnosis, std::vector<DeviceAt> switches);
/// Each cable of each listing, for SQL.
Table linkTable(const std::shared_ptr<const Snapshot>& snapshot);
std::vector<WorkItem> workOf(const Judgement& judgement, const Shown& shown);

// For the inspector, and the Hardware page.
Section describeCable(const Judgement& judgement, CableAt cable);
Section describeSwitch(const Judgement& judgement, DeviceAt device);
Section describeCablesOf(const Judgement& judgement, NodeId node);

} // namespace faultline::fabric
