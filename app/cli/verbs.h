#pragma once

#include "app/cli/call.h"

#include <array>

// Every verb. Each has a file in verbs/. They parse their options, call core, print, and give the exit
// status.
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
int runFabric(Call& call);
int runFormats(Call& call);
int runBlackHoles(Call& call);
int runHealth(Call& call);
int runImport(Call& call);
int runLogs(Call& call);
int runJobs(Call& call);
int runNccl(Call& call);
int runNote(Call& call);
int runOutliers(Call& call);
int runParts(Call& call);
int runPostmortem(Call& call);
int runReplay(Call& call);
int runPredict(Call& call);
int runPull(Call& call);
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

struct Verb {
    std::string_view name;
    std::string_view summary;
    int (*run)(Call& call);
};

/// In the order of `faultline --help`.
inline constexpr std::array verbs = {
    Verb{"import", "Read files, folders and archives into a case", runImport},
    Verb{"pull", "Bring metrics or logs from Prometheus, Loki or ClickHouse into a case", runPull},
    Verb{"verdicts", "Say what to do with each node, and why, from all the evidence", runVerdicts},
    Verb{"actions", "Print commands to drain and retest, and draft health reports; it runs none", runActions},
    Verb{"compare", "Compare two rounds of tests, or two cases, to see whether a repair worked", runCompare},
    Verb{"note", "Keep a note in a case, overrule a verdict, or pin a view for the report", runNote},
    Verb{"outliers", "Grade nodes and racks against a baseline and against their peers", runOutliers},
    Verb{"nccl", "Blame nodes, links and groups from NCCL runs", runNccl},
    Verb{"bisect", "Find the bad node of a slow rack, round by round", runBisect},
    Verb{"logs", "List or count the lines of all logs, in order of time", runLogs},
    Verb{"templates", "List the kinds of message in the logs, and which are new in a selection",
         runTemplates},
    Verb{"signatures", "List the known faults in the logs or, with no input, all that are known",
         runSignatures},
    Verb{"sql", "Run a query on a case, without changing it", runSqlVerb},
    Verb{"jobs", "List the scheduler's jobs, one row for each attempt", runJobs},
    Verb{"postmortem", "Say why each job died, and which node is to blame, from its output", runPostmortem},
    Verb{"failures", "List the nodes' outages, with their classes, causes and rates", runFailures},
    Verb{"correlate", "Find what failures share in time, in the machine and in jobs", runCorrelate},
    Verb{"blackholes", "Find the nodes that kill the jobs sent to them", runBlackHoles},
    Verb{"health", "List the nodes' illnesses. Also: health script, health checks, health replay", runHealth},
    Verb{"parts", "Follow GPUs and adapters by serial, and find versions that differ", runParts},
    Verb{"fabric", "Name the bad cables and switches of an InfiniBand fabric", runFabric},
    Verb{"telemetry", "Correlate power, temperature, workload and events", runTelemetry},
    Verb{"predict", "Learn the chains of messages that come before a failure, or watch a log for them",
         runPredict},
    Verb{"report", "Write a report: .html, .pdf, .md, .xlsx, .json or .csv", runReport},
    Verb{"sources", "List the files that were read, and what was skipped", runSources},
    Verb{"remove", "Take sources out of a case, and leave none of their bytes", runRemove},
    Verb{"upgrade", "Read a case's sources again with this version, and save the result", runUpgrade},
    Verb{"baselines", "List the SKU baselines, or make one from a fleet", runBaselines},
    Verb{"settings", "List the settings, or save them as a profile", runSettings},
    Verb{"faults", "List the kinds of fault, with their classes, remedies and what closes them", runFaults},
    Verb{"formats", "List the kinds of file that can be read", runFormats},
    Verb{"collect-script", "Print a shell script that gathers a bundle on Slurm or Kubernetes",
         runCollectScript},
    Verb{"demo", "Open a simulated cluster, or write its raw files", runDemo},
};

} // namespace faultline::cli
