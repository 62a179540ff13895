#pragma once

#include <optional>
#include <string>
#include <string_view>

// The way back from a shape to the numbers that it masks.
namespace faultline::templates {

/// "program: message" like the shape's specimen, but with the message's own numbers. `raw` is the line in its
/// file, with whatever stamp and host stand before the message, or a JSON record that holds it. Absent if no
/// part of `raw` has the shape.
std::optional<std::string> lineAsWritten(std::string_view shape, std::string_view raw);

/// An RE2 expression that matches the specimens of the lines which `pattern` matches as written: a named
/// capture stands for anything, and a number or an address also for its mask.
std::string patternForSpecimens(std::string_view pattern);

} // namespace faultline::templates
