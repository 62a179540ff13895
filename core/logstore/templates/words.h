#pragma once

#include <cstdint>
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
/// Replaces `words` with those of the shape's message. With no words to go by, only the same shape is the
/// same message, so the whole shape is then one fixed word.
void readWordsOfShape(std::string_view shape, std::vector<Word>& words);

} // namespace faultline::templates
