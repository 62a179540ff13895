#pragma once

#include "core/base/text.h"
#include "core/ingest/logs/log_line.h"

// Each function removes something from the front of `text` if it is there, and otherwise leaves `text` alone.
// They replace regular expressions, which would take most of an import's time.
namespace faultline::ingest {

inline bool take(std::string_view& text, char wanted) {
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

inline bool take(std::string_view& text, std::string_view wanted) {
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? wanted.size() : 0);
    return found;
}

inline void skipSpaces(std::string_view& text) {
    while (take(text, ' ') || take(text, '\t')) {
    }
}

/// Removes the text up to the next space, and the spaces after it.
inline std::string_view takeWord(std::string_view& text) {
    const auto word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    skipSpaces(text);
    return word;
}

inline bool takeNumber(std::string_view& text, std::size_t leastDigits, std::size_t mostDigits,
                       std::int64_t& number) {
    std::size_t digits = 0;
    std::int64_t value = 0;
    for (; digits < mostDigits && digits < text.size() && isDigit(text[digits]); ++digits) {
        value = (value * 10) + (text[digits] - '0');
    }
    if (digits < leastDigits) {
        return false;
    }
    number = value;
    text.remove_prefix(digits);
    return true;
}

/// Reads "12.5" as 12,500,000. The decimal point is required.
bool takeSeconds(std::string_view& text, std::int64_t& micros);

/// As takeSeconds(), but refuses ten digits before the point, which must be seconds since 1970.
bool takeUptime(std::string_view& text, std::int64_t& micros);

/// A date and a time: ISO 8601, syslog's "Mar  1 04:05:06", those of `date` and of Apache, or "1772337906.5".
bool takeStamp(std::string_view& text, Stamp& stamp);

/// Syslog's priority, "<34>", as the line's severity.
bool takePriority(std::string_view& text, LogLine& line);

/// "sshd[123]: ", as the line's program.
bool takeTag(std::string_view& text, LogLine& line);

/// "[ 1234.567890] ", which syslog leaves in the kernel's messages.
void skipUptime(std::string_view& text);

/// The "node1: " that pdsh and clush put before each line, as the line's host.
bool takeHostPrefix(std::string_view& text, LogLine& line);

/// Whether a word could be a host's name or address.
bool isHostName(std::string_view word);

} // namespace faultline::ingest
