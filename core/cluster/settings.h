#pragma once

#include "core/cluster/setting_list.h"
#include "core/present/table.h"

#include <map>
#include <optional>
#include <string>

namespace faultline {

/// The settings that were chosen; the rest have their defaults. Every value in it is valid.
class Settings {
public:
    using Values = std::map<std::string, std::string, std::less<>>;

    /// Throws for an unknown key or a value out of range. An empty value restores the default.
    void set(std::string_view key, std::string_view value);
    void set(std::string_view key, double value);
    /// Takes over all that `other` has chosen.
    void merge(const Settings& other);
    /// Only those whose keys start so.
    Settings startingWith(std::string_view prefix) const;

    std::string text(const Setting& setting, std::string_view test = {}) const;
    /// For a setting with a default.
    double number(const Setting& setting) const { return find(setting, {}).value(); }
    std::optional<double> find(const Setting& setting, std::string_view test) const;

    const Values& chosen() const { return values_; }
    /// The tests that have settings of their own.
    std::vector<std::string> tests() const;
    /// Each test or file for which this setting was chosen, with its value.
    std::vector<std::pair<std::string, std::string>> each(const Setting& setting) const;
    bool operator==(const Settings&) const = default;

private:
    Values values_;
};

/// Null for an unknown key.
const Setting* findSetting(std::string_view key);

/// Every setting with its value, default, range and help.
Table describe(const Settings& settings);

} // namespace faultline
