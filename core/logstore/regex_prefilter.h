#pragma once

#include "core/base/cue_finder.h"

#include <optional>

namespace faultline {

/// Tells which of some hundred RE2 expressions a text could match, from the literal texts that each needs.
/// It compiles none of them, so it is ready in a fraction of the time that an RE2::Set takes.
class RegexPrefilter {
public:
    /// Texts in lower case, of which a match holds at least one.
    using AnyOf = std::vector<std::string>;

    explicit RegexPrefilter(std::span<const std::string> regexes);

    /// The places of all the expressions that match somewhere in the text, and of a few others. In order.
    std::vector<std::uint32_t> admitted(std::string_view text) const;

private:
    /// For each expression, all that a match must hold.
    std::vector<std::vector<AnyOf>> needs_;
    /// Those that need no literal text.
    std::vector<std::uint32_t> alwaysAdmitted_;
    /// Searches for the rarest need of each expression.
    std::optional<CueFinder> cues_;
    std::vector<std::vector<std::uint32_t>> regexesOfCue_;
};

} // namespace faultline
