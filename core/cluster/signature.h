#pragma once

#include "core/base/value.h"

namespace faultline {

/// Syslog's levels, with emerg, alert and crit as one.
enum class Severity : std::uint8_t { debug, info, notice, warning, error, critical };
inline constexpr std::size_t severityCount = 6;

Term termOf(Severity severity);
/// Also takes the spellings of syslog, dmesg and most programs: "err", "WARN", "FATAL".
std::optional<Severity> severityNamed(std::string_view name);
/// As severityNamed(), for a label or a column, which may also hold syslog's priority as a number.
std::optional<Severity> severityOfField(std::string_view field);
/// In lower case, the names and the digits that severityOfField() takes for less than `least`.
std::vector<std::string> spellingsBelow(Severity least);
/// From syslog's priority, with or without its facility.
Severity severityOfPriority(unsigned priority);

/// What a known line of a log means.
struct Signature {
    /// What the line blames.
    enum class Cause : std::uint8_t { none, application, system, hardware };
    /// The event that the line proves. `down` and `up` are about the nodes that the line names, and never
    /// about the machine that wrote it. `trace` is a late line of a crash, such as a stack trace.
    enum class Marks : std::uint8_t { nothing, boot, shutdown, crash, down, up, trace };
    /// `lines` matching lines with one node and title, within `hours`, open `fault`.
    struct Repeats {
        /// 0 if repeats never open a fault.
        std::size_t lines = 0;
        double hours = 0;
        std::string fault;
    };

    /// A value of `closes`, for a BMC's record that ends whatever its sensor had reported.
    static constexpr std::string_view closesItsSensor = "sensor";

    std::string id;
    std::string component;
    std::string title;
    std::string explanation;
    /// Empty if the illness follows from the component.
    std::string illness;
    /// The id of the fault that the line opens; empty for the illness's default fault.
    std::string fault;
    /// The id of a fault that the line ends, or `closesItsSensor`.
    std::string closes;
    Severity severity = Severity::info;
    Cause cause = Cause::none;
    Marks marks = Marks::nothing;
    /// The signature only suggests a severity for a line that states none. The line still counts as unknown.
    bool guess = false;
    std::string pattern;
    std::vector<std::string> examples;
    /// Tests of the pattern's named captures, all of which must pass.
    std::vector<std::string> where;
    /// A pattern that one of the next few lines must match; empty for none.
    std::string followedBy;
    Repeats repeats;
};

Term termOf(Signature::Cause cause);

} // namespace faultline
