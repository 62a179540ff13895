#include "core/catalog/toml.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <toml++/toml.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

Value fromNode(const toml::node& node) {
    if (const auto* table = node.as_table()) {
        return mapped(*table, [](const auto& field) {
            return std::pair(std::string(field.first.str()), fromNode(field.second));
        });
    }
    if (const auto* array = node.as_array()) {
        return mapped(*array, fromNode);
    }
    if (node.is_boolean()) {
        return node.value<bool>();
    }
    return node.is_number() ? Value(node.value<double>()) : Value(node.value<std::string>());
}

} // namespace

Value parseToml(std::string_view text, std::string_view origin) {
    try {
        return fromNode(toml::parse(text));
    } catch (const toml::parse_error& error) {
        fail("{}:{}: not valid TOML: {}", origin, error.source().begin.line, error.description());
    }
}

void refuseUnknownKeys(const Value& table, std::string_view known) {
    const auto keys = words(known);
    for (const auto& [key, value] : table.fields()) {
        if (std::ranges::find(keys, key) == keys.end()) {
            fail("'{}' is not one of its keys: {}", key, known);
        }
    }
}

std::optional<std::size_t> indexOfChoice(const Value& entry, std::string_view key, std::string_view names) {
    if (entry[key].isNull()) {
        return std::nullopt;
    }
    const auto all = words(names);
    const auto found = std::ranges::find(all, entry[key].text());
    if (found == all.end()) {
        fail("{} must be one of {}, not '{}'", key, names, entry[key].text());
    }
    return static_cast<std::size_t>(found - all.begin());
}

std::vector<std::string> textsOf(const Value& oneOrMany) {
    const bool isSingle = oneOrMany.as<Value::List>() == nullptr && !oneOrMany.isNull();
    return mapped(isSingle ? Value::List{oneOrMany} : oneOrMany.items(),
                  [](const Value& item) { return item.text(); });
}

std::string tomlString(std::string_view text) {
    // JSON's escapes are all TOML's too.
    return toJson(text);
}

} // namespace faultline::catalog
