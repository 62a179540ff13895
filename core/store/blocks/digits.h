#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

// A run of digits as one number, its code, which also tells how many zeros lead it: "0" to "9" are 0 to 9,
// "00" to "99" are 10 to 109, "000" is 110, and so on. Both ways go eight digits at a time, in one word.
namespace faultline::store::digits {

static_assert(std::endian::native == std::endian::little);

/// A longer run is cut into several.
inline constexpr std::size_t longest = 16;
/// How far past a run the functions here may read or write.
inline constexpr std::size_t slack = 16;

inline constexpr auto powersOfTen = [] {
    std::array<std::uint64_t, 20> powers{1};
    for (std::size_t at = 1; at < powers.size(); ++at) {
        powers.at(at) = 10 * powers.at(at - 1);
    }
    return powers;
}();

/// The code of that many zeros.
inline constexpr auto firstCodes = [] {
    std::array<std::uint64_t, longest + 2> codes{};
    for (std::size_t length = 2; length < codes.size(); ++length) {
        codes.at(length) = codes.at(length - 1) + powersOfTen.at(length - 1);
    }
    return codes;
}();

inline constexpr std::uint64_t eachByte = 0x0101010101010101;

inline std::uint64_t wordAt(const char* text) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof word);
    return word;
}

/// The top bit of each byte that is no digit.
inline std::uint64_t othersIn(std::uint64_t word) {
    word ^= '0' * eachByte;
    return (((word & (0x7F * eachByte)) + (0x76 * eachByte)) | word) & (0x80 * eachByte);
}

/// How many digits the text starts with, up to eight.
inline std::size_t countAt(const char* text) {
    return static_cast<std::size_t>(std::countr_zero(othersIn(wordAt(text)))) / 8;
}

/// Of one to eight digits.
inline std::uint64_t valueAt(const char* text, std::size_t length) {
    auto word = (wordAt(text) & (0x0F * eachByte)) << (8 * (8 - length));
    word = ((word * 10) + (word >> 8U)) & 0x00FF00FF00FF00FFU;
    word = ((word * 100) + (word >> 16U)) & 0x0000FFFF0000FFFFU;
    return ((word * 10'000) + (word >> 32U)) & 0xFFFFFFFFU;
}

struct Run {
    std::uint64_t code = 0;
    std::size_t length = 0;
};

/// The text must start with a digit.
inline Run read(const char* text) {
    auto length = countAt(text);
    auto value = valueAt(text, length);
    if (const auto more = length == 8 ? countAt(text + 8) : 0; more > 0) {
        value = (value * powersOfTen[more]) + valueAt(text + 8, more);
        length += more;
    }
    return {firstCodes[length] + value, length};
}

/// One to eight digits.
inline char* writeValue(char* out, std::uint64_t value, std::size_t length) {
    const auto high = value / 10'000;
    auto word = high | ((value - (high * 10'000)) << 32U);
    const auto hundreds = ((word * 10'486) >> 20U) & 0x0000007F0000007FU;
    word = hundreds | ((word - (hundreds * 100)) << 16U);
    const auto tens = ((word * 103) >> 10U) & 0x000F000F000F000FU;
    word = (tens | ((word - (tens * 10)) << 8U) | ('0' * eachByte)) >> (8 * (8 - length));
    std::memcpy(out, &word, sizeof word);
    return out + length;
}

/// Gives the end of what it wrote.
inline char* write(char* out, std::uint64_t code) {
    // Most numbers of a time have two digits.
    if (const auto value = code - firstCodes[2]; value < 100) {
        out[0] = static_cast<char>('0' + (value / 10));
        out[1] = static_cast<char>('0' + (value % 10));
        return out + 2;
    }
    code = std::min(code, firstCodes.back() - 1);
    // The first code of n digits is (10^n - 10) / 9, and 1233 / 4096 is the logarithm of 2.
    const auto scaled = (9 * code) + 10;
    auto length = (static_cast<std::size_t>(std::bit_width(scaled)) * 1233) >> 12U;
    length -= scaled < powersOfTen[length] ? 1 : 0;
    const auto value = code - firstCodes[length];
    if (length <= 8) {
        return writeValue(out, value, length);
    }
    return writeValue(writeValue(out, value / powersOfTen[8], length - 8), value % powersOfTen[8], 8);
}

} // namespace faultline::store::digits
