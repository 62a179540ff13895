#pragma once

#include "core/base/phrase.h"
#include "core/base/time.h"

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace faultline {

/// One word of a closed vocabulary: programs get its key, people its label and tone. Both are literals.
struct Term {
    std::string_view key;
    std::string_view label;
    Tone tone = Tone::plain;
};

/// A table's cell or a JSON document. A number that does not exist is null, never NaN.
class Value {
public:
    using List = std::vector<Value>;
    using Record = std::vector<std::pair<std::string, Value>>;
    using Content = std::variant<std::monostate, bool, std::int64_t, double, std::string, Time, Term, Phrase,
                                 List, Record>;

    // Defined out of line: inlined, this variant's special members are most of the build's time.
    Value();
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    Value(double number);
    Value(const char* text);
    Value(std::string_view text);
    Value(std::string text);
    Value(Time time);
    Value(Term term);
    Value(Host host);
    Value(Phrase phrase);
    Value(List list);
    Value(Record record);
    template <std::integral Integer>
    Value(Integer number)
        : content_(std::in_place_type<std::conditional_t<std::same_as<Integer, bool>, bool, std::int64_t>>,
                   number) {}
    template <typename T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

    template <typename Range>
    static Value listOf(const Range& items) {
        return List(items.begin(), items.end());
    }

    const Content& content() const { return content_; }
    template <typename T>
    const T* as() const {
        return std::get_if<T>(&content_);
    }
    bool isNull() const { return as<std::monostate>() != nullptr; }
    std::optional<double> number() const;

    /// A record's field; null if there is none.
    const Value& operator[](std::string_view key) const;
    /// Empty unless this is a list.
    const List& items() const;
    /// Empty unless this is a record.
    const Record& fields() const;

    /// Plain text. With `decimals` it is for people; without, numbers are exact and terms are their keys.
    std::string text(std::optional<int> decimals = std::nullopt) const;

private:
    Content content_;
};

inline Value textOrNull(std::string_view text) {
    return text.empty() ? Value() : Value(text);
}

/// For std::visit with one lambda an alternative.
template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace faultline
