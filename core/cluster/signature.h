#pragma once

#include "core/base/value.h"

namespace faultline {

/// Syslog's levels, with emerg, alert and crit as one.
enum class Severity : std::uint8_t { debug, info, notice, warning, error, critical };
inline constexpr std::size_t severityCount = 6;

Term termOf(Severity severity);
/// Also takes the spellings of syslog, dmesg and most programs: "err", "WARN", "FATAL".
std::optional<Severity> severityNamed(std::string_view name);
/// From syslog's priority, with or without its facility.
Severity severityOfPriority(unsigned priority);

/// What a known line of a log means.
struct Signature {
    /// Whose fault the line shows.
    enum class Cause : std::uint8_t { none, application, system, hardware };
    /// A step in a node's life that the line proves. `down` and `up` are reports: they are about the nodes
    /// that the line names, and never about the machine that wrote it. `trace` is a late line of a crash.
    enum class Marks : std::uint8_t { nothing, boot, shutdown, crash, down, up, trace };
    /// So many lines of one node and title, within so many hours, open a fault of their own.
    struct Repeats {
        /// 0 where they never do.
        std::size_t lines = 0;
        double hours = 0;
        std::string fault;
    };

    /// For a BMC's record that ends whatever its sensor had reported.
    static constexpr std::string_view closesItsSensor = "sensor";

    std::string id;
    std::string component;
    std::string title;
    std::string explanation;
    /// Empty where its component says enough.
    std::string illness;
    /// The id of the fault that the line opens; empty for that of its illness.
    std::string fault;
    /// The id of a fault that the line ends, or `closesItsSensor`.
    std::string closes;
    Severity severity = Severity::info;
    Cause cause = Cause::none;
    Marks marks = Marks::nothing;
    /// It only suggests a severity for a line that states none, and makes no line a known one.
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
