#pragma once

#include "app/cli/call.h"

// One file of verbs/ each. They parse their options, call core, print, and give the exit status.
namespace faultline::cli {

int runActions(Call& call);
int runBaselines(Call& call);
int runBisect(Call& call);
int runCollectScript(Call& call);
int runCompare(Call& call);
int runCorrelate(Call& call);
int runDemo(Call& call);
int runFailures(Call& call);
int runFaults(Call& call);
int runFormats(Call& call);
int runBlackHoles(Call& call);
int runHealth(Call& call);
int runImport(Call& call);
int runLogs(Call& call);
int runJobs(Call& call);
int runNccl(Call& call);
int runNote(Call& call);
int runOutliers(Call& call);
int runReplay(Call& call);
int runPredict(Call& call);
int runRemove(Call& call);
int runReport(Call& call);
int runSettings(Call& call);
int runSignatures(Call& call);
int runSources(Call& call);
int runSqlVerb(Call& call);
int runTelemetry(Call& call);
int runTemplates(Call& call);
int runUpgrade(Call& call);
int runVerdicts(Call& call);
int runWindow(Call& call);

} // namespace faultline::cli
