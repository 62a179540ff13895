#pragma once

#include <span>
#include <string>
#include <vector>

// Pieces of the queries that are sent. Whatever a user or a server has named stays text in them.
namespace faultline::pull {

/// A regular expression, in the syntax of RE2 and Go, for a whole label that names one of these nodes: in any
/// case, and with or without a domain, a port or an adapter. Common parts are written once, so that ten
/// thousand names fit in a URL.
std::string patternOfNodes(std::span<const std::string> names);

/// `name=~"pattern"`, with any operator of PromQL and LogQL.
std::string matcher(std::string_view label, std::string_view test, std::string_view value);

/// A query, cut around its first selector.
struct Selector {
    /// In PromQL, the metric.
    std::string before;
    /// What stands between the braces.
    std::string matchers;
    /// In LogQL, the pipeline.
    std::string after;

    /// The query, with more matchers.
    std::string with(std::vector<std::string> more) const;
};
/// A query without braces is all `before`.
Selector selectorIn(std::string_view query);

/// For ClickHouse: 'text' and `name`.
std::string sqlText(std::string_view text);
std::string sqlName(std::string_view name);

} // namespace faultline::pull
