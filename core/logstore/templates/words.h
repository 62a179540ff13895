#pragma once

#include <string_view>
#include <vector>

namespace faultline::templates {

struct Word {
    enum class Role : std::uint8_t {
        /// A number, a path, an address, a date or a user.
        variable,
        /// It becomes a variable if many other words are seen in its place.
        plain,
        /// It is what the message says: a key, a code, or an outcome such as "failed".
        fixed
    };
    /// A part of the message.
    std::string_view text;
    Role role = Role::plain;
};

/// The words of a shape's message, without the punctuation between them.
std::vector<Word> wordsOf(std::string_view message);

} // namespace faultline::templates
