#include "core/cluster/settings.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"

#include <algorithm>
#include <set>

namespace faultline {
namespace {

/// "TEST" and "FILE" are as long as each other.
constexpr std::size_t placeholderSize = 4;

std::size_t placeholderIn(std::string_view key) {
    return std::min(key.find("TEST"), key.find("FILE"));
}

std::string validated(const Setting& setting, std::string_view key, std::string_view value) {
    if (setting.type == Setting::Type::number) {
        const auto number = parseNumber(trim(value));
        if (!number) {
            fail("{} must be a number, not '{}'", key, value);
        }
        if (*number < setting.bounds.min || *number > setting.bounds.max) {
            fail("{} must be from {}, not {}", key, setting.range(), value);
        }
        return exactNumber(*number);
    }
    if (setting.type == Setting::Type::choice) {
        if (std::ranges::count(split(setting.choices, '|'), lower(value)) == 0) {
            fail("{} must be one of {}, not '{}'", key, setting.choices, value);
        }
        return lower(value);
    }
    if (setting.check != nullptr) {
        setting.check(key, value);
    }
    return std::string(value);
}

} // namespace

std::string Setting::keyFor(std::string_view subject) const {
    std::string filled(key);
    const auto at = placeholderIn(key);
    return at == std::string::npos ? filled : filled.replace(at, placeholderSize, subject);
}

std::optional<std::string_view> Setting::subjectIn(std::string_view given) const {
    const auto at = placeholderIn(key);
    if (at == std::string_view::npos) {
        return given == key ? std::optional(std::string_view()) : std::nullopt;
    }
    const auto ending = key.substr(at + placeholderSize);
    if (given.size() <= at + ending.size() || !given.starts_with(key.substr(0, at)) ||
        !given.ends_with(ending)) {
        return std::nullopt;
    }
    return given.substr(at, given.size() - at - ending.size());
}

std::string Setting::range() const {
    if (type != Type::number) {
        return std::string(choices);
    }
    return bounds.max == Bounds().max ? "" : fmt::format("{} to {}", bounds.min, bounds.max);
}

void Settings::set(const Setting& setting, std::string_view value, std::string_view subject) {
    if (const auto key = setting.keyFor(subject); value.empty()) {
        values_.erase(key);
    } else {
        values_[key] = validated(setting, key, value);
    }
}

void Settings::set(const Setting& setting, double value) {
    set(setting, exactNumber(value));
}

Settings Settings::only(std::initializer_list<const Setting*> wanted) const {
    Settings some = *this;
    std::erase_if(some.values_, [&](const auto& entry) {
        return std::ranges::none_of(
            wanted, [&](const Setting* each) { return each->subjectIn(entry.first).has_value(); });
    });
    return some;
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
    for (const auto* setting :
         {&setting::expected, &setting::warnLine, &setting::ghrLine, &setting::better}) {
        for (const auto& [test, value] : each(*setting)) {
            found.insert(test);
        }
    }
    return {found.begin(), found.end()};
}

std::vector<std::pair<std::string, std::string>> Settings::each(const Setting& setting) const {
    std::vector<std::pair<std::string, std::string>> found;
    for (const auto& [key, value] : values_) {
        if (const auto subject = setting.subjectIn(key)) {
            found.emplace_back(*subject, value);
        }
    }
    return found;
}

} // namespace faultline
