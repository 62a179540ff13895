#include "core/features/bisect/commands.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/shell.h"
#include "core/base/text.h"
#include "core/catalog/baselines.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/nccl_run.h"
#include "core/features/bisect/settings.h"

namespace faultline::bisect {
namespace {

using Fillings = std::vector<Filling>;

const Value& templates() {
    static const auto document =
        catalog::parseToml(catalog::resource("launchers.toml"), "the built-in launchers");
    return document;
}

Fillings fillingsFor(const Bisection& bisection, const Hosts& test, const Settings& settings) {
    constexpr std::size_t commonestGpuCount = 8;
    const auto baseline = catalog::baselineOf(settings);
    const auto gpus = bisection.gpusPerNode > 0
                          ? bisection.gpusPerNode
                          : (baseline ? baseline->gpusPerNode : std::nullopt).value_or(commonestGpuCount);
    const auto slots = mapped(test, [&](const auto& host) { return fmt::format("{}:{}", host, gpus); });
    return {{"{hostlist}", compressHostlist(test)},
            {"{hosts}", join(test, ",")},
            {"{slots}", join(slots, ",")},
            {"{count}", std::to_string(test.size())},
            {"{gpus}", std::to_string(gpus)},
            {"{ranks}", std::to_string(gpus * test.size())},
            {"{program}",
             (bisection.collective.empty() ? std::string(allReduce) : bisection.collective) + "_perf"}};
}

} // namespace

std::vector<std::string> builtInLaunchers() {
    return mapped(templates().fields(), &Value::Record::value_type::first);
}

std::string commandFor(const Bisection& bisection, const Hosts& test, std::size_t number,
                       const Settings& settings) {
    const auto chosen = settings.text(setting::bisectCommand);
    auto fillings = fillingsFor(bisection, test, settings);
    fillings.emplace_back("{output}",
                          fmt::format("bisect-round{}-test{}.out", bisection.rounds.size(), number));
    return fillShellTemplate(templates()[chosen].isNull() ? chosen : templates()[chosen].text(), fillings);
}

std::vector<std::string> launcherArguments(std::string_view launcher, const Bisection& bisection,
                                           const Hosts& test, const Settings& settings) {
    auto arguments = splitShellWords(launcher);
    if (arguments.empty()) {
        fail("the launcher is empty");
    }
    if (contains(arguments[0], "=")) {
        arguments.insert(arguments.begin(), "env");
    }
    const auto fillings = fillingsFor(bisection, test, settings);
    bool namesHosts = false;
    for (auto& word : arguments) {
        const bool hasHosts = contains(word, "{host") || contains(word, "{slots}");
        // A word with a space in it is probably a shell script, in which a host name would run as code.
        if (hasHosts && contains(word, " ")) {
            fail("the launcher has a host placeholder inside '{}': give it as a word of its own, or use the "
                 "hosts that come as arguments",
                 word);
        }
        namesHosts = namesHosts || hasHosts;
        word = fillTemplate(word, fillings);
    }
    if (!namesHosts) {
        arguments.insert(arguments.end(), test.begin(), test.end());
    }
    return arguments;
}

} // namespace faultline::bisect
