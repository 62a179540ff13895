#pragma once

#include "core/present/section.h"

#include <span>

// Plain text for a terminal. Figures are left out.
namespace faultline::report {

std::string toTerminal(const Table& table);
std::string toTerminal(std::span<const Section> sections);

/// With control characters replaced, so that a file's text cannot drive the terminal.
std::string printable(std::string_view text);

} // namespace faultline::report
