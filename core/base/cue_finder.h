#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Searches for a few hundred short strings (cues) at once, ignoring case, at about one cycle a byte.
class CueFinder {
public:
    /// A shorter cue would give a candidate match nearly everywhere.
    static constexpr std::size_t shortestCue = 3;

    explicit CueFinder(std::span<const std::string> cues);

    /// Where the first cue at or after `from` starts; npos if there is none.
    std::size_t find(std::string_view text, std::size_t from) const;
    /// Calls `action` with the index of each cue that `text` starts with.
    void forEachAtStart(std::string_view text, const auto& action) const {
        for (const auto index : byStart_[slotOf(text)]) {
            if (startsWithCue(text, index)) {
                action(index);
            }
        }
    }

private:
    static std::uint8_t slotOf(std::string_view text);
    void allow(std::string_view cue, std::size_t offset, std::size_t bucket);
    bool startsWithCue(std::string_view text, std::size_t index) const;
    bool isCueAt(std::string_view text, std::size_t at) const;

    std::vector<std::string> cues_;
    /// The cues' indexes, by a hash of their first three bytes.
    std::array<std::vector<std::size_t>, 256> byStart_;
    /// By pair of bytes: for each of three positions, 16 bits that mark the buckets whose cues cannot have it
    /// there.
    std::vector<std::uint64_t> mismatches_;
};

} // namespace faultline
