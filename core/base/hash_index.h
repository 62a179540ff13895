#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

namespace faultline {

/// Numbers distinct things from 0 by their 64-bit hashes, in two flat arrays. The caller keeps the things.
class HashIndex {
public:
    std::uint32_t size() const { return static_cast<std::uint32_t>(hashes_.size()); }

    void reserve(std::size_t count) {
        if (2 * count <= slots_.size()) {
            return;
        }
        slots_.assign(std::bit_ceil(2 * count), vacant);
        hashes_.reserve(slots_.size() / 2);
        for (std::uint32_t number = 0; number < size(); ++number) {
            slots_[slotOf(hashes_[number], [](std::uint32_t) { return false; })] = number;
        }
    }

    /// The number of the thing, which is the old size() if it is new. `isSame` is asked about the numbers
    /// that have the same hash.
    std::uint32_t add(std::uint64_t hash, auto isSame) {
        reserve(hashes_.size() + 1);
        auto& slot = slots_[slotOf(hash, isSame)];
        if (slot == vacant) {
            slot = size();
            hashes_.push_back(hash);
        }
        return slot;
    }

    // For things that are the same if their hashes are.
    std::uint32_t add(std::uint64_t hash) { return add(hash, always); }
    std::optional<std::uint32_t> find(std::uint64_t hash) const {
        const auto slot = slots_[slotOf(hash, always)];
        return slot == vacant ? std::nullopt : std::optional(slot);
    }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    static constexpr auto always = [](std::uint32_t) { return true; };

    std::size_t slotOf(std::uint64_t hash, auto isSame) const {
        const auto mask = slots_.size() - 1;
        for (auto at = (hash ^ (hash >> 32U)) & mask;; at = (at + 1) & mask) {
            if (const auto number = slots_[at];
                number == vacant || (hashes_[number] == hash && isSame(number))) {
                return at;
            }
        }
    }

    /// At most half are in use.
    std::vector<std::uint32_t> slots_ = std::vector(1024, vacant);
    std::vector<std::uint64_t> hashes_;
};

} // namespace faultline
