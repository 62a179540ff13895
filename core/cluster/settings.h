#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace faultline {

/// The one declaration of a setting, from which `--set`, the profile and the window's control all come.
struct Setting {
    enum class Type : std::uint8_t { number, choice, text };
    struct Bounds {
        double min = std::numeric_limits<double>::lowest();
        double max = std::numeric_limits<double>::max();
    };
    using Check = void (*)(std::string_view key, std::string_view value);

    /// TEST in a key stands for any test's id, and FILE for a source's name or folder.
    std::string_view key;
    std::string_view label;
    Type type = Type::number;
    /// Empty if it has none.
    std::string_view fallback;
    Bounds bounds;
    /// Separated by '|'.
    std::string_view choices;
    std::string_view help;
    /// For a text: throws if the value is not valid.
    Check check = nullptr;

    /// The key, with `subject` in place of TEST or FILE.
    std::string keyFor(std::string_view subject) const;
    /// The test or file that `given` names, or an empty text if it is just `key`. Absent for another
    /// setting's key.
    std::optional<std::string_view> subjectIn(std::string_view given) const;
    /// For people: "0 to 100", or the choices.
    std::string range() const;
};

constexpr Setting numberSetting(const char* key, const char* label, const char* fallback,
                                Setting::Bounds bounds, const char* help) {
    return {key, label, Setting::Type::number, fallback, bounds, {}, help};
}
constexpr Setting choiceSetting(const char* key, const char* label, const char* fallback, const char* choices,
                                const char* help) {
    return {key, label, Setting::Type::choice, fallback, {}, choices, help};
}
constexpr Setting textSetting(const char* key, const char* label, const char* fallback, const char* help,
                              Setting::Check check = nullptr) {
    return {key, label, Setting::Type::text, fallback, {}, {}, help, check};
}

/// The settings that were chosen; the rest have their defaults. Every value in it is valid.
class Settings {
public:
    using Values = std::map<std::string, std::string, std::less<>>;

    /// Throws for a value out of range. An empty value restores the default. `subject` is the key's test or
    /// file.
    void set(const Setting& setting, std::string_view value, std::string_view subject = {});
    void set(const Setting& setting, double value);
    /// Takes over all that `other` has chosen.
    void merge(const Settings& other);

    /// These two narrow the settings to what a cached stage reads, so that no other setting repeats it.
    Settings only(std::initializer_list<const Setting*> wanted) const;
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

} // namespace faultline
