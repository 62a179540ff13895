#include "core/cluster/settings.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/node_names.h"
#include "core/cluster/outage_marks.h"
#include "core/cluster/topology.h"

#include <algorithm>
#include <set>

namespace faultline {
namespace {

/// "TEST" and "FILE" are as long as each other.
constexpr std::size_t placeholderSize = 4;

std::size_t placeholderIn(std::string_view key) {
    return std::min(key.find("TEST"), key.find("FILE"));
}

/// The test or file that `key` names, if it is one of this setting's keys for one.
std::optional<std::string_view> subjectIn(std::string_view key, const Setting& setting) {
    const auto at = placeholderIn(setting.key);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    const auto ending = setting.key.substr(at + placeholderSize);
    if (key.size() <= at + ending.size() || !key.starts_with(setting.key.substr(0, at)) ||
        !key.ends_with(ending)) {
        return std::nullopt;
    }
    return key.substr(at, key.size() - at - ending.size());
}

std::string rangeOf(const Setting& setting) {
    if (setting.type != Setting::Type::number) {
        return std::string(setting.choices);
    }
    return setting.max == Setting().max ? "" : fmt::format("{} to {}", setting.min, setting.max);
}

std::string validated(const Setting& setting, std::string_view key, std::string_view value) {
    if (setting.type == Setting::Type::number) {
        const auto number = parseNumber(trim(value));
        if (!number) {
            fail("{} must be a number, not '{}'", key, value);
        }
        if (*number < setting.min || *number > setting.max) {
            fail("{} must be from {}, not {}", key, rangeOf(setting), value);
        }
        return exactNumber(*number);
    }
    if (setting.type == Setting::Type::choice) {
        if (std::ranges::count(split(setting.choices, '|'), lower(value)) == 0) {
            fail("{} must be one of {}, not '{}'", key, setting.choices, value);
        }
        return lower(value);
    }
    if (&setting == &setting::topologyPattern) {
        placeByPattern(value, {});
    } else if (&setting == &setting::reclassified) {
        parseReclassifications(value);
    } else if (&setting == &setting::maintenance) {
        parseMaintenanceWindows(value);
    }
    if (&setting == &setting::aliases) {
        parseAliases(value);
    }
    if (&setting == &setting::clockShift && !parseDuration(value)) {
        fail("{} must be a length of time such as -90s, 15m or 2h, not '{}'", key, value);
    }
    if (&setting == &setting::bootTime && !parseTime(value)) {
        fail("{} must be a time such as 2026-03-01T14:30:00Z, not '{}'", key, value);
    }
    return std::string(value);
}

Value typed(const Setting& setting, std::string_view value) {
    if (value.empty()) {
        return {};
    }
    return setting.type == Setting::Type::number ? Value(parseNumber(value)) : Value(value);
}

} // namespace

std::string Setting::keyFor(std::string_view subject) const {
    std::string filled(key);
    const auto at = placeholderIn(key);
    return at == std::string::npos ? filled : filled.replace(at, placeholderSize, subject);
}

const Setting* findSetting(std::string_view key) {
    const auto found = std::ranges::find_if(setting::all(), [&](const Setting* setting) {
        return setting->key == key || subjectIn(key, *setting);
    });
    return found == setting::all().end() ? nullptr : *found;
}

void Settings::set(std::string_view key, std::string_view value) {
    const auto* setting = findSetting(key);
    if (setting == nullptr) {
        fail("there is no setting called '{}': `faultline settings` lists them", key);
    }
    if (value.empty()) {
        values_.erase(std::string(key));
    } else {
        values_[std::string(key)] = validated(*setting, key, value);
    }
}

void Settings::set(std::string_view key, double value) {
    set(key, exactNumber(value));
}

Settings Settings::startingWith(std::string_view prefix) const {
    Settings some = *this;
    std::erase_if(some.values_, [&](const auto& entry) { return !entry.first.starts_with(prefix); });
    return some;
}

void Settings::merge(const Settings& other) {
    for (const auto& [key, value] : other.values_) {
        values_[key] = value;
    }
}

std::string Settings::text(const Setting& setting, std::string_view test) const {
    const auto found = values_.find(setting.keyFor(test));
    return found == values_.end() ? std::string(setting.fallback) : found->second;
}

std::optional<double> Settings::find(const Setting& setting, std::string_view test) const {
    return parseNumber(text(setting, test));
}

std::vector<std::string> Settings::tests() const {
    std::set<std::string> found;
    for (const auto& [key, value] : values_) {
        if (const auto test = subjectIn(key, *findSetting(key)); test && key.starts_with("test.")) {
            found.emplace(*test);
        }
    }
    return {found.begin(), found.end()};
}

std::vector<std::pair<std::string, std::string>> Settings::each(const Setting& setting) const {
    std::vector<std::pair<std::string, std::string>> found;
    for (const auto& [key, value] : values_) {
        if (const auto subject = subjectIn(key, setting)) {
            found.emplace_back(*subject, value);
        }
    }
    return found;
}

Table describe(const Settings& settings) {
    std::vector<Value::List> rows;
    const auto add = [&](std::string_view key, const Setting& setting, std::string_view value) {
        rows.push_back(
            {key, typed(setting, value), typed(setting, setting.fallback), rangeOf(setting), setting.help});
    };
    for (const auto* setting : setting::all()) {
        add(setting->key, *setting, settings.text(*setting));
        for (const auto& [key, value] : settings.chosen()) {
            if (subjectIn(key, *setting)) {
                add(key, *setting, value);
            }
        }
    }
    return tableOf(
        "Settings",
        {{"key", "Key"}, {"value", "Value"}, {"default", "Default"}, {"range", "Range"}, {"help", "Meaning"}},
        std::move(rows), asManyDecimalsAsNeeded);
}

} // namespace faultline
