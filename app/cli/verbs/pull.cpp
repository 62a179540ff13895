#include "app/pull/pull.h"

#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/inputs/sources.h"

namespace faultline::cli {
namespace {

class PullOptions {
public:
    explicit PullOptions(Call& call) {
        auto& connection = wanted_.connection;
        call.group("The server, one of");
        call.option("--prometheus", urls_[0], "URL", "Prometheus, Thanos, Mimir or VictoriaMetrics");
        call.option("--loki", urls_[1], "URL", "Loki");
        call.option("--clickhouse", urls_[2], "URL", "ClickHouse's HTTP interface");
        call.group("What to pull");
        call.option("--since", since_, "TIME", "The start");
        call.option("--until", until_, "TIME", "The end; by default, now");
        call.option("--tz", zone_, "ZONE", "The zone of those two, if they have none; by default UTC");
        call.option("--nodes", hostlists_, "HOSTLIST", "Only these nodes");
        call.option("--query", wanted_.queries, "Q",
                    "PromQL, LogQL, or for ClickHouse a table, a condition or a SELECT; by default, what the "
                    "server has on nodes");
        call.option("--step", step_, "DURATION", "The time between samples; by default 1m");
        call.option("--severity", severity_, "LEVEL", "Leave out the lines that state a lower severity");
        call.option("--table", wanted_.table, "NAME", "ClickHouse's table, if it has more than one of logs");
        call.option(
            "--map", map_, "ROLE=COLUMN",
            "The column or label of node, severity, time, message or program, if its name is unusual");
        call.group("Access");
        call.option("--token-env", connection.tokenVariable, "NAME",
                    fmt::format("The environment variable that holds the token; by default {}",
                                pull::usualTokenVariable));
        call.option("--token-file", connection.tokenFile, "FILE", "The file that holds the token");
        call.option("--user", connection.user, "NAME", "Send the token as this user's password");
        call.option("--tenant", connection.tenant, "ID", "The X-Scope-OrgID of Loki or Mimir");
        call.option("--ca-file", connection.caFile, "FILE",
                    "Trust these certificates, in place of the system's");
        call.option("--timeout", timeout_, "DURATION", "How long the server may stay silent; by default 60s");
    }

    pull::Wanted get() const {
        const auto given =
            indexesWhere<Engine>(urls_.size(), [&](Engine each) { return !urls_.at(indexOf(each)).empty(); });
        const TimeContext clock{Zone(zone_)};
        const auto since = timeOption("--since", since_, clock);
        if (given.size() != 1 || !since) {
            fail("pull needs one server and a time: faultline pull CASE --prometheus URL --since TIME "
                 "--until TIME, "
                 "or with --loki or --clickhouse");
        }
        auto wanted = wanted_;
        wanted.connection.engine = given[0];
        wanted.connection.url = urls_.at(indexOf(given[0]));
        wanted.connection.timeout = std::chrono::ceil<std::chrono::seconds>(lengthOf("--timeout", timeout_));
        wanted.span = {*since, timeOption("--until", until_, clock).value_or(now())};
        wanted.step = lengthOf("--step", step_);
        wanted.nodes = expandHostlist(join(hostlists_, ","));
        if (!hostlists_.empty() && wanted.nodes.empty()) {
            fail("--nodes names no node");
        }
        const auto severity = severityNamed(severity_);
        if (!severity) {
            fail("--severity '{}' is none of debug, info, notice, warning, error and critical", severity_);
        }
        wanted.severity = *severity;
        wanted.map = mapped(map_, assignmentOption);
        return wanted;
    }

private:
    static Duration lengthOf(std::string_view option, const std::string& text) {
        const auto length = parseDuration(text);
        if (!length || *length <= Duration()) {
            fail("{} '{}' is not a length of time: write it like 30s, 5m or 1h", option, text);
        }
        return *length;
    }

    pull::Wanted wanted_;
    std::array<std::string, allEngines.size()> urls_;
    std::string since_;
    std::string until_;
    std::string zone_;
    std::string step_ = "1m";
    std::string timeout_ = "60s";
    std::string severity_ = "debug";
    std::vector<std::string> hostlists_;
    std::vector<std::string> map_;
};

std::unique_ptr<pull::Pull> askForSize(const pull::Wanted& wanted, std::span<const Source> held,
                                       Progress& progress) {
    const ProgressLine shown(progress, "counting");
    return std::make_unique<pull::Pull>(wanted, held, progress);
}

int printCounts(const std::filesystem::path& casePath, const pull::Wanted& wanted, const Output& output) {
    const auto held = std::filesystem::exists(casePath)
                          ? openCase(casePath, Workbench::Access::glance)->sources()
                          : std::vector<Source>();
    InterruptibleProgress progress;
    const auto size = askForSize(wanted, held, progress)->size();
    if (!size.uncounted.empty()) {
        fail("{}", size.uncounted);
    }
    output.print("counts", pull::binTable(size));
    tell("a pull would bring " + inWords(size, size.span));
    return exitDone;
}

} // namespace

int runPull(Call& call) {
    std::string casePath;
    bool onlyCounts = false;
    call.option("CASE", casePath, "", "The *.faultline case; it is made if need be");
    call.flag("--counts", onlyCounts, "Pull nothing, and show how much the server has at each time");
    Output output(call);
    PullOptions options(call);
    call.parse();
    const auto wanted = options.get();
    if (casePath.empty()) {
        fail("pull needs a case to put the answer in: faultline pull CASE ...");
    }
    if (onlyCounts) {
        return printCounts(casePath, wanted, output);
    }

    NewCaseGuard guard(casePath);
    const auto workbench = openCase(casePath, Workbench::Access::create);
    InterruptibleProgress progress;
    const auto planned = askForSize(wanted, workbench->sources(), progress);
    tell("pulling " + inWords(planned->size(), planned->size().span));
    const auto outcome = [&] {
        const ProgressLine shown(progress, "pulling");
        return planned->run(*workbench);
    }();
    const bool isUsable = std::ranges::any_of(outcome.sources, std::not_fn(&Source::unread));
    if (isUsable) {
        guard.keep();
    }
    if (!outcome.sources.empty()) {
        if (!output.isForPeople()) {
            tellWarnings(outcome.sources);
        }
        output.print("sources", sourceTable(outcome.sources));
    }
    if (!outcome.failure.empty() || !isUsable) {
        fail("{}", outcome.failure.empty() ? outcome.sources.at(0).warnings.at(0) : outcome.failure);
    }
    tell(casePath + ": " + summarise(outcome.sources));
    return exitDone;
}

} // namespace faultline::cli
