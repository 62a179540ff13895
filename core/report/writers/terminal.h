#pragma once

#include "core/present/section.h"

#include <span>

// Plain text for a terminal. Figures are left out.
namespace faultline::report {

std::string toTerminal(const Table& table);
std::string toTerminal(std::span<const Section> sections);

} // namespace faultline::report
