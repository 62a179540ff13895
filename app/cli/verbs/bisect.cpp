#include "app/cli/inputs.h"
#include "app/cli/launcher.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/bisect/commands.h"
#include "core/features/bisect/feature.h"
#include "core/features/bisect/settings.h"
#include "core/workbench/bisections.h"

#include <algorithm>
#include <cmath>

namespace faultline::cli {

namespace {

struct BisectOptions {
    std::string casePath;
    std::string action;
    std::vector<std::string> files;
    std::string nodes;
    std::string rack;
    std::string good;
    std::string strategy;
    std::string command;
    std::vector<std::string> passed;
    std::vector<std::string> failed;
    std::string launcher;
    std::string timeout = "30m";

    explicit BisectOptions(Call& call) {
        call.option("CASE", casePath, "", "The *.faultline case");
        call.option("ACTION", action, "start|next|record|undo|run|resume", "What to do");
        call.option("FILE", files, "",
                    "With record: output files, which are matched to tests by their hosts");
        call.option("--command", command, "TEMPLATE", std::string(setting::bisectCommand.help));
        call.group("start, resume");
        call.option("--nodes", nodes, "HOSTLIST", "The nodes to search");
        call.option("--rack", rack, "NAME", "Or a rack of the case");
        call.option("--good", good, "HOSTLIST", "Nodes known to be good, to use as partners");
        call.option("--strategy", strategy, "fast|halves",
                    "fast (the default) takes fewer rounds, halves fewer tests");
        call.group("record");
        call.option("--pass", passed, "HOSTLIST", "One test that passed; may repeat");
        call.option("--fail", failed, "HOSTLIST", "One test that failed; may repeat");
        call.group("run");
        call.option("--launcher", launcher, "COMMAND",
                    "Runs one test. Its hosts are added as arguments, or put at {hostlist} or {hosts}");
        call.option("--timeout", timeout, "TIME",
                    "For each round, such as 90s or 2h (default 30m). A test that takes longer has failed");
    }

    void check() const {
        if (action.empty()) {
            fail(
                "bisect needs a case and an action: faultline bisect CASE start|next|record|undo|run|resume");
        }
        const auto* ownerOfNodes = action == "resume" && (good + strategy).empty() ? "resume" : "start";
        for (const auto& [owner, given] : {std::pair{ownerOfNodes, !(nodes + rack + good + strategy).empty()},
                                           {"record", !files.empty() || !passed.empty() || !failed.empty()},
                                           {"run", !launcher.empty()}}) {
            if (given != (action == owner)) {
                fail("{} `bisect CASE {}`; `faultline bisect --help` lists them",
                     given ? "some of these options go only with" : "options are missing for", owner);
            }
        }
    }
};

std::chrono::milliseconds timeLimit(std::string_view text) {
    const auto unit = text.empty() ? std::string_view::npos : std::string_view("smh").find(text.back());
    const auto number = parseNumber(unit == std::string_view::npos ? text : text.substr(0, text.size() - 1));
    if (number.value_or(0) <= 0 || *number > 1e6) {
        fail("--timeout must be a time such as 90s, 30m or 2h, not '{}'", text);
    }
    return std::chrono::milliseconds(
        std::llround(*number * 1000 * std::pow(60, unit == std::string_view::npos ? 0 : unit)));
}

bisect::StatusPtr current(Workbench& workbench, const Settings& settings) {
    return bisect::bisectionsFor(workbench.ask({}, settings))->back();
}

bisect::Hosts nodesGiven(Workbench& workbench, const Settings& settings, const BisectOptions& options) {
    auto nodes = expandHostlist(options.nodes);
    if (!options.rack.empty()) {
        const auto snapshot = workbench.ask({}, settings).snapshot;
        const auto racks = snapshot->topology().racks();
        const auto rack = std::ranges::find_if(racks, [&](GroupId id) {
            return snapshot->name(id) == options.rack || snapshot->topology().shortName(id) == options.rack;
        });
        if (rack == racks.end()) {
            fail("{}: the case has no rack called '{}'", options.casePath, options.rack);
        }
        std::ranges::move(snapshot->names(snapshot->topology().group(*rack).nodes),
                          std::back_inserter(nodes));
    }
    return nodes;
}

void record(Workbench& workbench, const Settings& settings, const BisectOptions& options) {
    std::vector<bisect::Outcome> marks;
    for (const auto* hostlists : {&options.passed, &options.failed}) {
        for (const auto& hostlist : *hostlists) {
            marks.push_back({expandHostlist(hostlist), hostlists == &options.passed});
        }
    }
    const auto before = current(workbench, settings)->bisection.outcomes.size();
    if (!options.files.empty()) {
        importAndTell(workbench, existingPaths(options.files), {});
    }
    changeBisection(workbench, settings, [&](bisect::Bisection& bisection) { bisection.record(marks); });
    if (const auto status = current(workbench, settings); status->bisection.outcomes.size() == before) {
        fail("{}: no new result for the nodes of this bisection. A run that was undone stays so: mark its "
             "test with --pass or --fail. {}",
             join(options.files, ", "), status->remarks.back().text.text());
    }
}

void runRound(Workbench& workbench, const Settings& settings, const BisectOptions& options,
              const bisect::Status& status, const Progress& progress) {
    constexpr int cannotExecute = 126;
    constexpr int notFound = 127;
    const TemporaryFolder folder;
    const auto round = status.bisection.rounds.size();
    std::vector<Launch> launches;
    launches.reserve(status.open.size());
    for (const auto& test : status.open) {
        launches.push_back(
            {bisect::launcherArguments(options.launcher, status.bisection, test.hosts, settings),
             folder.path() / fmt::format("bisect-round{}-test{}.out", round, launches.size() + 1)});
    }
    tell(fmt::format("round {}: running {}", round, counted(launches.size(), "test")));
    const auto endings = runTogether(launches, timeLimit(options.timeout), progress);
    std::vector<Launched> ended;
    for (std::size_t at = 0; at < endings.size(); ++at) {
        const auto [exit, timedOut] = endings[at];
        const auto printed = readFile(launches[at].output);
        const auto lastLine = shortened(split(trim(printed), '\n').back(), 200);
        if (!timedOut && (exit == cannotExecute || exit == notFound)) {
            fail("the launcher could not run its command (exit status {}), which says nothing of the nodes: "
                 "{}",
                 exit, lastLine);
        }
        if (timedOut || exit != 0) {
            tell(fmt::format("{} failed: {} {}", compressHostlist(status.open[at].hosts),
                             timedOut ? "it ran out of time." : fmt::format("exit status {}.", exit),
                             lastLine));
        }
        ended.push_back({status.open[at].hosts, exit == 0 && !timedOut, launches[at].output});
    }
    recordLaunches(workbench, settings, ended);
}

void runToEnd(Workbench& workbench, const Settings& settings, const BisectOptions& options) {
    InterruptibleProgress progress;
    try {
        for (auto status = current(workbench, settings); !status->done();
             status = current(workbench, settings)) {
            runRound(workbench, settings, options, *status, progress);
        }
    } catch (const Cancelled&) {
        fail("cancelled: this round's tests were stopped and do not count. The same command goes on from "
             "here");
    }
}

} // namespace

int runBisect(Call& call) {
    BisectOptions options(call);
    Output output(call);
    Gate gate(call);
    SettingOptions settingOptions(call);
    call.parse();
    options.check();

    NewCaseGuard guard(options.casePath);
    const auto opened = openCase(options.casePath, options.action == "start" ? Workbench::Access::create
                                                                             : Workbench::Access::write);
    auto& workbench = *opened;
    const auto earlier = workbench.settings();
    auto settings = earlier;
    settingOptions.apply(settings);
    if (!options.command.empty()) {
        settings.set(setting::bisectCommand, options.command);
    }
    if (options.action == "start") {
        startBisection(workbench, settings, nodesGiven(workbench, settings, options),
                       expandHostlist(options.good), bisect::strategyNamed(options.strategy));
        guard.keep();
    } else if (options.action == "resume") {
        resumeBisection(workbench, settings, nodesGiven(workbench, settings, options));
    } else if (!workbench.isReadOnly() || workbench.document(bisect::bisectionsDocument).items().empty()) {
        changeBisection(workbench, settings);
    }
    if (!workbench.isReadOnly() && settings != earlier) {
        workbench.saveSettings(earlier, settings);
    }
    if (options.action == "record") {
        record(workbench, settings, options);
    } else if (options.action == "undo") {
        changeBisection(workbench, settings, &bisect::Bisection::undo);
    } else if (options.action == "run") {
        runToEnd(workbench, settings, options);
    }

    const auto status = current(workbench, settings);
    for (const auto& remark : status->remarks) {
        if (remark.tone == Tone::warning && !output.isForPeople()) {
            tell(remark.text.text());
        }
    }
    output.print(
        {[&] { return std::vector{bisect::describe(status, false)}; },
         [&] { return bisect::toValue(*status); },
         [&] { return status->done() ? bisect::nodeTable(status) : bisect::openTestTable(status); }});
    return gate.status(!status->with("bad").empty(), !status->verified || !status->links.empty());
}

} // namespace faultline::cli
