#include "core/catalog/checks.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/illnesses.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/cluster/case_settings.h"

#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

constexpr std::int64_t longestTimeout = 3600;

/// Reads one checks.toml into a list. Every error gives the line of the value that it is about.
class CheckReader {
public:
    CheckReader(CheckList& list, std::string_view origin) : list_(&list), origin_(origin) {}

    void read(const toml::table& document) {
        for (const auto& [key, value] : document) {
            if (key == "script" && value.is_table()) {
                readThresholds(value, list_->script, true);
            } else if (key == "check" && value.is_array_of_tables()) {
                std::ranges::for_each(*value.as_array(),
                                      [&](const toml::node& entry) { readCheck(*entry.as_table()); });
            } else {
                refuse(value, fmt::format("'{}' is neither [script] nor [[check]]", key.str()));
            }
        }
    }

private:
    [[noreturn]] void refuse(const toml::node& place, std::string_view cause) const {
        fail("{}:{}: {}", origin_, place.source().begin.line, cause);
    }

    template <typename Step>
    void at(const toml::node& place, Step step) const {
        try {
            step();
        } catch (const Error& error) {
            refuse(place, error.what());
        }
    }

    static std::string textOf(const toml::node& value, std::string_view key, bool oneLine = true) {
        if (!value.is_string()) {
            fail("{} must be text in quotes", key);
        }
        auto text = value.as_string()->get();
        if (std::ranges::any_of(text, [&](unsigned char c) { return c == 0 || (oneLine && c < ' '); })) {
            fail("{} must be one line, without control characters", key);
        }
        return text;
    }

    /// With `closed`, only existing thresholds may be set.
    void readThresholds(const toml::node& table, std::vector<Check::Threshold>& thresholds,
                        bool closed) const {
        if (!table.is_table()) {
            refuse(table, "thresholds must be a table, such as { most_used_pct = 90 }");
        }
        for (const auto& entry : *table.as_table()) {
            const auto name = entry.first.str();
            const toml::node& value = entry.second;
            at(value, [&] {
                if (closed && std::ranges::count(thresholds, name, &Check::Threshold::name) == 0) {
                    const auto names = mapped(thresholds, &Check::Threshold::name);
                    fail("'{}' is not one of its keys: {}", name, join(names, ", "));
                }
                const bool isNew = std::ranges::count(thresholds, name, &Check::Threshold::name) == 0;
                setThreshold(thresholds, name,
                             value.is_integer() ? std::to_string(*value.value<std::int64_t>())
                                                : (value.is_number() ? exactNumber(*value.value<double>())
                                                                     : textOf(value, name)));
                if (isNew) {
                    thresholds.back().isNumber = value.is_integer();
                }
            });
        }
    }

    static void readKey(Check& check, std::string_view key, const toml::node& value) {
        if (key == "title") {
            check.title = textOf(value, key);
        } else if (key == "illness") {
            checkIllness(check.illness = textOf(value, key));
        } else if (key == "command" || key == "test") {
            (key == "test" ? check.test : check.command) = textOf(value, key, false);
        } else if (key == "shared") {
            if (!value.is_boolean()) {
                fail("shared must be true or false");
            }
            check.shared = value.value_or(false);
        } else if (key == "action") {
            const auto* found = std::ranges::find(actionNames, textOf(value, key));
            if (found == actionNames.end()) {
                fail("action must be log, warn, drain, run or off, not '{}'", textOf(value, key));
            }
            check.action = idAt<Check::Action>(static_cast<std::size_t>(found - actionNames.begin()));
        } else if (key == "timeout") {
            check.timeout = value.is_integer() ? *value.value<std::int64_t>() : 0;
            if (check.timeout < 1 || check.timeout > longestTimeout) {
                fail("timeout must be a whole number of seconds, from 1 to {}", longestTimeout);
            }
        } else if (key != "name" && key != "thresholds") {
            fail("'{}' is not one of a check's keys: name, title, illness, shared, action, command, timeout, "
                 "thresholds, test",
                 key);
        }
    }

    void readCheck(const toml::table& entry) {
        std::string name;
        if (const auto* given = entry.get("name")) {
            at(*given, [&] { name = textOf(*given, "name"); });
        }
        if (trim(name).empty() || contains(name, " reason=") || std::ranges::count(named_, name) > 0) {
            refuse(entry, name.empty() ? "the check has no name"
                                       : fmt::format("'{}' is taken, or cannot be a name", name));
        }
        named_.push_back(name);
        auto found = std::ranges::find(list_->checks, name, &Check::name);
        auto& check = found != list_->checks.end() ? *found : list_->checks.emplace_back(Check{name});
        for (const auto& field : entry) {
            at(field.second, [&] { readKey(check, field.first.str(), field.second); });
        }
        if (trim(check.test).empty()) {
            refuse(entry, fmt::format("'{}' is no built-in check, so it needs a test", name));
        }
        if (const auto* thresholds = entry.get("thresholds")) {
            // Unless the entry has its own test, an unknown threshold is a typo that would do nothing.
            readThresholds(*thresholds, check.thresholds, !entry.contains("test"));
        }
        if (entry["shared"].value_or(false) && !entry.contains("action")) {
            check.action = Check::Action::warn;
        }
        if (check.action == Check::Action::run && trim(check.command).empty()) {
            refuse(entry, fmt::format("the action of '{}' is run, so it needs a command", name));
        }
    }

    CheckList* list_;
    std::string_view origin_;
    std::vector<std::string> named_;
};

std::vector<std::string> changedThresholds(std::span<const Check::Threshold> thresholds,
                                           std::span<const Check::Threshold> base) {
    std::vector<std::string> lines;
    for (const auto& threshold : thresholds) {
        if (std::ranges::count(base, threshold) == 0) {
            lines.push_back(threshold.name + " = " +
                            (threshold.isNumber ? threshold.value : tomlString(threshold.value)));
        }
    }
    return lines;
}

std::string changesToCheck(const Check& check, const Check& base) {
    std::string text;
    const auto add = [&](std::string_view key, bool differs, const std::string& value) {
        text += differs ? fmt::format("{} = {}\n", key, value) : "";
    };
    add("title", check.title != base.title, tomlString(check.title));
    add("illness", check.illness != base.illness, tomlString(check.illness));
    add("shared", check.shared != base.shared, check.shared ? "true" : "false");
    add("action", check.action != base.action || check.shared != base.shared || base.test.empty(),
        tomlString(actionNames.at(indexOf(check.action))));
    add("command", check.command != base.command, tomlString(check.command));
    add("timeout", check.timeout != base.timeout && check.timeout > 0, std::to_string(check.timeout));
    const auto thresholds = changedThresholds(check.thresholds, base.thresholds);
    add("thresholds", !thresholds.empty(), "{ " + join(thresholds, ", ") + " }");
    const bool literal = check.test.ends_with('\n') && !contains(check.test, std::string(3, '\'')) &&
                         !contains(check.test, "\r");
    add("test", check.test != base.test,
        literal ? fmt::format("{0}\n{1}{0}", std::string(3, '\''), check.test) : tomlString(check.test));
    return text;
}

} // namespace

void setThreshold(std::vector<Check::Threshold>& thresholds, std::string_view name, std::string_view text) {
    static const RE2 variable("[a-z][a-z0-9_]*");
    if (!RE2::FullMatch(name, variable)) {
        fail("'{}' becomes a shell variable, so it must be lower-case letters, digits and _", name);
    }
    const auto found = std::ranges::find(thresholds, name, &Check::Threshold::name);
    auto& threshold =
        found != thresholds.end() ? *found : thresholds.emplace_back(Check::Threshold{std::string(name)});
    const auto number = parseInteger(text);
    const std::int64_t least = name == "timeout" ? 1 : 0;
    if (threshold.isNumber && (!number || *number < least || *number > INT32_MAX)) {
        fail("{} must be a whole number of {} or more, not '{}'", name, least, text);
    }
    threshold.value = threshold.isNumber ? std::to_string(*number) : std::string(text);
}

CheckList withChecks(CheckList list, std::string_view toml, std::string_view origin) {
    try {
        CheckReader(list, origin).read(toml::parse(toml));
    } catch (const toml::parse_error& error) {
        fail("{}:{}: not valid TOML: {}", origin, error.source().begin.line, error.description());
    }
    return list;
}

const CheckList& builtInChecks() {
    static const auto list = withChecks({.script = {{"log"},
                                                    {"path"},
                                                    {"root"},
                                                    {"timeout", "", true},
                                                    {"most_drained", "", true},
                                                    {"most_drained_pct", "", true}}},
                                        resource("checks.toml"), "the built-in checks");
    return list;
}

CheckList usersChecks() {
    const auto file = userFolder() / "checks.toml";
    return withChecks(builtInChecks(), textIfAny(file), file.string());
}

CheckList availableChecks(const Settings& settings) {
    return withChecks(usersChecks(), settings.text(setting::healthChecks), setting::healthChecks.key);
}

std::string toToml(const CheckList& list, const CheckList& base) {
    const auto script = changedThresholds(list.script, base.script);
    auto text = script.empty() ? "" : "[script]\n" + join(script, "\n") + "\n";
    for (const auto& check : list.checks) {
        const auto found = std::ranges::find(base.checks, check.name, &Check::name);
        if (const auto changes = changesToCheck(check, found == base.checks.end() ? Check() : *found);
            !changes.empty()) {
            text += fmt::format("{}[[check]]\nname = {}\n{}", text.empty() ? "" : "\n",
                                tomlString(check.name), changes);
        }
    }
    return text;
}

Table describe(const CheckList& list) {
    auto rows = mapped(list.checks, [](const Check& check) -> Value::List {
        return {check.name,
                actionNames.at(indexOf(check.action)),
                check.illness,
                check.shared,
                join(changedThresholds(check.thresholds, {}), ", "),
                check.title};
    });
    return tableOf("Health checks",
                   {{"name", "Check"},
                    {"action", "Action"},
                    {"illness", "Illness"},
                    {"shared", "Shared"},
                    {"thresholds", "Thresholds"},
                    {"title", "It passes when"}},
                   std::move(rows));
}

} // namespace faultline::catalog
