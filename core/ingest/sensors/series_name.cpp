#include "core/ingest/sensors/series_name.h"

#include "core/base/scanner.h"

#include <algorithm>

namespace faultline::ingest {
namespace series_name {
namespace {

std::optional<std::string> takeQuoted(std::string_view& text) {
    if (!take(text, '"')) {
        return std::nullopt;
    }
    std::string value;
    while (!text.empty() && text[0] != '"') {
        const bool escaped = text.size() > 1 && take(text, '\\');
        value += escaped && text[0] == 'n' ? ' ' : text[0];
        text.remove_prefix(1);
    }
    return take(text, '"') ? std::optional(value) : std::nullopt;
}

std::string_view takeIdentifier(std::string_view& text) {
    const auto* end = std::ranges::find_if_not(
        text, [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == ':'; });
    const auto name =
        text.empty() || isDigit(text[0]) ? std::string_view() : std::string_view(text.begin(), end);
    text.remove_prefix(name.size());
    return name;
}

/// Parses the labels after the opening brace. A metric name that needs quotes is among them, without a value.
bool takeLabels(std::string_view& text, SeriesName& series) {
    for (skipSpaces(text); !take(text, '}'); skipSpaces(text)) {
        const auto name =
            text.starts_with('"') ? takeQuoted(text).value_or("") : std::string(takeIdentifier(text));
        skipSpaces(text);
        if (take(text, '=')) {
            skipSpaces(text);
            auto value = takeQuoted(text);
            if (name.empty() || !value) {
                return false;
            }
            series.labels[name] = std::move(*value);
        } else if (series.metric.empty() && !name.empty()) {
            series.metric = name;
        } else {
            return false;
        }
        skipSpaces(text);
        take(text, ',');
    }
    return true;
}

} // namespace
} // namespace series_name

std::optional<SeriesName> takeSeriesName(std::string_view& text) {
    auto rest = text;
    SeriesName name{std::string(series_name::takeIdentifier(rest))};
    skipSpaces(rest);
    if (take(rest, '{') && !series_name::takeLabels(rest, name)) {
        return std::nullopt;
    }
    text = rest;
    return name;
}

} // namespace faultline::ingest
