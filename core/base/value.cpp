#include "core/base/value.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <cmath>

namespace faultline {

Value::Value() = default;
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value::Value(double number) : content_(std::isfinite(number) ? Content(number) : Content()) {}
Value::Value(const char* text) : content_(std::string(text)) {}
Value::Value(std::string_view text) : content_(std::string(text)) {}
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(Time time) : content_(time) {}
Value::Value(Term term) : content_(term) {}
Value::Value(Host host) : content_(Phrase(std::move(host))) {}
Value::Value(Phrase phrase) : content_(std::move(phrase)) {}
Value::Value(List list) : content_(std::move(list)) {}
Value::Value(Record record) : content_(std::move(record)) {}

std::optional<double> Value::number() const {
    if (const auto* whole = as<std::int64_t>()) {
        return static_cast<double>(*whole);
    }
    const auto* real = as<double>();
    return real != nullptr ? std::optional(*real) : std::nullopt;
}

const Value& Value::operator[](std::string_view key) const {
    static const Value null;
    for (const auto& [name, value] : fields()) {
        if (name == key) {
            return value;
        }
    }
    return null;
}

const Value::List& Value::items() const {
    static const List none;
    const auto* list = as<List>();
    return list != nullptr ? *list : none;
}

const Value::Record& Value::fields() const {
    static const Record none;
    const auto* record = as<Record>();
    return record != nullptr ? *record : none;
}

std::string Value::text(std::optional<int> decimals) const {
    const bool forPeople = decimals.has_value();
    const auto ofList = [&](const List& list) {
        std::vector<std::string> parts;
        parts.reserve(list.size());
        for (const auto& item : list) {
            parts.push_back(item.isNull() && forPeople ? "–" : item.text(decimals));
        }
        return join(parts, "; ");
    };
    const auto ofRecord = [&](const Record& record) {
        std::vector<std::string> parts;
        parts.reserve(record.size());
        for (const auto& [name, value] : record) {
            parts.push_back(name + "=" + value.text(decimals));
        }
        return join(parts, " ");
    };
    return std::visit(
        Overloaded{
            [](std::monostate) { return std::string(); },
            [](bool yes) { return std::string(yes ? "true" : "false"); },
            [&](std::int64_t whole) {
                return forPeople ? formatNumber(static_cast<double>(whole), 0) : std::to_string(whole);
            },
            [&](double real) { return forPeople ? formatNumber(real, *decimals) : exactNumber(real); },
            [](const std::string& plain) { return plain; },
            [&](Time time) { return forPeople ? displayTime(time) : formatTime(time); },
            [&](const Term& term) { return std::string(forPeople ? term.label : term.key); },
            [](const Phrase& phrase) { return phrase.text(); },
            ofList,
            ofRecord,
        },
        content_);
}

} // namespace faultline
