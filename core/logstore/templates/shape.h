#pragma once

#include <string>
#include <string_view>

// A line's shape is its program, a tab, and its message with the numbers masked. It depends on that line
// alone, so lines can be shaped in any order and on any thread.
namespace faultline::templates {

inline constexpr std::string_view wildcard = "<*>";

/// Shapes lines one after another, without allocating.
class Shaper {
public:
    Shaper();

    /// Valid until the next call. Of a very long message, only the start counts.
    std::string_view shapeOf(std::string_view program, std::string_view message);
    /// The line with every digit as 0, which is far quicker to make. Lines with one outline have one shape,
    /// unless that shape keeps a digit. Valid until the next call.
    std::string_view outlineOf(std::string_view program, std::string_view message);

private:
    std::string buffer_;
    std::string outline_;
};

std::string_view programOf(std::string_view shape);
std::string_view messageOf(std::string_view shape);
/// "program: message", or the message alone where there is no program.
std::string textOf(std::string_view shape);

/// A line that could have had this shape: "program: message", with 0 for every masked number.
/// Signatures are matched against it, so that they can be written as for real lines.
std::string specimenOf(std::string_view shape);
/// For a real line in the form "program[pid]: message".
std::string shapeOfLine(std::string_view line);

} // namespace faultline::templates
