#include "core/cluster/pulled.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/ids.h"

#include <fmt/format.h>

#include <numeric>

namespace faultline {
namespace {

/// A part of a file's name. If the text does not fit, a checksum of all of it follows.
std::string fittedIntoPath(const std::string& text) {
    constexpr std::size_t longest = 60;
    const auto fitted = replaceAll(printable(shortened(text, longest)), "/", "_");
    const auto checksum = std::accumulate(text.begin(), text.end(), 0U, [](unsigned sum, char c) {
        return (sum * 16'777'619U) ^ static_cast<unsigned char>(c);
    });
    return fitted == text ? text : fmt::format("{} #{:08x}", fitted, checksum);
}

std::vector<std::string> namesListed(const Value& list) {
    return mapped(list.items(), [](const Value& item) { return item.text(); });
}

} // namespace

Term termOf(Engine engine) {
    static constexpr std::array<Term, allEngines.size()> terms = {
        {{"prometheus", "Prometheus"}, {"loki", "Loki"}, {"clickhouse", "ClickHouse"}}};
    return terms.at(indexOf(engine));
}

std::optional<Engine> engineNamed(std::string_view key) {
    const auto* found = std::ranges::find(allEngines, key, [](Engine each) { return termOf(each).key; });
    return found == allEngines.end() ? std::nullopt : std::optional(*found);
}

bool Pulled::asksSameAs(const Pulled& other) const {
    return std::tie(engine, address, query, step, severity) ==
           std::tie(other.engine, other.address, other.query, other.step, other.severity);
}

std::string Pulled::path() const {
    const auto second = [](Time time) { return formatTime(std::chrono::floor<std::chrono::seconds>(time)); };
    auto name = fittedIntoPath(query);
    if (!slice.nodes.empty()) {
        name += " of " + fittedIntoPath(compressHostlist(slice.nodes));
    } else if (!slice.except.empty()) {
        name += " of all but " + fittedIntoPath(compressHostlist(slice.except));
    }
    if (step > Duration()) {
        name += fmt::format(" every {}s", secondsOf(step));
    } else if (severity > Severity::debug) {
        name += fmt::format(" from {} up", termOf(severity).key);
    }
    return fmt::format("{}/{} {}..{}", address, name, second(slice.span.start), second(slice.span.end));
}

Value toValue(const Pulled& pulled) {
    return Value::Record{{"engine", termOf(pulled.engine)},
                         {"address", pulled.address},
                         {"query", pulled.query},
                         {"since", pulled.slice.span.start},
                         {"until", pulled.slice.span.end},
                         {"nodes", Value::listOf(pulled.slice.nodes)},
                         {"except_nodes", Value::listOf(pulled.slice.except)},
                         {"step_s", pulled.step > Duration() ? Value(secondsOf(pulled.step)) : Value()},
                         {"severity", termOf(pulled.severity)},
                         {"items", pulled.items},
                         {"shortfalls", Value::listOf(pulled.shortfalls)}};
}

std::optional<Pulled> pulledFrom(const Value& value) {
    const auto engine = engineNamed(value["engine"].text());
    if (!engine) {
        return std::nullopt;
    }
    const auto timeAt = [&](std::string_view key) { return parseTime(value[key].text()).value_or(Time()); };
    const auto numberAt = [&](std::string_view key) {
        constexpr double most = 1e12;
        return std::clamp(value[key].number().value_or(0), 0.0, most);
    };
    return Pulled{.engine = *engine,
                  .address = value["address"].text(),
                  .query = value["query"].text(),
                  .step = durationOfSeconds(numberAt("step_s")),
                  .severity = severityNamed(value["severity"].text()).value_or(Severity::debug),
                  .slice = {{timeAt("since"), timeAt("until")},
                            namesListed(value["nodes"]),
                            namesListed(value["except_nodes"])},
                  .items = static_cast<std::uint64_t>(numberAt("items")),
                  .shortfalls = namesListed(value["shortfalls"])};
}

} // namespace faultline
