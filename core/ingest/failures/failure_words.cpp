#include "core/ingest/failures/failure_words.h"

#include "core/base/text.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace faultline::ingest {
namespace {

/// "faultStart" and "Fault start" become "fault_start".
std::string snakeCase(std::string_view text) {
    static const RE2 hump("([a-z])([A-Z])");
    std::string spaced(text);
    RE2::GlobalReplace(&spaced, hump, "\\1 \\2");
    return plainName(spaced);
}

struct HeadingRule {
    std::string_view role;
    bool telling;
    RE2 pattern;
};

/// Each matches a heading without its punctuation, its unit or its zone. The likeliest come first.
auto headingRules() {
    const std::string failure =
        "(?:node)?(?:fail|failure|fault|outage|down|downtime|crash|prob|problem|incident)";
    const std::string when = "(?:time|date|datetime|timestamp|ts|at|on|since)";
    const std::string starts = "(?:start|started|begin|began|from|onset)";
    const std::string ends = "(?:end|ended|stop|stopped|finish|finished|until|to|closed?|fixed|cleared)";
    const std::string mended =
        "(?:repaired|restored?|recover|recovered|recovery|resolved|fixed|returned|backup|"
        "returntoservice|backonline)";
    return std::array{
        HeadingRule{"node", false, "(?:failed|affected|compute)?(?:node|host|server|machine)(?:name|list)?"},
        HeadingRule{"node", false,
                    "(?:node|host|server|machine|instance)(?:id|num|number|no|uuid)|nid|cname|xname|vm|"
                    "vmname|instance"},
        HeadingRule{"node", false,
                    "(?:failed|affected|compute)?(?:node|host|server|machine)(?:name)?s|location"},
        HeadingRule{"end", true,
                    failure + ends + when + "?|" + mended + when +
                        "?|(?:up|back|repair)(?:at|on|date)|(?:time|date)(?:up|" + mended + ")"},
        HeadingRule{"duration", true,
                    "downtime|ttr|(?:timeto)?repair(?:time|duration)?|" + failure + "(?:duration|length)"},
        HeadingRule{"time", true,
                    failure + starts + when + "?|(?:failed|crashed|wentdown|" + failure + ")" + when + "?|" +
                        when + "(?:of)?(?:failed|" + failure + ")"},
        HeadingRule{"end", false, "(?:event)?" + ends + when + "?|" + when + ends + "|up|uptime|back"},
        HeadingRule{"time", false, "(?:event)?" + starts + when + "?|" + when + starts + "|since"},
        HeadingRule{"time", false,
                    "(?:event|occurred|detected|reported|opened|created)" + when + "?|" + when +
                        "|when|t|offset|epoch|"},
        HeadingRule{"duration", false, "duration"},
        HeadingRule{"cause", true,
                    "(?:root|likely|" + failure + ")?cause|" + failure +
                        "(?:reason|desc|description|detail|details|mode)"},
        HeadingRule{"cause", false, "reason|why|desc|description|symptom|issue"},
        HeadingRule{"cause", true, failure + "(?:type|kind|name|code)?"},
        HeadingRule{"category", true,
                    failure + "(?:category|class|level)|(?:root)?cause(?:category|class|type)"},
        HeadingRule{"category", false, "category"},
        HeadingRule{"category", false, "level"},
        HeadingRule{"category", false, "class|classification|type|kind|component|subsystem"},
        HeadingRule{"note", false, "error|errortype|comments?|notes?|details?|summary|message"}};
}

} // namespace

FailureHeading failureHeading(std::string_view heading) {
    static const auto rules = headingRules();
    static const RE2 aside(R"(\s*[(\[].*)");
    static const RE2 unit(
        "(?:^|_)(?:in_)?(?:ms|s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|d|days?|utc|local|"
        "epoch|unix|iso|offset)$");
    // A nested key, such as "fault_type.Desc", is known by its last part, or else by the whole.
    const auto dot = heading.rfind('.');
    for (const auto part : {dot == std::string_view::npos ? heading : heading.substr(dot + 1), heading}) {
        std::string name(part);
        RE2::Replace(&name, aside, "");
        name = snakeCase(name);
        if (name.empty()) {
            continue;
        }
        while (RE2::Replace(&name, unit, "")) {
        }
        std::erase(name, '_');
        for (std::size_t rank = 0; rank < rules.size(); ++rank) {
            if (RE2::FullMatch(name, rules.at(rank).pattern)) {
                return {rules.at(rank).role, rank,
                        rules.at(rank).telling || (part != heading && speaksOfFailure(heading))};
            }
        }
    }
    return {};
}

bool speaksOfFailure(std::string_view text) {
    static const RE2 failure("(?:^|_)(?:fail|fault|outage|down(?:time)?(?:_|$)|crash|offline|repair)");
    return RE2::PartialMatch(snakeCase(text), failure);
}

std::optional<Edge> edgeOf(std::string_view cell) {
    static const RE2 ends(
        "(?:[a-z]+_){0,2}(?:end|ended|stop|up|online|recover|recovered|recovery|repair|repaired|"
        "restored?|resolved?|clear|cleared|fixed|return|returned|resumed?|back)");
    static const RE2 starts(
        "(?:[a-z]+_){0,2}(?:start|started|begin|down|offline|fail|failed|failure|fault|outage|"
        "crash|crashed|raised?|drain|drained)");
    const auto name = snakeCase(cell);
    if (RE2::FullMatch(name, ends)) {
        return Edge::end;
    }
    return RE2::FullMatch(name, starts) ? std::optional(Edge::start) : std::nullopt;
}

bool namesPlannedWork(std::string_view cause) {
    static const RE2 planned("(?i)(?:^|[^a-z])(?:maint(?:enance)?|planned|scheduled)(?:$|[^a-z])");
    static const RE2 denied(
        "(?i)(?:un|not|non)[-_ ]?(?:planned|scheduled)|emergency|fail|fault|crash|error|"
        "(?:^|[^a-z])(?:dead|died|bad|broken?|defect(?:ive)?|degraded|corrupt(?:ed)?|panic(?:ked)?|hung|"
        "leak(?:s|ing)?|overheat(?:ed|ing)?|fell|unresponsive|uncorrectable|xid|rma)(?:$|[^a-z])");
    return RE2::PartialMatch(cause, planned) && !RE2::PartialMatch(cause, denied);
}

std::optional<SpanUnit> spanUnitIn(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, SpanUnit>, 5> spellings = {
        {{"ms millis milliseconds", {"milliseconds", 1e-3}},
         {"s sec secs second seconds", {"seconds", 1}},
         {"min mins minute minutes", {"minutes", 60}},
         {"h hr hrs hour hours", {"hours", 3600}},
         {"d day days", {"days", 86400}}}};
    const auto name = snakeCase(text);
    for (const auto word : split(name, '_')) {
        for (const auto& [names, unit] : spellings) {
            if (std::ranges::count(words(names), word) > 0) {
                return unit;
            }
        }
    }
    return std::nullopt;
}

} // namespace faultline::ingest
