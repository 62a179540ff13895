#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>

namespace faultline::catalog {

/// Finds where the values in one line end. That depends on the text before them: in `a,TOKEN=x,b` the comma
/// separates fields, and in `PASSWORD=x,b` it is part of the password.
class ValueReader {
public:
    /// `delimiters` separate fields even before this line has used one.
    ValueReader(std::string_view line, std::string_view delimiters) : line_(line), delimiters_(delimiters) {}

    /// The value that starts at `at`, without its quotes. All calls together take linear time if `at` rises.
    std::string_view valueAt(std::size_t at);

    /// Which of , ; and | this line uses as a table's delimiters would be used.
    static std::string delimitersIn(std::string_view line);

private:
    /// A quote, with the backslashes that one or two enclosing strings have added to escape it.
    struct Quote {
        char mark = 0;
        std::size_t backslashes = 0;
        bool operator==(const Quote&) const = default;
    };

    char byteAt(std::size_t at) const { return at < line_.size() ? line_[at] : '\n'; }
    Quote quoteAt(std::size_t at) const;
    bool& isOpen(Quote quote) { return open_[quote.mark == '"' ? 1 : 0][quote.backslashes]; }
    void readUpTo(std::size_t at);
    std::string_view quotedAt(std::size_t at, Quote quote);
    std::string_view bareAt(std::size_t at);
    bool endsBareValue(std::size_t at, bool isOwnLine, bool takesSpaces);
    bool partsFields(std::size_t at, bool isOwnLine) const;

    std::string_view line_;
    std::string_view delimiters_;
    std::size_t read_ = 0;
    std::bitset<256> seen_;
    std::array<std::array<bool, 4>, 2> open_{};
};

} // namespace faultline::catalog
