#include "core/workbench/profile.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/catalog/baselines.h"
#include "core/catalog/toml.h"
#include "core/cluster/case_settings.h"
#include "core/features/settings.h"

namespace faultline {
namespace {

constexpr std::string_view versionKey = "profile_version";
constexpr int profileVersion = 1;

/// `[outliers]` with `z = -3` is the same as `"outliers.z" = -3`.
void setAll(Settings& settings, const std::string& prefix, const Value& table) {
    for (const auto& [name, value] : table.fields()) {
        if (value.as<Value::Record>() != nullptr) {
            setAll(settings, prefix + name + ".", value);
        } else if (prefix + name != versionKey) {
            setByKey(settings, prefix + name, value.text());
        }
    }
}

} // namespace

void applyProfile(const std::filesystem::path& path, Settings& settings) {
    const auto document = catalog::parseToml(readFile(path), path.string());
    if (document[versionKey].number().value_or(profileVersion) > profileVersion) {
        fail("{}: this profile was saved by a newer Faultline; update to read it", path.string());
    }
    try {
        Settings profile;
        setAll(profile, "", document);
        if (const auto sku = profile.text(setting::sku); !sku.empty()) {
            settings.set(setting::skuDefinition, "");
            if (profile.text(setting::skuDefinition).empty()) {
                catalog::chooseBaseline(profile, sku, catalog::availableBaselines());
            }
        }
        settings.merge(profile);
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

void writeProfile(const std::filesystem::path& path, const Settings& settings) {
    // Defaults are written too, so that the profile judges alike over any case and in any release.
    Settings whole;
    for (const auto* setting : allSettings()) {
        setByKey(whole, setting->key, setting->fallback);
    }
    whole.merge(settings);

    auto text =
        fmt::format("# A Faultline profile: use it with --profile.\n{} = {}\n", versionKey, profileVersion);
    for (const auto& [key, value] : whole.chosen()) {
        const bool isNumber = findSetting(key)->type == Setting::Type::number;
        text +=
            fmt::format("{} = {}\n", catalog::tomlString(key), isNumber ? value : catalog::tomlString(value));
    }
    writeFile(path, text);
}

} // namespace faultline
