#include "core/features/verdicts/actions.h"

#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/shell.h"
#include "core/base/text.h"
#include "core/catalog/baselines.h"
#include "core/cluster/hostlist.h"
#include "core/features/nccl/feature.h"
#include "core/features/verdicts/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::verdicts {
namespace {

/// Slurm and pdsh would take any other name for an option, a file, or several nodes.
bool namesOneNode(std::string_view name) {
    return !name.empty() && name.find_first_of(",[]/ \t\n") == std::string_view::npos &&
           !contains("-^", name.substr(0, 1)) && !equalsIgnoringCase(name, "all");
}

Actions::Command comment(std::vector<std::string> nodes, std::string_view what) {
    auto text = printable(fmt::format("# {}: {}", join(nodes, ", "), what));
    return {std::move(nodes), std::move(text)};
}

/// Fills in {nodes}, as a word for each node, and {hostlist}.
std::string withNodes(std::string_view command, const std::vector<std::string>& nodes,
                      const Snapshot& snapshot, std::vector<Filling> fillings = {}) {
    // Each node gets a placeholder of its own, so that all values are quoted and put in by one pass.
    std::vector<std::string> places;
    for (const auto& node : contains(command, "{nodes}") ? nodes : std::vector<std::string>()) {
        places.push_back(fmt::format("{{node {}}}", places.size()));
        fillings.emplace_back(places.back(), snapshot.nameForScheduler(node));
    }
    fillings.emplace_back("{hostlist}", compressHostlist(nodes));
    return fillShellTemplate(replaceAll(command, "{nodes}", join(places, " ")), fillings);
}

Actions::Command drainCommand(const Verdicts& verdicts, const Verdict& verdict) {
    const auto name = verdicts.hostOf(verdict).name;
    if (!namesOneNode(name)) {
        return comment({name}, "drain it by hand, since the scheduler would not read this name as one node");
    }
    const auto why = verdict.overrule != nullptr ? verdict.overrule->text
                                                 : verdict.mainReason()->last().account().text.text();
    const std::array<Filling, 2> fillings = {{{"{node}", verdicts.snapshot().nameForScheduler(name)},
                                              {"{reason}", printable(shortened(why, 160))}}};
    return {{name}, fillShellTemplate(verdicts.context->faults().drainCommand, fillings)};
}

/// How many GPUs a job is to ask for on each node.
class GpusPerNode {
public:
    GpusPerNode(const Verdicts& verdicts, const Settings& settings)
        : verdicts_(&verdicts), nccl_(nccl::diagnosisFor(verdicts.request)),
          baseline_(catalog::baselineOf(settings).value_or(catalog::Baseline())) {
        for (const auto& sensor : verdicts.snapshot().records().telemetry.sensors) {
            if (!sensor.gpu.empty()) {
                sampled_[sensor.node].insert(sensor.gpu);
            }
        }
    }

    std::size_t usual() const {
        constexpr std::size_t commonest = 8;
        const auto& families = nccl_->families;
        return baseline_.gpusPerNode.value_or(
            families.empty() ? commonest : std::max<std::size_t>(families[0].gpusPerNode, 1));
    }

    std::size_t of(NodeId node) const {
        if (node == noNode || (baseline_.gpusPerNode &&
                               baseline_.allowsModel(verdicts_->context->signs().kinds.of(node).gpuModel))) {
            return usual();
        }
        if (const auto expected = verdicts_->context->expectedGpus[indexOf(node)]; expected > 0) {
            return expected;
        }
        return sampled_.contains(node) ? sampled_.at(node).size() : usual();
    }

private:
    const Verdicts* verdicts_;
    nccl::DiagnosisPtr nccl_;
    catalog::Baseline baseline_;
    std::map<NodeId, std::set<std::string_view>> sampled_;
};

/// Healthy nodes to run NCCL with, each lent once while there are others: from the node's own rack if it can
/// be.
class Partners {
public:
    explicit Partners(const Verdicts& verdicts)
        : verdicts_(&verdicts),
          free_(verdicts.with(verdicts.count(NodeAction::healthy) > 0 ? NodeAction::healthy
                                                                      : NodeAction::monitor)) {
        std::erase_if(free_, [&](const Verdict* verdict) {
            return verdict->node == noNode || !namesOneNode(verdicts.hostOf(*verdict).name);
        });
    }

    std::optional<std::string> lendTo(const Verdict& verdict) {
        if (free_.empty()) {
            return std::nullopt;
        }
        const auto& topology = verdicts_->snapshot().topology();
        const auto rack = verdict.node == noNode ? std::nullopt : topology.rackOf(verdict.node);
        auto found = std::ranges::find(free_, rack,
                                       [&](const Verdict* other) { return topology.rackOf(other->node); });
        found = found == free_.end() ? free_.begin() : found;
        auto name = verdicts_->hostOf(**found).name;
        if (free_.size() > 1) {
            free_.erase(found);
        }
        return name;
    }

private:
    const Verdicts* verdicts_;
    std::vector<const Verdict*> free_;
};

/// The tests that would close each node's open faults.
class TestCommands {
public:
    TestCommands(const Verdicts& verdicts, const Settings& settings)
        : verdicts_(&verdicts), gpus_(verdicts, settings), partners_(verdicts) {}

    std::vector<Actions::Command> forNodesTo(NodeAction action) {
        for (const auto* verdict : verdicts_->with(action)) {
            auto reasons = verdict->reasons();
            std::erase_if(reasons, [](const Episode* each) { return each->action > NodeAction::retest; });
            std::set<std::string_view> asked;
            for (const auto* reason : reasons) {
                const auto& failure = reason->last();
                // Each NCCL run that a fault names is a test of its own.
                if (const auto account = failure.account();
                    asked.insert(failure.testToPass().key).second || !account.run.empty()) {
                    ask(*verdict, failure.testToPass(), account);
                }
            }
            if (reasons.empty()) {
                ask(*verdict, verdicts_->context->faults().test("health"), {});
            }
        }
        for (const auto& [key, nodes] : std::exchange(together_, {})) {
            add(verdicts_->context->faults().test(key.first), nodes, key.first, key.second);
        }
        return std::exchange(commands_, {});
    }

private:
    void ask(const Verdict& verdict, const catalog::Retest& test, const findings::Account& fault) {
        const auto name = verdicts_->hostOf(verdict).name;
        const auto collective = fault.collective.empty() ? "all_reduce" : fault.collective;
        if (test.command.empty() || !namesOneNode(name)) {
            commands_.push_back(
                comment({name}, fmt::format("run {} again, and put the date and time in its file's name",
                                            test.key == "same" ? fault.test : test.title)));
        } else if (test.key != "nccl") {
            together_[{test.key, contains(test.command, "{gpus}") ? gpus_.of(verdict.node) : 0}].push_back(
                name);
        } else if (const auto run = verdicts_->snapshot().names(fault.run); !run.empty()) {
            if (std::ranges::all_of(run, namesOneNode) && runs_.emplace(run, collective).second) {
                add(test, run, collective, gpus_.usual());
            }
        } else if (const auto partner = partners_.lendTo(verdict)) {
            add(test, {name, *partner}, collective, gpus_.usual());
        } else {
            commands_.push_back(comment({name}, "run " + test.title));
        }
    }

    /// `what` is the test's key or NCCL's collective, which only the file's name tells.
    void add(const catalog::Retest& test, const std::vector<std::string>& nodes, std::string_view what,
             std::size_t gpus) {
        const auto use = ++uses_[std::string(what)];
        const auto output =
            fmt::format("{}{}-$(date -u +%Y%m%d_%H%M%S).out", shellQuoted(fmt::format("retest-{}", what)),
                        use > 1 ? fmt::format("-{}", use) : "");
        commands_.push_back(
            {nodes, withNodes(fillTemplate(test.command, std::array{Filling{"{output}", output}}), nodes,
                              verdicts_->snapshot(),
                              {{"{count}", std::to_string(nodes.size())},
                               {"{gpus}", std::to_string(gpus)},
                               {"{collective}", std::string(what)}})});
    }

    const Verdicts* verdicts_;
    GpusPerNode gpus_;
    Partners partners_;
    std::vector<Actions::Command> commands_;
    /// By test, and by the GPUs that its command asks for.
    std::map<std::pair<std::string_view, std::size_t>, std::vector<std::string>> together_;
    std::set<std::pair<std::vector<std::string>, std::string_view>> runs_;
    std::map<std::string, std::size_t> uses_;
};

std::string linesOf(std::span<const Actions::Command> commands) {
    std::string text;
    std::ranges::for_each(commands, [&](const auto& command) { text += command.text + "\n"; });
    return text;
}

Value commandsAsData(std::span<const Actions::Command> commands) {
    return mapped<Value>(commands, [&](const auto& command) {
        return Value::Record{{"nodes", Value::listOf(command.nodes)}, {"command", command.text}};
    });
}

} // namespace

Actions actionsFor(const Verdicts& verdicts, const Settings& settings) {
    const auto& faults = verdicts.context->faults();
    Actions actions;
    std::vector<std::string> excluded;
    for (const auto at : std::span(verdicts.shown)
                             .first(verdicts.count(NodeAction::drain) + verdicts.count(NodeAction::retest))) {
        const auto& verdict = verdicts.all[at];
        if (const auto name = verdicts.hostOf(verdict).name; namesOneNode(name)) {
            excluded.push_back(name);
        }
        if (verdict.action() == NodeAction::drain) {
            actions.drains.push_back(drainCommand(verdicts, verdict));
            if (const auto* reason = verdict.mainReason();
                faults.reportsToAzure &&
                (reason == nullptr || reason->faultClass != catalog::FaultClass::configuration)) {
                actions.healthReports.push_back(draftHealthReport(verdicts, verdict));
            }
        }
    }
    actions.isAzure = !actions.healthReports.empty() && isAzureCluster(verdicts, settings);
    actions.exclude = compressHostlist(excluded);
    if (!excluded.empty()) {
        actions.excludeCommand = withNodes(faults.excludeCommand, excluded, verdicts.snapshot());
    }
    actions.onKubernetes = verdicts.snapshot().runsKubernetes();
    TestCommands tests(verdicts, settings);
    actions.retests = tests.forNodesTo(NodeAction::retest);
    actions.afterRepair = tests.forNodesTo(NodeAction::drain);
    return actions;
}

Section describe(const Actions& actions, std::size_t mostDrafts) {
    Section section{"Actions"};
    const auto add = [&](std::string title, std::string text) {
        if (!text.empty()) {
            section.blocks.emplace_back(Listing{std::move(title), std::move(text)});
        }
    };
    add("Drain", linesOf(actions.drains));
    add("Keep jobs off the nodes to drain and to retest", actions.excludeCommand);
    add("Retest", linesOf(actions.retests));
    add(actions.onKubernetes
            ? "After the repair, and before kubectl uncordon"
            : "After the repair. A drained node takes no job, so resume it into a reservation first",
        linesOf(actions.afterRepair));
    const auto drafts = firstOf(actions.healthReports, actions.isAzure ? SIZE_MAX : 0);
    for (const auto& draft : firstOf(drafts, mostDrafts)) {
        add(fmt::format("Azure Guest Health Report for {}. Fill in: {}", draft.node,
                        join(draft.toFillIn, ", ")),
            toJson(draft.body));
    }
    if (drafts.size() > mostDrafts) {
        section.blocks.emplace_back(
            Remark{Tone::plain,
                   fmt::format("`faultline actions` has the other {} drafts.", drafts.size() - mostDrafts)});
    }
    if (section.blocks.empty()) {
        section.blocks.emplace_back(Remark{Tone::good, "No node is to be drained or retested."});
    }
    return section;
}

Table commandTable(const Actions& actions) {
    std::vector<Value::List> rows;
    for (const auto& [step, commands] : {std::pair("drain", &actions.drains),
                                         {"retest", &actions.retests},
                                         {"after_repair", &actions.afterRepair}}) {
        for (const auto& command : *commands) {
            rows.push_back({step, Value::listOf(command.nodes), command.text});
        }
    }
    for (const auto& draft : actions.healthReports) {
        rows.push_back({"guest_health_report", draft.node, toJson(draft.body)});
    }
    return tableOf("Actions", {{"step", "Step"}, {"nodes", "Nodes"}, {"text", "Command or draft"}},
                   std::move(rows));
}

Value::Record toValue(const Actions& actions) {
    auto drafts = mapped<Value>(actions.healthReports, [&](const auto& draft) {
        return Value::Record{{"node", draft.node},
                             {"category", draft.category},
                             {"body", draft.body},
                             {"to_fill_in", Value::listOf(draft.toFillIn)}};
    });
    return {{"drain", commandsAsData(actions.drains)},
            {"exclude", actions.exclude},
            {"exclude_command", textOrNull(actions.excludeCommand)},
            {"retest", commandsAsData(actions.retests)},
            {"after_repair", commandsAsData(actions.afterRepair)},
            {"guest_health_reports", std::move(drafts)}};
}

} // namespace faultline::verdicts
