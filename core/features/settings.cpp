#include "core/features/settings.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/feature.h"

#include <algorithm>

namespace faultline {
namespace {

Value typed(const Setting& setting, std::string_view value) {
    if (value.empty()) {
        return {};
    }
    return setting.type == Setting::Type::number ? Value(parseNumber(value)) : Value(value);
}

} // namespace

std::span<const Setting* const> allSettings() {
    static const auto all = [] {
        std::vector<const Setting*> list;
        for (const auto* feature : allFeatures()) {
            append(list, feature->settings);
        }
        append(list, setting::ofCase);
        // A prefix that is not named here comes after those that are, and before the settings of single
        // tests.
        const auto order =
            words("sku topology outliers nccl bisect nodes logs clock failures correlation verdicts "
                  "blackholes replay health prediction telemetry");
        std::ranges::stable_sort(list, {}, [&](const Setting* each) {
            const auto prefix = each->key.substr(0, each->key.find('.'));
            return std::pair(prefix == "test", std::ranges::find(order, prefix) - order.begin());
        });
        return list;
    }();
    return all;
}

const Setting* findSetting(std::string_view key) {
    const auto found = std::ranges::find_if(
        allSettings(), [&](const Setting* each) { return each->subjectIn(key).has_value(); });
    return found == allSettings().end() ? nullptr : *found;
}

void setByKey(Settings& settings, std::string_view key, std::string_view value) {
    const auto* setting = findSetting(key);
    if (setting == nullptr) {
        fail("there is no setting called '{}': `faultline settings` lists them", key);
    }
    settings.set(*setting, value, setting->subjectIn(key).value());
}

Table describe(const Settings& settings) {
    std::vector<Value::List> rows;
    const auto add = [&](std::string_view key, const Setting& setting, std::string_view value) {
        rows.push_back(
            {key, typed(setting, value), typed(setting, setting.fallback), setting.range(), setting.help});
    };
    for (const auto* setting : allSettings()) {
        add(setting->key, *setting, settings.text(*setting));
        for (const auto& [key, value] : settings.chosen()) {
            if (key != setting->key && setting->subjectIn(key)) {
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
