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
    /// It tests something that many nodes lose at once, so its default action is `warn`.
    bool shared = false;
    Action action = Action::drain;
    /// For Action::run.
    std::string command;
    /// In seconds. 0 means the script's default.
    std::int64_t timeout = 0;
    std::vector<Threshold> thresholds;
    /// The check itself, as POSIX shell code.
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
/// Applies a checks.toml to `list`: known checks are changed and new ones added. Errors give the line.
CheckList withChecks(CheckList list, std::string_view toml, std::string_view origin);
/// The built-in checks, with the user's checks.toml applied.
CheckList usersChecks();
/// usersChecks(), with the case's own changes applied.
CheckList availableChecks(const Settings& settings);

/// The TOML that turns `base` into `list`. With an empty base, that is the whole list.
std::string toToml(const CheckList& list, const CheckList& base);
/// Sets or adds a threshold. Throws if it must be a number and `text` is not one.
void setThreshold(std::vector<Check::Threshold>& thresholds, std::string_view name, std::string_view text);

Table describe(const CheckList& list);

} // namespace faultline::catalog
