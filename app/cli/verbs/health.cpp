#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/overwrite_guard.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/catalog/health_script.h"
#include "core/features/health/feature.h"
#include "core/features/health/present/describe.h"

namespace faultline::cli {
namespace {

/// The checks of a case, if one is named, under those of `--checks`.
class CheckOptions {
public:
    explicit CheckOptions(Call& call) {
        call.option("case", case_, "CASE", "A case whose checks were edited on the Jobs page");
        call.option("--checks", file_, "FILE", "Your own checks, and your changes to the built-in ones");
    }

    catalog::CheckList get() const {
        if (!case_.empty() && !Workbench::isCase(case_)) {
            fail("{}: not a case. A file of checks goes after --checks", case_);
        }
        auto list = catalog::availableChecks(
            case_.empty() ? Settings() : openCase(case_, Workbench::Access::read)->settings());
        if (!case_.empty() && list != catalog::usersChecks()) {
            tell(case_ +
                 ": it changes the checks. They will run as root, so read them if the case is not your own");
        }
        return file_.empty() ? list : catalog::withChecks(std::move(list), readFile(file_), file_);
    }

    void refuseToOverwrite(const std::filesystem::path& output) const {
        cli::refuseToOverwrite(output, std::array{case_, file_});
    }

private:
    std::string case_;
    std::string file_;
};

int runScript(Call& call) {
    std::string path;
    std::string scheduler = "slurm";
    CheckOptions checks(call);
    call.option("--scheduler", scheduler, std::string(catalog::schedulerNames),
                "Whose prolog it will be (default slurm)");
    call.option("-o,--output", path, "FILE", "Write it here, ready to run, and not to standard output");
    call.parse();
    if (path.empty()) {
        print(catalog::healthScript(checks.get(), scheduler));
    } else {
        checks.refuseToOverwrite(path);
        catalog::writeHealthScript(path, checks.get(), scheduler);
    }
    return exitDone;
}

int runChecks(Call& call) {
    bool asToml = false;
    CheckOptions checks(call);
    call.flag("--toml", asToml, "Print them whole, as a file to start from");
    Output output(call);
    call.parse();
    if (asToml) {
        print(catalog::toToml(checks.get(), {}));
    } else {
        output.print("checks", catalog::describe(checks.get()));
    }
    return exitDone;
}

int runFindings(Call& call) {
    constexpr std::size_t mostFindings = 40;
    bool everyRow = false;
    Output output(call);
    call.flag("--all", everyRow, "List every finding in the table form, not just the worst");
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto& scope = opened.request.scope;
    const auto findings = health::findingsFor(opened.request);
    auto sections = health::describe(findings, scope, everyRow ? SIZE_MAX : mostFindings);
    if (sections.empty()) {
        fail("{}: nothing here tells of health. Bring logs, or the output of NHC, nvidia-smi -q, ibstat, "
             "dcgmi diag or gpu-burn",
             opened.title);
    }
    output.print({[&] { return sections; }, [&] { return health::toValue(findings, scope); },
                  [&] { return health::findingTable(findings); }});
    const auto worst = findings->all.empty() ? health::Finding::Standing::cleared : findings->all[0].standing;
    return gate.status(worst >= health::Finding::Standing::grave, worst > health::Finding::Standing::cleared);
}

} // namespace

int runHealth(Call& call) {
    if (call.takeSubverb("script", "Write a shell script that checks a node before each job")) {
        return runScript(call);
    }
    if (call.takeSubverb("checks", "List the checks that the script would make")) {
        return runChecks(call);
    }
    return call.takeSubverb("replay",
                            "Tell what a rule that drains nodes for failing jobs would have saved and cost")
               ? runReplay(call)
               : runFindings(call);
}

} // namespace faultline::cli
