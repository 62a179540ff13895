#pragma once

#include <string>
#include <string_view>

// Plain explanations of the short terms in labels and sentences, such as GHR, MAD and q.
namespace faultline {

/// Empty unless the word is such a term.
std::string_view meaningOf(std::string_view word);
/// `help`, and then a paragraph for each such term in `label`.
std::string withMeanings(std::string help, std::string_view label);

} // namespace faultline
