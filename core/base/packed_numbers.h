#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace faultline {

/// A long list of whole numbers that takes little memory, and gives any of them at once. Each group of 128
/// keeps a straight line below its numbers, and their differences from it in as few bits as they need.
class PackedNumbers {
public:
    static constexpr std::size_t groupSize = 128;

    /// Hold it by value in a tight loop, so that the compiler can keep it in registers.
    class Group {
    public:
        /// `at` counts from the start of the whole list.
        std::int64_t operator[](std::size_t at) const {
            static_assert(std::endian::native == std::endian::little);
            const auto place = at % groupSize;
            const auto bit = place * bits_;
            std::uint64_t word = 0;
            std::memcpy(&word, bytes_ + (bit / 8), sizeof word);
            return static_cast<std::int64_t>(start_ + (slope_ * place) + ((word >> (bit % 8)) & mask_));
        }

    private:
        friend class PackedNumbers;
        const std::uint8_t* bytes_ = nullptr;
        std::uint64_t start_ = 0;
        std::uint64_t slope_ = 0;
        std::uint64_t mask_ = 0;
        std::size_t bits_ = 0;
    };

    PackedNumbers() = default;
    /// `fill` is asked for the numbers a part at a time, on any thread and in any order.
    PackedNumbers(std::size_t count,
                  const std::function<void(std::size_t first, std::span<std::int64_t> part)>& fill);
    /// The results of `numberAt` for each index below `count`, worked out on all cores.
    static PackedNumbers of(std::size_t count, auto numberAt) {
        return {count, [&](std::size_t at, std::span<std::int64_t> part) {
                    for (auto& number : part) {
                        number = static_cast<std::int64_t>(numberAt(at++));
                    }
                }};
    }

    void reserve(std::size_t count);
    /// Each call takes memory of its own, so add many at a time.
    void append(std::span<const std::int64_t> numbers);

    std::size_t size() const { return size_; }
    [[gnu::always_inline]] std::int64_t operator[](std::size_t at) const { return groupOf(at)[at]; }
    /// Starts to fetch a number into the processor's cache.
    [[gnu::always_inline]] void prefetch(std::size_t at) const {
        const auto group = groupOf(at);
        __builtin_prefetch(group.bytes_ + (at % groupSize * group.bits_ / 8));
    }
    /// The same for what prefetch() itself must read.
    [[gnu::always_inline]] void prefetchGroup(std::size_t at) const {
        __builtin_prefetch(&groups_[at / groupSize]);
        __builtin_prefetch(&layouts_[at / groupSize]);
    }
    Group groupOf(std::size_t at) const {
        const auto& stored = groups_[at / groupSize];
        Group group;
        group.bytes_ = stored.bytes;
        group.start_ = stored.start;
        group.slope_ = layouts_[at / groupSize].slope;
        group.bits_ = layouts_[at / groupSize].bits;
        group.mask_ = group.bits_ == 64 ? UINT64_MAX : (std::uint64_t{1} << group.bits_) - 1;
        return group;
    }

private:
    struct Stored {
        const std::uint8_t* bytes = nullptr;
        std::uint64_t start = 0;
    };
    /// Apart from the rest, so that no room is lost to alignment.
    struct Layout {
        std::uint32_t slope : 24;
        std::uint32_t bits : 8;
    };
    using Buffer = std::shared_ptr<const std::vector<std::uint8_t>>;
    /// Into the groups from `firstGroup` on, which must be there.
    Buffer pack(std::span<const std::int64_t> numbers, std::size_t firstGroup);
    void resize(std::size_t count);

    std::vector<Stored> groups_;
    std::vector<Layout> layouts_;
    /// They never change, so copies of the list share them.
    std::vector<Buffer> buffers_;
    std::size_t size_ = 0;
};

} // namespace faultline
