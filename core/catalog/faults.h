#pragma once

#include "core/cluster/settings.h"

#include <filesystem>
#include <map>
#include <memory>
#include <set>

namespace faultline::catalog {

/// A test that can close faults.
struct Retest {
    std::string key;
    std::string title;
    /// A shell template; empty where the command is the user's own.
    std::string command;
};

/// The gravest first. docs/verdicts.md says what each asks for while it is open.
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
    /// What closes it, besides a pass of `test` or of the check that found it.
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
    /// The least -r at which a pass of dcgmi diag closes it.
    int dcgmLevel = 2;
    /// The part is worn out if the fault keeps coming back.
    bool wearsOut = false;
    /// For a warning: one burst is enough, whatever like nodes show.
    bool countsOnce = false;
    /// The node may die of it, so time closes it only if the node was heard again.
    bool mayCrash = false;
    /// The provider's, in full: "Resource.Hpc.Unhealthy.NvLink".
    std::string category;
};

/// The ids of an illness's faults, for lines of logs. Its failed check has the illness's own key.
std::string errorFaultOf(std::string_view illness);
std::string warningFaultOf(std::string_view illness);

/// resources/faults.toml, under a site's own changes. Its faults point into it, so it is never copied.
class Faults {
public:
    /// Each is the text of a file and its name for errors. Later ones go over earlier ones, key by key.
    explicit Faults(std::span<const std::pair<std::string, std::string>> changes);
    Faults(const Faults&) = delete;
    Faults& operator=(const Faults&) = delete;
    ~Faults() = default;

    /// Null for an unknown id. Every "xid-N" is known.
    const Fault* find(std::string_view id) const;
    /// The fault that a signature with this id opens, whichever it names; null for most. An Xid's is among
    /// them only if a file of faults has it, so that a site's own signature for an Xid decides what that
    /// means.
    const Fault* ofSignatureId(std::string_view id) const;
    /// For an id of the built-in file.
    const Fault& at(std::string_view id) const;
    const Retest& test(std::string_view key) const;
    const std::map<std::string, Fault, std::less<>>& all() const { return faults_; }

    /// Shell templates, with {node} and {reason}, and with {hostlist}.
    std::string drainCommand;
    std::string excludeCommand;
    /// Whether drained nodes get drafts of Azure Guest Health Reports.
    bool reportsToAzure = true;

private:
    std::map<std::string, Retest, std::less<>> tests_;
    std::map<std::string, Fault, std::less<>> faults_;
    std::set<std::string, std::less<>> onlyInXidCatalogue_;
};

/// The built-in faults, under those in the user's folder, under those of the settings.
std::shared_ptr<const Faults> availableFaults(const Settings& settings);
/// Copies a file of faults into the settings, so that it travels with the case.
void chooseFaults(Settings& settings, const std::filesystem::path& file);
Table faultTable(const Faults& faults);

} // namespace faultline::catalog
