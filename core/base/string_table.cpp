#include "core/base/string_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace faultline {

StringTable::Key::Key(std::string_view keyText, std::uint8_t keyTag)
    : text(keyText), tag(keyTag),
      hash(static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size())) + tag) {}

StringTable::StringTable(std::size_t expected) : slots_(std::bit_ceil(2 * expected)) {}

StringTable::Key StringTable::operator[](std::uint32_t number) const {
    const auto& entry = entries_[number];
    return {{texts_.data() + entry.start, entry.length}, entry.tag, entry.hash};
}

std::size_t StringTable::slotOf(const Key& key) const {
    const auto mask = slots_.size() - 1;
    for (std::size_t at = key.hash & mask;; at = (at + 1) & mask) {
        const auto slot = slots_[at];
        // The tag is part of the hash, so equal hashes and texts have equal tags.
        if (slot.entry == vacant || (slot.hash == key.hash && (*this)[slot.entry].text == key.text)) {
            return at;
        }
    }
}

std::uint32_t StringTable::add(const Key& key) {
    auto& slot = slots_[slotOf(key)];
    if (slot.entry != vacant) {
        return slot.entry;
    }
    slot = {key.hash, size()};
    entries_.push_back({static_cast<std::uint32_t>(texts_.size()),
                        static_cast<std::uint32_t>(key.text.size()), key.hash, key.tag});
    texts_ += key.text;
    if (2 * entries_.size() > slots_.size()) {
        grow();
    }
    return size() - 1;
}

void StringTable::grow() {
    slots_.assign(2 * slots_.size(), {});
    for (std::uint32_t number = 0; number < size(); ++number) {
        slots_[slotOf((*this)[number])] = {entries_[number].hash, number};
    }
}

} // namespace faultline
