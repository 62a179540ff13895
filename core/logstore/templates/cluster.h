#pragma once

#include "core/logstore/templates/outline.h"

#include <span>
#include <string>
#include <string_view>

namespace faultline::templates {

struct Templates {
    /// Each has <*> for the parts that vary, and starts with its program if all its lines have the same.
    std::vector<std::string> texts;
    /// For each shape, its place in `texts`.
    std::vector<std::uint32_t> ofShape;
    /// One for each text.
    std::vector<Outline> outlines = {};
};

/// Groups the shapes that one statement of a program would print. `shapes` are sorted and without repeats,
/// so the result depends on which shapes there are, and not on their order or on how often each was seen.
Templates cluster(std::span<const std::string> shapes);
/// The first step of that alone: shapes are one only if they have the very same words.
Templates wordings(std::span<const std::string> shapes);

/// The text of the template of `shapes`, all of which hold the words `constants` in that order.
/// Whatever they all share between those words stays as it is.
std::string render(std::span<const std::string_view> constants, std::span<const std::string_view> shapes);

} // namespace faultline::templates
