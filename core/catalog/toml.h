#pragma once

#include "core/model/value.h"

#include <string>
#include <string_view>

namespace faultline::catalog {

/// A TOML document as nested records. Errors name `origin` and the line.
Value parseToml(std::string_view text, std::string_view origin);

/// A quoted string, fit for a TOML key or value.
std::string tomlString(std::string_view text);

} // namespace faultline::catalog
