#include "core/cluster/signature.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/ids.h"

#include <array>

namespace faultline {
namespace severity_names {
namespace {

using enum Severity;
constexpr auto spellings = std::to_array<std::pair<std::string_view, Severity>>({{"info", info},
                                                                                 {"warn", warning},
                                                                                 {"warning", warning},
                                                                                 {"error", error},
                                                                                 {"err", error},
                                                                                 {"debug", debug},
                                                                                 {"notice", notice},
                                                                                 {"fatal", critical},
                                                                                 {"crit", critical},
                                                                                 {"alert", critical},
                                                                                 {"emerg", critical},
                                                                                 {"critical", critical},
                                                                                 {"emergency", critical},
                                                                                 {"severe", error},
                                                                                 {"failure", error},
                                                                                 {"trace", debug},
                                                                                 {"informational", info}});

} // namespace
} // namespace severity_names

Term termOf(Severity severity) {
    static constexpr std::array<Term, severityCount> terms = {{{"debug", "debug"},
                                                               {"info", "info"},
                                                               {"notice", "notice"},
                                                               {"warning", "warning", Tone::warning},
                                                               {"error", "error", Tone::bad},
                                                               {"critical", "critical", Tone::bad}}};
    return terms.at(indexOf(severity));
}

std::optional<Severity> severityNamed(std::string_view name) {
    for (const auto& [spelling, severity] : severity_names::spellings) {
        if (spelling.size() == name.size() && equalsIgnoringCase(spelling, name)) {
            return severity;
        }
    }
    return std::nullopt;
}

std::optional<Severity> severityOfField(std::string_view field) {
    return !field.empty() && field.size() <= 3 && allDigits(field)
               ? severityOfPriority(static_cast<unsigned>(parseInteger(field).value_or(0)))
               : severityNamed(field);
}

std::vector<std::string> spellingsBelow(Severity least) {
    std::vector<std::string> found;
    for (const auto& [spelling, severity] : severity_names::spellings) {
        if (severity < least) {
            found.emplace_back(spelling);
        }
    }
    for (unsigned priority = 7; severityOfPriority(priority) < least; --priority) {
        found.push_back(std::to_string(priority));
    }
    return found;
}

Severity severityOfPriority(unsigned priority) {
    using enum Severity;
    return std::array{critical, critical, critical, error, warning, notice, info, debug}.at(priority % 8);
}

Term termOf(Signature::Cause cause) {
    static constexpr std::array<Term, 4> terms = {{{"none", "no fault"},
                                                   {"application", "application", Tone::notice},
                                                   {"system", "system", Tone::warning},
                                                   {"hardware", "hardware", Tone::bad}}};
    return terms.at(indexOf(cause));
}

} // namespace faultline
