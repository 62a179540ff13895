#include "core/cluster/selection_record.h"

#include "core/base/ranges.h"

namespace faultline {
namespace {

std::vector<std::string> textsIn(const Value& list) {
    return mapped<std::string>(list.items(), [&](const auto& item) { return item.text(); });
}

} // namespace

Value::Record selectionRecord(const Scope& scope, const LineFilter& filter) {
    Value::Record groups;
    for (const auto& [level, name] : scope.groups) {
        groups.emplace_back(level, name);
    }
    Value::Record lines{{"text", filter.query.text},
                        {"regex", filter.query.syntax == TextQuery::Syntax::regex},
                        {"severity", termOf(filter.leastSeverity)},
                        {"templates", Value::listOf(filter.templates)},
                        {"hidden", Value::listOf(filter.hidden)},
                        {"signature", filter.signature}};
    if (!filter.file.empty()) {
        lines.emplace_back("file", filter.file);
    }
    return {{"since", scope.since},
            {"until", scope.until},
            {"nodes", Value::listOf(scope.nodes)},
            {"groups", std::move(groups)},
            {"lines", std::move(lines)}};
}

Scope scopeIn(const Value& record) {
    Scope scope{parseTime(record["since"].text()), parseTime(record["until"].text()),
                textsIn(record["nodes"])};
    for (const auto& [level, name] : record["groups"].fields()) {
        scope.groups.push_back({level, name.text()});
    }
    return scope;
}

LineFilter lineFilterIn(const Value& record) {
    const auto& value = record["lines"];
    return {{value["text"].text(),
             value["regex"].text() == "true" ? TextQuery::Syntax::regex : TextQuery::Syntax::plain},
            severityNamed(value["severity"].text()).value_or(Severity::debug),
            textsIn(value["templates"]),
            textsIn(value["hidden"]),
            value["signature"].text(),
            value["file"].text()};
}

} // namespace faultline
