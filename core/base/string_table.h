#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Numbers distinct texts from 0. It is called twice for every line of a log, so it keeps all texts in one
/// buffer and never allocates for a text that it already has.
class StringTable {
public:
    struct Key {
        /// Texts with different tags are different.
        Key(std::string_view keyText, std::uint8_t keyTag = 0);

        std::string_view text;
        std::uint8_t tag;
        std::uint32_t hash;

    private:
        friend class StringTable;
        Key(std::string_view keyText, std::uint8_t keyTag, std::uint32_t keyHash)
            : text(keyText), tag(keyTag), hash(keyHash) {}
    };

    explicit StringTable(std::size_t expected = 8);

    std::uint32_t add(const Key& key);
    bool has(const Key& key) const { return slots_[slotOf(key)].entry != vacant; }
    /// Valid until the next add().
    Key operator[](std::uint32_t number) const;
    std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
    std::size_t bytes() const {
        return texts_.size() + (entries_.size() * sizeof(Entry)) + (slots_.size() * sizeof(Slot));
    }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t entry = vacant;
    };
    struct Entry {
        std::uint32_t start = 0;
        std::uint32_t length = 0;
        std::uint32_t hash = 0;
        std::uint8_t tag = 0;
    };

    std::size_t slotOf(const Key& key) const;
    void grow();

    std::string texts_;
    std::vector<Entry> entries_;
    std::vector<Slot> slots_;
};

} // namespace faultline
