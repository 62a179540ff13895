#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace faultline {

// Positions in the lists of one snapshot. They change with every import: never store one in a case.
enum class NodeId : std::uint32_t {};
enum class GpuId : std::uint32_t { none };
enum class TextId : std::uint32_t { none };
enum class GroupId : std::uint32_t {};
enum class RunId : std::uint32_t {};

/// A source's row in the case.
enum class SourceId : std::uint32_t {};

template <typename Id>
    requires std::is_enum_v<Id>
constexpr std::size_t indexOf(Id id) {
    return static_cast<std::size_t>(id);
}

template <typename Id>
constexpr Id idAt(std::size_t index) {
    return static_cast<Id>(index);
}

/// Counted from 1, as editors do.
using LineNumber = std::uint64_t;

/// The line that a claim rests on.
struct Evidence {
    SourceId source{};
    LineNumber line = 0;

    bool operator==(const Evidence&) const = default;
};

/// The thing that a row, point or cell stands for, and that a click on it selects.
struct Ref {
    enum class Kind : std::uint8_t { none, node, group, run };

    Ref() = default;
    Ref(NodeId node) : kind(Kind::node), id(static_cast<std::uint32_t>(node)) {}
    Ref(GroupId group) : kind(Kind::group), id(static_cast<std::uint32_t>(group)) {}
    Ref(RunId run) : kind(Kind::run), id(static_cast<std::uint32_t>(run)) {}

    explicit operator bool() const { return kind != Kind::none; }
    bool operator==(const Ref&) const = default;

    Kind kind = Kind::none;
    std::uint32_t id = 0;
};

} // namespace faultline
