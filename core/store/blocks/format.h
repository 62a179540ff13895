#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// How a case keeps the text of a log, byte for byte. This is part of the case's format.
//
// A line is cut into its head, which has the time and the host, and its body. Each is stored as a form, which
// is its text with a mark for each variable, and those variables. A block of lines is three blobs, so that a
// reader takes only what it needs:
//
// - forms: the count of lines, whether the last has a line end, and for the heads and then the bodies the
//   count of forms and each with a line end. Then a column of each line's head, and one of its body. Last
//   come the variables that are text, each with a line end.
// - stamps: the first timestamp, their common unit, and a column of the steps from each to the next.
// - numbers: first the basis, the bits and the base of each column, and then their planes, sorted by how many
//   bits each holds.
//
// Variables are in columns: one for each mark of each form, with an entry for each line of that form.
namespace faultline::store {

/// No form holds a digit of its own, so the marks are digits.
namespace mark {
inline constexpr char number = '0';
/// All of a run of letters and digits, such as a hash or a pointer.
inline constexpr char word = '1';
/// A whole head or body, which is too rare to be worth a form.
inline constexpr char anything = '2';
} // namespace mark

/// A block is full at either of these.
inline constexpr std::size_t blockLines = std::size_t{1} << 16U;
inline constexpr std::size_t blockBytes = std::size_t{12} << 20U;
/// Above any block that an import can make.
inline constexpr std::size_t maxBlockLines = std::size_t{1} << 20U;
inline constexpr std::size_t maxBlockBytes = std::size_t{256} << 20U;

/// What the numbers of a column are the differences from. The values are stored in cases.
enum class Basis : std::uint8_t {
    nothing,
    numberBefore,
    // The rest are parts of the line's timestamp, whose digits are so not stored twice.
    microsecond,
    millisecond,
    second,
    minute,
    allSeconds,
    allMicroseconds
};

constexpr std::uint64_t partOfStamp(Basis basis, std::int64_t stamp) {
    const auto micros = static_cast<std::uint64_t>(stamp);
    switch (basis) {
    case Basis::microsecond: return micros % 1'000'000;
    case Basis::millisecond: return micros / 1000 % 1000;
    case Basis::second: return micros / 1'000'000 % 60;
    case Basis::minute: return micros / 60'000'000 % 60;
    case Basis::allSeconds: return micros / 1'000'000;
    case Basis::allMicroseconds: return micros;
    default: return 0;
    }
}

/// One to eight: how many bits a plane of a column holds.
constexpr unsigned bitsOfPlane(unsigned bits, unsigned plane) {
    return bits - (8 * plane) < 8 ? bits - (8 * plane) : 8;
}

struct PackedText {
    std::string forms;
    std::string stamps;
    std::string numbers;
};

/// `heads` has, for each line, where its message starts. Any place gives the same text back, but the right
/// one packs it best.
PackedText packText(std::string text, std::span<const std::uint32_t> heads,
                    std::span<const std::int64_t> stamps);

std::string packStamps(std::span<const std::int64_t> stamps);
/// Absent if the bytes are damaged.
std::optional<std::vector<std::int64_t>> unpackStamps(std::string_view packed, std::size_t lines);

} // namespace faultline::store
