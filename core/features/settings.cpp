#include "core/features/settings.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/feature.h"

#include <algorithm>

namespace faultline {
namespace {

/// By the first word of their keys. Those of any other word come after these, and before the last.
constexpr auto groups = std::to_array<Term>({{"sku", "Outliers"},
                                             {"topology", "Nodes and topology"},
                                             {"outliers", "Outliers"},
                                             {"nccl", "NCCL and bisection"},
                                             {"bisect", "NCCL and bisection"},
                                             {"nodes", "Nodes and topology"},
                                             {"logs", "Logs and time"},
                                             {"clock", "Logs and time"},
                                             {"display", "Logs and time"},
                                             {"failures", "Failures"},
                                             {"correlation", "Failures"},
                                             {"verdicts", "Verdicts"},
                                             {"site", "Verdicts"},
                                             {"blackholes", "Jobs"},
                                             {"replay", "Jobs"},
                                             {"health", "Jobs"},
                                             {"prediction", "Prediction"},
                                             {"telemetry", "Telemetry"},
                                             {"test", "Outliers"}});

std::string_view prefixOf(const Setting& setting) {
    return setting.key.substr(0, setting.key.find('.'));
}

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
        std::ranges::stable_sort(list, {}, [](const Setting* each) {
            return std::pair(prefixOf(*each) == groups.back().key,
                             std::ranges::find(groups, prefixOf(*each), &Term::key));
        });
        return list;
    }();
    return all;
}

std::string_view groupOf(const Setting& setting) {
    const auto* found = std::ranges::find(groups, prefixOf(setting), &Term::key);
    return found == groups.end() ? "Other" : found->label;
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
