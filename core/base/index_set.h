#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <vector>

namespace faultline {

/// Indexes in ascending order. Those that lie close together take two bits each, and others eight bytes.
/// So a set for each node can list the jobs that ran on it, even if every job had thousands of nodes.
class IndexSet {
    /// Bit n stands for `first` + n. Bit 0 is always set.
    struct Word {
        std::uint32_t first = 0;
        std::uint32_t bits = 0;
    };
    static constexpr std::uint32_t wordBits = 32;

public:
    class Iterator {
    public:
        // NOLINTBEGIN(readability-identifier-naming): the standard's names.
        using value_type = std::uint32_t;
        using difference_type = std::ptrdiff_t;
        using iterator_concept = std::bidirectional_iterator_tag;
        // NOLINTEND(readability-identifier-naming)

        Iterator() = default;
        explicit Iterator(const Word* word) : word_(word) {}

        std::uint32_t operator*() const { return word_->first + bit_; }
        bool operator==(const Iterator&) const = default;

        Iterator& operator++() {
            if (const auto higher = word_->bits >> bit_ >> 1U; higher != 0) {
                bit_ += 1 + static_cast<std::uint32_t>(std::countr_zero(higher));
            } else {
                *this = Iterator(word_ + 1);
            }
            return *this;
        }
        Iterator& operator--() {
            const auto lower = bit_ == 0 ? (--word_)->bits : word_->bits & ((1U << bit_) - 1);
            bit_ = wordBits - 1 - static_cast<std::uint32_t>(std::countl_zero(lower));
            return *this;
        }
        Iterator operator++(int) {
            const auto before = *this;
            ++*this;
            return before;
        }
        Iterator operator--(int) {
            const auto before = *this;
            --*this;
            return before;
        }

    private:
        const Word* word_ = nullptr;
        std::uint32_t bit_ = 0;
    };

    /// `index` must be greater than all that the set holds.
    void add(std::uint32_t index) {
        if (!words_.empty() && index - words_.back().first < wordBits) {
            words_.back().bits |= 1U << (index - words_.back().first);
        } else {
            words_.push_back({index, 1});
        }
    }

    bool empty() const { return words_.empty(); }
    Iterator begin() const { return Iterator(words_.data()); }
    Iterator end() const { return Iterator(words_.data() + words_.size()); }

    /// The first index that fails `test`, by binary search. All that pass it must come before all that fail.
    Iterator partitionPoint(auto test) const {
        const auto after = std::ranges::partition_point(words_, test, &Word::first);
        if (after == words_.begin()) {
            return begin();
        }
        const auto* word = &after[-1];
        return std::ranges::find_if_not(++Iterator(word), Iterator(word + 1), test);
    }

private:
    std::vector<Word> words_;
};

} // namespace faultline
