#pragma once

#include <string>
#include <string_view>
#include <vector>

// Text as it is searched for names.
namespace faultline::report {

/// Stands for a template's <*>, and counts as a digit.
inline constexpr char maskedNumber = '\x01';
/// Stands for the ellipsis of text that was cut short.
inline constexpr char cutMark = '\x02';

/// Replaces each <*> with maskedNumber and each ellipsis with cutMark, so that each is one byte.
std::string withMarks(std::string_view text);
std::string withoutMarks(std::string_view text);

constexpr bool isNumeral(char c) {
    return (c >= '0' && c <= '9') || c == maskedNumber;
}

/// Whether the byte belongs to a letter of any script or to a number. False past the end.
bool isInWord(std::string_view text, std::size_t at);
/// The end of the letters and numbers from `at`.
std::size_t endOfWord(std::string_view text, std::size_t at);
/// The end of the letters, or of the digits, from `at`.
std::size_t endOfRun(std::string_view text, std::size_t at);
/// The runs of letters and numbers, as parts of `text`.
std::vector<std::string_view> wordsIn(std::string_view text);

/// The length of an escape whose last letter would run into the next word: \n, \x2d, or a terminal's colour.
std::size_t lengthOfEscape(std::string_view text);

} // namespace faultline::report
