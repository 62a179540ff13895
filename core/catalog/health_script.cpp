#include "core/catalog/health_script.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"

#include <re2/re2.h>

namespace faultline::catalog {
namespace {

/// Quotes even a plain word, so that a reader of the script sees at once what is data.
std::string inQuotes(std::string_view text) {
    return "'" + replaceAll(text, "'", "'\\''") + "'";
}

/// shellcheck reports a $ or a backslash in single quotes as a likely mistake, so it is disabled there.
std::string assignments(std::string_view indent, const std::string& line) {
    const bool puzzling = line.find_first_of("$`\\") != std::string::npos || !isAscii(line);
    return fmt::format("{}{}{}\n",
                       puzzling ? fmt::format("{}# shellcheck disable=SC2016,SC1003,SC1112\n", indent) : "",
                       indent, line);
}

std::string scriptOfCheck(const Check& check, std::size_t number) {
    auto text =
        fmt::format("\n{}describe_{}() {{\n", check.title.empty() ? "" : "# " + check.title + "\n", number);
    text += assignments("    ",
                        fmt::format("name={} illness={} action={} command={}", inQuotes(check.name),
                                    inQuotes(check.illness), inQuotes(actionNames.at(indexOf(check.action))),
                                    inQuotes(check.command)));
    text += fmt::format("    seconds={}\n", check.timeout > 0 ? std::to_string(check.timeout) : "$timeout");
    text += fmt::format("}}\ncheck_{}() {{\n", number);
    for (const auto& threshold : check.thresholds) {
        text += assignments("    ", threshold.name + "=" + inQuotes(threshold.value));
    }
    // Indenting would change a here-document.
    const std::string_view indent = contains(check.test, "<<") ? "" : "    ";
    for (const auto line : split(trim(check.test), '\n')) {
        text += fmt::format("{}{}\n", line.empty() ? "" : indent, line);
    }
    return text + "}\n";
}

} // namespace

std::string healthScript(const CheckList& list, std::string_view scheduler) {
    const auto schedulers = parseToml(resource("schedulers.toml"), "the built-in schedulers");
    const auto& chosen = schedulers[scheduler];
    if (chosen.isNull()) {
        fail("the scheduler must be one of {}, not '{}'", schedulerNames, scheduler);
    }
    std::map<std::string, std::string, std::less<>> parts = {{"SCHEDULER", std::string(scheduler)},
                                                             {"REQUEUE", chosen["requeue"].text()},
                                                             {"SCHEDULER_SHELL", chosen["shell"].text()}};
    for (const auto& setting : list.script) {
        parts["SETTINGS"] +=
            assignments("", (setting.name == "path" ? "PATH" : setting.name) + "=" + inQuotes(setting.value));
    }
    std::size_t number = 0;
    for (const auto& check : list.checks) {
        if (check.action != Check::Action::off) {
            parts["CHECKS"] += scriptOfCheck(check, ++number);
            parts["NUMBERS"] += fmt::format("{}{}", number > 1 ? " " : "", number);
        }
    }
    if (number == 0) {
        fail("every check is off, so the script would do nothing");
    }

    static const RE2 untilPlaceholder("(?s)(.*?)%([A-Z_]{6,})%");
    std::string script;
    re2::StringPiece rest(resource("health-script.sh"));
    for (std::string before, name; RE2::Consume(&rest, untilPlaceholder, &before, &name);) {
        script += before + parts.at(name);
    }
    return script + std::string(rest);
}

void writeHealthScript(const std::filesystem::path& path, const CheckList& list, std::string_view scheduler) {
    using enum std::filesystem::perms;
    writeFile(path, healthScript(list, scheduler));
    std::error_code ignored;
    const auto mode = std::filesystem::status(path, ignored).permissions();
    const auto ifHas = [&](auto read, auto run) { return (mode & read) == none ? none : run; };
    std::filesystem::permissions(path,
                                 owner_exec | ifHas(group_read, group_exec) | ifHas(others_read, others_exec),
                                 std::filesystem::perm_options::add, ignored);
}

} // namespace faultline::catalog
