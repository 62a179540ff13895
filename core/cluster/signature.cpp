#include "core/cluster/signature.h"

#include "core/base/text.h"
#include "core/cluster/ids.h"

#include <array>

namespace faultline {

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
    using enum Severity;
    static constexpr auto spellings =
        std::to_array<std::pair<std::string_view, Severity>>({{"info", info},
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
    for (const auto& [spelling, severity] : spellings) {
        if (spelling.size() == name.size() && equalsIgnoringCase(spelling, name)) {
            return severity;
        }
    }
    return std::nullopt;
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
