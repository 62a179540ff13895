#pragma once

#include "core/features/verdicts/verdicts.h"
#include "core/present/section.h"

// What the verdicts ask for, ready to paste. Faultline never runs or sends any of it.
namespace faultline::verdicts {

struct Actions {
    struct Command {
        std::vector<std::string> nodes;
        /// POSIX shell, with every value quoted; or a comment, where no command fits.
        std::string text;
    };
    /// A draft of an Azure Guest Health Report.
    struct HealthReport {
        std::string node;
        std::string category;
        /// The body of the request. Null stands for what only the user knows.
        Value body;
        std::vector<std::string> toFillIn;
    };

    std::vector<Command> drains;
    /// A hostlist of the nodes to drain or retest, for sbatch --exclude.
    std::string exclude;
    std::string excludeCommand;
    std::vector<Command> retests;
    /// The tests that drained nodes must pass. What each writes closes their faults when it is imported.
    std::vector<Command> afterRepair;
    std::vector<HealthReport> healthReports;
    /// People are shown the drafts only if so. Programs always get them.
    bool isAzure = false;
    bool onKubernetes = false;
};

Actions actionsFor(const Verdicts& verdicts, const Settings& settings);
Actions::HealthReport draftHealthReport(const Verdicts& verdicts, const Verdict& verdict);

/// Whether the site's faults.toml, the chosen baseline or the evidence shows the cluster to be Azure's.
bool isAzureCluster(const Verdicts& verdicts, const Settings& settings);

Section describe(const Actions& actions, std::size_t mostDrafts);
Table commandTable(const Actions& actions);
Value::Record toValue(const Actions& actions);

} // namespace faultline::verdicts
