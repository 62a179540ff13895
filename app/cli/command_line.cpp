#include "app/cli/command_line.h"

#include "app/cli/memory_cap.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/version.h"

#include <algorithm>
#include <csignal>

namespace faultline::cli {
namespace {

struct Verb {
    std::string_view name;
    std::string_view summary;
    int (*run)(Call& call);
};

constexpr std::array verbs = {
    Verb{"import", "Read files, folders and archives into a case", runImport},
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
    Verb{"failures", "List the nodes' outages, with their classes, causes and rates", runFailures},
    Verb{"correlate", "Find what failures share in time, in the machine and in jobs", runCorrelate},
    Verb{"blackholes", "Find the nodes that kill the jobs sent to them", runBlackHoles},
    Verb{"health", "List the nodes' illnesses. Also: health script, health checks, health replay", runHealth},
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
    Verb{"collect-script", "Print a shell script that gathers a bundle on a Slurm cluster", runCollectScript},
    Verb{"demo", "Open a simulated cluster, or write its raw files", runDemo},
};

std::string usage() {
    std::string text = "Faultline: which nodes are bad, why, and what to do.\n\n"
                       "  faultline [INPUT...]                open the window\n"
                       "  faultline VERB INPUT... [OPTION]    no window, no display needed\n\n"
                       "An INPUT is one *.faultline case, or any files, folders and archives; - is standard "
                       "input.\n\nVerbs:\n";
    for (const auto& verb : verbs) {
        text += fmt::format("  {:<15} {}\n", verb.name, verb.summary);
    }
    return text + "\n`faultline VERB --help` lists a verb's options.\n";
}

int dispatch(std::vector<std::string> arguments, Desktop& desktop) {
    const std::string first = arguments.empty() ? "" : arguments[0];
    if (first == "--help" || first == "-h" || first == "help") {
        print(usage());
        return exitDone;
    }
    if (first == "--version") {
        print(fmt::format("faultline {}\n", version()));
        return exitDone;
    }
    const auto* verb = std::ranges::find(verbs, first, &Verb::name);
    if (verb == verbs.end()) {
        std::error_code ignored;
        if (!first.empty() && !first.starts_with('-') && !std::filesystem::exists(first, ignored)) {
            fail("{}: no such verb or file; `faultline --help` lists the verbs", first);
        }
        Call call("", "Open the window", std::move(arguments), desktop);
        return runWindow(call);
    }
    Call call(verb->name, verb->summary, {arguments.begin() + 1, arguments.end()}, desktop);
    return verb->run(call);
}

} // namespace

int run(std::vector<std::string> arguments, Desktop& desktop) {
#ifdef SIGXFSZ
    // A write past the limit on a file's size then fails as on a full disk, and does not end the program.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    prepareForMemoryCap();
    try {
        return dispatch(std::move(arguments), desktop);
    } catch (const HelpShown&) {
        return exitDone;
    } catch (const std::bad_alloc&) {
        tell(outOfMemory);
        return exitError;
    } catch (const std::exception& error) {
        tell(error.what());
        return exitError;
    }
}

} // namespace faultline::cli
