#include "app/cli/options.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/faults.h"
#include "core/catalog/log_patterns.h"
#include "core/catalog/output_patterns.h"
#include "core/catalog/signatures.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/hostlist.h"
#include "core/features/settings.h"
#include "core/workbench/profile.h"

#include <algorithm>

namespace faultline::cli {
namespace {

std::pair<std::string, std::string> splitAssignment(const std::string& text, std::size_t equals,
                                                    std::string_view form) {
    if (equals == std::string::npos || equals == 0) {
        fail("'{}' must have the form {}", text, form);
    }
    return {std::string(trim(text.substr(0, equals))), text.substr(equals + 1)};
}

} // namespace

Assignment assignmentOption(const std::string& text) {
    auto [role, column] = splitAssignment(text, text.find('='), "ROLE=COLUMN");
    return {lower(role), std::move(column)};
}

std::optional<Time> timeOption(std::string_view name, const std::string& text, const TimeContext& clock) {
    const auto time = parseTime(text, clock);
    if (!time && !text.empty()) {
        fail("{} '{}' is not a time: write it like 2026-03-01 or 2026-03-01T14:30:00Z", name, text);
    }
    return time;
}

ReadingOptions::ReadingOptions(Call& call) {
    call.group("Reading files");
    call.option("--as", options_.format, "FORMAT", "Skip detection; `faultline formats` lists the names");
    call.option("--host", options_.host, "NAME", "The node of a file that does not say");
    call.option("--map", map_, "ROLE=COLUMN",
                "Assign a column: node, gpu, value, time, end, cause, metric, unit, sku, component, part or "
                "a topology level. A+B joins two");
    call.flag("--lower-is-better", options_.lowerIsBetter, "A table's values are times or the like");
    call.option("--tz", options_.zone, "ZONE", "The zone of times that lack one (default UTC)");
    call.option("--year", year_, "N", "The year of times that lack one");
    call.option("--decimal", decimal_, "point|comma",
                "The decimal mark, where a table's numbers do not tell");
    call.option("--dates", dates_, "dmy|mdy",
                "The order of day and month, where a table's dates do not tell");
    call.option("--log-formats", patternFile_, "FILE", "Log formats of your own, each a regular expression");
    call.option("--origin", options_.origin, "DATE", "The moment that a table's offsets count from");
    call.option("--offset-unit", options_.offsetUnit, "ms|s|min|h|d",
                "The unit of those offsets, where their heading does not tell");
}

ReadOptions ReadingOptions::get() const {
    auto options = options_;
    const auto named = readOptionsFrom(Value::Record{{"decimal", decimal_}, {"dates", dates_}});
    options.decimal = named.decimal;
    options.dateOrder = named.dateOrder;
    if (!patternFile_.empty()) {
        options.patterns = catalog::readLogPatterns(patternFile_);
    }
    if (!year_.empty()) {
        const auto year = parseInteger(year_).value_or(0);
        if (year < 1970 || year > 9999) {
            fail("--year must be a year such as 2026, not '{}'", year_);
        }
        options.year = static_cast<int>(year);
    }
    options.map = mapped(map_, assignmentOption);
    return options;
}

SettingOptions::SettingOptions(Call& call) {
    call.group("Settings");
    call.option(
        "--sku", sku_, "NAME",
        "The baseline: gb300, gb200, h100, h200, a full Azure name, or one of yours; none for peers only");
    call.option("--baselines", baselineFile_, "FILE", "A further file of baselines");
    call.option("--signatures", signatureFile_, "FILE", "Signatures of your own, for lines of logs");
    call.option("--job-patterns", outputPatternFile_, "FILE",
                "Your own patterns for the lines of job output, in TOML");
    call.option("--faults", faultFile_, "FILE",
                "Your own changes to the faults: their classes, remedies and commands");
    call.option("--profile", profile_, "FILE", "Settings saved earlier");
    call.option("--set", assignments_, "KEY=VALUE", "Any setting; `faultline settings` lists them");
}

void SettingOptions::apply(Settings& settings) const {
    if (!profile_.empty()) {
        applyProfile(profile_, settings);
    }
    if (!signatureFile_.empty()) {
        catalog::chooseSignatures(settings, signatureFile_);
    }
    if (!outputPatternFile_.empty()) {
        catalog::chooseOutputPatterns(settings, outputPatternFile_);
    }
    if (!faultFile_.empty()) {
        catalog::chooseFaults(settings, faultFile_);
    }
    const auto choose = [&](const std::string& name) {
        catalog::chooseBaseline(settings, name == "none" ? "" : name, baselines());
    };
    if (!sku_.empty()) {
        choose(sku_);
    }
    for (const auto& text : assignments_) {
        const auto [key, value] = splitAssignment(text, text.find('='), "KEY=VALUE");
        if (key == setting::sku.key) {
            choose(value);
        } else {
            setByKey(settings, key, value);
        }
    }
}

ScopeOptions::ScopeOptions(Call& call) {
    call.group("Selection");
    call.option("--nodes", hostlists_, "HOSTLIST", "Only these nodes");
    call.option("--rack", racks_, "NAME",
                "Only this rack, or any other group of the topology; with --nodes, both");
    call.option("--since", since_, "TIME", "Leave out what is dated earlier");
    call.option("--until", until_, "TIME", "Leave out what is dated later");
}

Scope ScopeOptions::get(const TimeContext& clock) const {
    Scope scope{timeOption("--since", since_, clock), timeOption("--until", until_, clock),
                expandHostlist(join(hostlists_, ","))};
    if (scope.since && scope.until && scope.since > scope.until) {
        fail("--since {} is after --until {}", since_, until_);
    }
    if (!hostlists_.empty() && scope.nodes.empty()) {
        fail("--nodes names no node");
    }
    return scope;
}

std::vector<GroupName> ScopeOptions::racksIn(const Snapshot& snapshot) const {
    const auto& topology = snapshot.topology();
    auto levels = topology.levels();
    if (const auto rack = topology.rackLevel()) {
        levels.insert(levels.begin(), topology.levels()[*rack]);
    }
    std::vector<GroupName> groups;
    for (const auto& name : racks_) {
        const auto level = std::ranges::find_if(
            levels, [&](const auto& each) { return topology.find(each, name).has_value(); });
        if (level == levels.end()) {
            fail("--rack: the input's topology has no '{}'", name);
        }
        groups.push_back({*level, name});
    }
    return groups;
}

Gate::Gate(Call& call) {
    call.group("Options");
    call.option("--fail-on", level_, "warning|ghr", "Exit with 1 if anything is this bad or worse");
}

int Gate::status(bool anyGhr, bool anyWarning) const {
    return (!level_.empty() && anyGhr) || (level_ == "warning" && anyWarning) ? exitGateMatched : exitDone;
}

int Gate::status(const outliers::Result& result) const {
    const auto any = [&](outliers::Category category) {
        return std::ranges::any_of(result.tests, [&](const auto& test) { return test->count(category) > 0; });
    };
    return status(any(outliers::Category::ghr), any(outliers::Category::warning));
}

} // namespace faultline::cli
