#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Text for a POSIX shell, in which users' text stays text.
namespace faultline {

std::string shellQuoted(std::string_view word);

/// Splits at blanks and takes quotes off. Nothing is expanded. Throws if a quote is left open.
std::vector<std::string> splitShellWords(std::string_view command);

using Filling = std::pair<std::string, std::string>;

/// Replaces each placeholder with its value, in one pass.
std::string fillTemplate(std::string_view text, std::span<const Filling> fillings);
/// The same, with each value quoted to suit its place: bare, or between single or double quotes.
std::string fillShellTemplate(std::string_view text, std::span<const Filling> fillings);

} // namespace faultline
