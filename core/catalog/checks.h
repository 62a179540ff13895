#pragma once

#include "core/cluster/settings.h"

#include <filesystem>

namespace faultline::catalog {

/// A test of a node's health, and what to do when it fails.
struct Check {
    enum class Action : std::uint8_t { off, log, warn, drain, run };
    struct Threshold {
        std::string name;
        std::string value;
        bool isNumber = false;

        bool operator==(const Threshold&) const = default;
    };

    std::string name;
    std::string title;
    std::string illness = "other";
    /// It looks at something that many nodes lose at once, so it only warns unless told otherwise.
    bool shared = false;
    Action action = Action::drain;
    /// For Action::run.
    std::string command;
    /// In seconds. 0 for the script's own.
    std::int64_t timeout = 0;
    std::vector<Threshold> thresholds;
    /// POSIX shell.
    std::string test;

    bool operator==(const Check&) const = default;
};

inline constexpr std::array<std::string_view, 5> actionNames = {"off", "log", "warn", "drain", "run"};

/// All that a health script is made from.
struct CheckList {
    /// The keys of [script].
    std::vector<Check::Threshold> script;
    std::vector<Check> checks;

    bool operator==(const CheckList&) const = default;
};

const CheckList& builtInChecks();
/// Changes the checks that the text names, and adds the others. A mistake is reported with its line.
CheckList withChecks(CheckList list, std::string_view toml, std::string_view origin);
/// The built-in ones, changed by the user's checks.toml.
CheckList usersChecks();
/// Those, changed by the case's own.
CheckList availableChecks(const Settings& settings);

/// The text that makes `list` out of `base`. With an empty base, it is all of it.
std::string toToml(const CheckList& list, const CheckList& base);
/// Gives a threshold the text as its value, or adds one. Throws if a number is needed and the text is none.
void setThreshold(std::vector<Check::Threshold>& thresholds, std::string_view name, std::string_view text);

Table describe(const CheckList& list);

} // namespace faultline::catalog
