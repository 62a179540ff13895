#pragma once

#include <variant>

namespace faultline {

/// A std::variant whose copies, moves and destructor are compiled once, in one_of.cpp, which names each use.
/// For the large variants of figures and sections, they were a quarter of the code in every file that
/// described a result.
template <typename... Kinds>
struct OneOf : std::variant<Kinds...> {
    using std::variant<Kinds...>::variant;

    OneOf();
    OneOf(const OneOf& other);
    OneOf(OneOf&& other) noexcept;
    OneOf& operator=(const OneOf& other);
    OneOf& operator=(OneOf&& other) noexcept;
    ~OneOf();
};

} // namespace faultline
