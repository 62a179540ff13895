#include "tests/support/odd_lines.h"

#include "tests/support/log_samples.h"

#include <fmt/format.h>

#include <array>

namespace faultline::testing {
namespace {

std::string someOf(stats::Random& random, std::string_view characters, std::size_t most) {
    std::string text(1 + random.below(most), ' ');
    std::ranges::generate(text, [&] { return characters[random.below(characters.size())]; });
    return text;
}

std::string oddVariable(stats::Random& random, char kind, std::size_t line) {
    switch (kind) {
    case 's': return someOf(random, "0017", 3);
    case 'n': return someOf(random, "0123456789", 9);
    case 'h': return someOf(random, "09", 45);
    case 'x': return someOf(random, "0123abcF", 12);
    case 'c': return std::to_string(99'990 + (3 * line));
    default: return someOf(random, "ab", 2);
    }
}

/// Each % and the letter after it is a variable.
std::string oddStatement(stats::Random& random) {
    using namespace std::string_view_literals;
    static constexpr std::array pieces = {
        "%s"sv, "%s.%s.%s"sv, "%n"sv,         "%h"sv,    "0x%x"sv, "%x"sv, "%c"sv,      "%w"sv,
        " "sv,  " "sv,        " Link down"sv, "eth%s"sv, "%sms"sv, ":"sv,  "-"sv,       "\t"sv,
        "k"sv,  "\u212A"sv,   "\u00E9"sv,     "\xFF"sv,  "\0"sv,   "\r"sv, "\x1B[0m"sv, " error "sv};
    std::string statement;
    for (auto count = random.below(9); count > 0; --count) {
        statement += pieces.at(random.below(pieces.size()));
    }
    return statement;
}

} // namespace

std::string oddSyslog(stats::Random& random, std::size_t lines) {
    std::vector<std::string> statements(1 + random.below(12));
    std::ranges::generate(statements, [&] { return oddStatement(random); });
    std::string text = syslogOf(300);
    for (std::size_t line = 0; line < lines; ++line) {
        const auto statement =
            random.below(10) == 0 ? oddStatement(random) : statements[random.below(statements.size())];
        std::string message;
        for (std::size_t at = 0; at < statement.size(); ++at) {
            message +=
                statement[at] == '%' ? oddVariable(random, statement[++at], line) : statement.substr(at, 1);
        }
        const auto host = fmt::format("n{:02}", random.below(12));
        text += random.below(8) == 0 ? message + "\n"
                                     : syslogLine(static_cast<int>(300 + line), host,
                                                  fmt::format("app[{}]: {}", random.below(200), message));
    }
    // A copy of a growing log stops anywhere.
    text.resize(text.size() - random.below(2));
    return text;
}

} // namespace faultline::testing
