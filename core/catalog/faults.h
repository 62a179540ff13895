#pragma once

#include "core/cluster/settings.h"
#include "core/present/table.h"

#include <filesystem>
#include <map>
#include <memory>
#include <set>

namespace faultline::catalog {

/// A test that can close faults.
struct Retest {
    std::string key;
    std::string title;
    /// A shell template; empty if the user must supply the command.
    std::string command;
};

/// Most serious first. docs/verdicts.md gives the verdict for an open fault of each class.
enum class FaultClass : std::uint8_t {
    wornOut,
    unusable,
    failedTest,
    down,
    doubt,
    warning,
    configuration,
    application
};
Term termOf(FaultClass faultClass);

/// A kind of fault, and what to do about it.
struct Fault {
    /// What closes the fault, besides a pass of `test` or of the check that found it. See docs/verdicts.md.
    struct Closers {
        /// The keys of further tests.
        std::vector<std::string> tests;
        bool work = false;
        bool quiet = false;
        bool age = false;
        bool life = false;
    };

    std::string id;
    std::string title;
    FaultClass faultClass = FaultClass::failedTest;
    /// reset_gpu, reboot, fix_configuration or replace.
    std::string remedy;
    std::string advice;
    const Retest* test = nullptr;
    Closers closedBy;
    /// The lowest run level (-r) at which a pass of dcgmi diag closes the fault.
    int dcgmLevel = 2;
    /// The part is worn out if the fault keeps coming back.
    bool wearsOut = false;
    /// For a warning: one burst is enough, whatever like nodes show.
    bool countsOnce = false;
    /// The fault may crash the node, so time closes it only if the node has shown a sign of life since.
    bool mayCrash = false;
    /// The cloud provider's full category for it: "Resource.Hpc.Unhealthy.NvLink".
    std::string category;
};

/// The ids of the faults that log lines of an illness open. A failed check's fault has the illness's own key.
std::string errorFaultOf(std::string_view illness);
std::string warningFaultOf(std::string_view illness);

/// resources/faults.toml, with a site's changes. It cannot be copied, since each Fault points at its Retest.
class Faults {
public:
    /// Each change is a file's text and its name for errors. Later ones override earlier ones, key by key.
    explicit Faults(std::span<const std::pair<std::string, std::string>> changes, bool onKubernetes = false);
    Faults(const Faults&) = delete;
    Faults& operator=(const Faults&) = delete;
    ~Faults() = default;

    /// Null for an unknown id. Every "xid-N" is known.
    const Fault* find(std::string_view id) const;
    /// The fault with a signature's own id, which overrides the fault that the signature names; null for
    /// most. An Xid's fault counts only if a faults.toml lists it, so that a site's own signature for an Xid
    /// can name another.
    const Fault* ofSignatureId(std::string_view id) const;
    /// Throws for an unknown id.
    const Fault& at(std::string_view id) const;
    const Retest& test(std::string_view key) const;
    const std::map<std::string, Fault, std::less<>>& all() const { return faults_; }

    /// Shell templates: the first with {node} and {reason}, and the second with {hostlist} or {nodes}.
    std::string drainCommand;
    std::string excludeCommand;
    /// Whether drained nodes get drafts of Azure Guest Health Reports.
    bool reportsToAzure = true;
    /// The site says that it is Azure's, whatever the evidence shows.
    bool siteIsAzure = false;

private:
    std::map<std::string, Retest, std::less<>> tests_;
    std::map<std::string, Fault, std::less<>> faults_;
    std::set<std::string, std::less<>> onlyInXidCatalogue_;
};

/// The built-in faults, overridden by those in the user's folder and then by those in the settings. The
/// built-in commands are Slurm's, or else Kubernetes's.
std::shared_ptr<const Faults> availableFaults(const Settings& settings, bool onKubernetes = false);
/// Copies a file of faults into the settings, so that it travels with the case.
void chooseFaults(Settings& settings, const std::filesystem::path& file);
Table faultTable(const Faults& faults);

} // namespace faultline::catalog
