#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Small operations on UTF-8 text. None depends on the locale.
namespace faultline {

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool isBlank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}
constexpr char lowerLetter(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
bool allDigits(std::string_view text);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts);
bool equalsIgnoringCase(std::string_view a, std::string_view b);

std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits at runs of blanks.
std::vector<std::string_view> words(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);
/// `from` must not be empty. What is put in is not searched again.
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

/// Orders numbers inside names by value, so that n2 comes before n10.
bool naturalLess(std::string_view a, std::string_view b);

/// "1 node", "1,200 nodes", "2 switches", "2 recoveries".
std::string counted(std::size_t count, std::string_view noun);
/// At most `limit` bytes and an ellipsis, cut between characters.
std::string shortened(std::string_view text, std::size_t limit);

std::size_t characterCount(std::string_view text);
bool isAscii(std::string_view bytes);
/// UTF-8 stays as it is; any other byte is read as Windows-1252.
std::string toUtf8(std::string_view bytes);

/// With control characters replaced, so that a file's text cannot drive the terminal.
std::string printable(std::string_view text);

} // namespace faultline
