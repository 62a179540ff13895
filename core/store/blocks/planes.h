#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Numbers as bytes. A column of them is stored in planes: every number's lowest byte, then every number's
// next. Like bytes so stand together, where zstd does well on them.
namespace faultline::store {

/// Small steps either way become small numbers.
constexpr std::uint64_t zigzag(std::uint64_t step) {
    return (step << 1U) ^ (0 - (step >> 63U));
}
constexpr std::uint64_t unzigzag(std::uint64_t code) {
    return (code >> 1U) ^ (0 - (code & 1U));
}

constexpr unsigned planesFor(unsigned bits) {
    return (bits + 7) / 8;
}

/// Seven bits a byte.
inline void appendNumber(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        bytes += static_cast<char>(number | 0x80U);
    }
    bytes += static_cast<char>(number);
}

template <typename Number>
void appendPlane(std::string& bytes, std::span<const Number> numbers, unsigned plane) {
    bytes.resize(bytes.size() + numbers.size());
    std::ranges::transform(numbers, bytes.data() + bytes.size() - numbers.size(), [plane](Number number) {
        return static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * plane));
    });
}

/// Adds a byte that says how many planes the numbers need to the last part, and then each plane as a part.
template <typename Number>
void appendColumn(std::vector<std::string>& parts, const std::vector<Number>& numbers) {
    std::uint64_t anyBits = 0;
    for (const auto number : numbers) {
        anyBits |= static_cast<std::uint64_t>(number);
    }
    const auto planes = planesFor(static_cast<unsigned>(std::bit_width(anyBits)));
    parts.back() += static_cast<char>(planes);
    for (unsigned plane = 0; plane < planes; ++plane) {
        appendPlane(parts.emplace_back(), std::span(numbers), plane);
    }
}

/// Takes back what the functions above wrote. Where the bytes could not have come from them, it gives zeros
/// and stays failed, so that a caller need only ask at the end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    bool failed() const { return failed_; }
    /// It has taken every byte, and never failed.
    bool isDone() const { return !failed_ && rest_.empty(); }
    std::string_view rest() const { return rest_; }

    std::string_view take(std::size_t count) {
        failed_ = failed_ || count > rest_.size();
        const auto taken = rest_.substr(0, failed_ ? 0 : count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// Up to a line end, which it drops.
    std::string_view line() {
        const auto text = take(rest_.find('\n'));
        take(1);
        return text;
    }

    std::uint64_t number(std::uint64_t most = UINT64_MAX) {
        std::uint64_t number = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty() && !failed_; shift += 7) {
            const std::uint64_t byte = static_cast<unsigned char>(take(1)[0]);
            number |= (byte & 0x7FU) << shift;
            if (byte < 0x80 && number <= most) {
                return number;
            }
            failed_ = byte < 0x80;
        }
        failed_ = true;
        return 0;
    }

    template <typename Number>
    std::vector<Number> column(std::size_t count) {
        const auto planes = number(sizeof(Number));
        const auto bytes = take(planes * count);
        std::vector<Number> numbers(count);
        for (std::size_t plane = 0; plane < planes && !failed_; ++plane) {
            addPlane(numbers.data(), reinterpret_cast<const std::uint8_t*>(bytes.data()) + (plane * count),
                     count, 8 * plane);
        }
        return numbers;
    }

private:
    template <typename Number>
    static void addPlane(Number* __restrict numbers, const std::uint8_t* __restrict plane, std::size_t count,
                         std::size_t shift) {
        using Bits = std::make_unsigned_t<Number>;
        for (std::size_t at = 0; at < count; ++at) {
            numbers[at] =
                static_cast<Number>(static_cast<Bits>(numbers[at]) | (static_cast<Bits>(plane[at]) << shift));
        }
    }

    std::string_view rest_;
    bool failed_ = false;
};

} // namespace faultline::store
