#pragma once

#include <span>
#include <string>
#include <string_view>

namespace faultline::templates {

/// The text of the template of `shapes`, all of which hold the words `constants` in that order.
/// Whatever they all share between those words stays as it is.
std::string render(std::span<const std::string_view> constants, std::span<const std::string_view> shapes);

} // namespace faultline::templates
