#pragma once

#include <string_view>
#include <vector>

namespace faultline::templates {

/// Cuts an RE2 expression into escapes, classes, counted repetitions, the openings of groups, literal words,
/// and single characters. A word may be joined of several, as "10\.0\.0\.7" and "oom-killer" are.
std::vector<std::string_view> tokensOfRegex(std::string_view regex);

} // namespace faultline::templates
