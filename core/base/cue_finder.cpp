#include "core/base/cue_finder.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <bit>
#include <cstring>

// A shift-or search that takes two bytes a step. The cues share 16 buckets: eight for those that start on a
// step's first byte, and eight for those that start on its second. Each candidate is then compared in full.
namespace faultline {
namespace {

constexpr std::size_t cueBuckets = 16;
constexpr std::size_t pairsInWindow = 3;
constexpr std::size_t windowBytes = 2 * pairsInWindow;
constexpr std::uint64_t noSuspect = ~std::uint64_t{0} << (cueBuckets * (pairsInWindow - 1));
/// Drops the bit that tells the cases apart, and the one above ASCII.
constexpr unsigned foldedByte = 0x5f;
constexpr unsigned foldedPair = foldedByte * 0x101;

unsigned pairAt(const char* bytes) {
    std::uint16_t pair = 0;
    std::memcpy(&pair, bytes, sizeof pair);
    return pair & foldedPair;
}

} // namespace

CueFinder::CueFinder(std::span<const std::string> cues)
    : mismatches_(foldedPair + 1, ~std::uint64_t{0} >> cueBuckets) {
    for (const auto& cue : cues) {
        byStart_[slotOf(cue)].push_back(cues_.size());
        cues_.push_back(lower(cue));
    }
    auto sorted = cues_;
    std::ranges::for_each(sorted, [](std::string& cue) { cue.resize(std::min(cue.size(), windowBytes)); });
    std::ranges::sort(sorted, {}, [](const std::string& cue) { return std::pair(cue.size(), cue); });
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
    // A bucket filters only as well as its shortest cue, so cues are grouped by length, short ones thinly.
    const auto weightOf = [](const std::string& cue) -> std::size_t { return cue.size() == 3 ? 3 : 1; };
    const auto total = sumOf(sorted, weightOf);
    for (std::size_t sum = 0; const auto& cue : sorted) {
        const auto bucket = sum * (cueBuckets / 2) / total;
        allow(cue, 0, bucket + cueBuckets / 2);
        allow(cue, 1, bucket);
        sum += weightOf(cue);
    }
}

void CueFinder::allow(std::string_view cue, std::size_t offset, std::size_t bucket) {
    const auto bytesAt = [&](std::size_t at) {
        if (at >= offset && at - offset < cue.size()) {
            return std::string(1, cue[at - offset]);
        }
        std::string any;
        for (char byte = 0; byte < 0x20; ++byte) {
            any += {byte, static_cast<char>(byte | 0x40)};
        }
        return any;
    };
    for (std::size_t place = 0; place < pairsInWindow; ++place) {
        const auto seconds = bytesAt(2 * place + 1);
        for (const char first : bytesAt(2 * place)) {
            for (const char second : seconds) {
                const std::array pair = {first, second};
                mismatches_[pairAt(pair.data())] &= ~(std::uint64_t{1} << (cueBuckets * place + bucket));
            }
        }
    }
}

std::uint8_t CueFinder::slotOf(std::string_view text) {
    return text.size() < shortestCue
               ? 0
               : static_cast<std::uint8_t>((text[0] & 31) * 61 + (text[1] & 31) * 13 + (text[2] & 31));
}

bool CueFinder::startsWithCue(std::string_view text, std::size_t index) const {
    return std::ranges::equal(text.substr(0, cues_[index].size()), cues_[index], {}, lowerLetter);
}

bool CueFinder::isCueAt(std::string_view text, std::size_t at) const {
    return std::ranges::any_of(byStart_[slotOf(text.substr(at))],
                               [&](std::size_t index) { return startsWithCue(text.substr(at), index); });
}

std::size_t CueFinder::find(std::string_view text, std::size_t from) const {
    const auto* const mismatches = mismatches_.data();
    auto state = ~std::uint64_t{0};
    // Takes two steps at once. The state's top 16 bits, which no position uses, then hold the first step's
    // result.
    const auto suspects = [&](const char* bytes) {
        state = (state << (2 * cueBuckets)) |
                ((mismatches[pairAt(bytes)] << cueBuckets) | mismatches[pairAt(bytes + 2)]);
        return state < noSuspect;
    };
    for (auto at = from; at < text.size() + windowBytes; at += 4) {
        while (at + 4 <= text.size() && !suspects(text.data() + at)) {
            at += 4;
        }
        if (at + 4 > text.size()) {
            // The last windows reach past the end of the text, where they are given zeros.
            std::array<char, 4> last{};
            text.substr(std::min(at, text.size())).copy(last.data(), last.size());
            suspects(last.data());
        }
        // Each of the top four bytes marks the candidates at one starting offset.
        for (auto starts = ~state & noSuspect; starts != 0;) {
            const auto byte = static_cast<std::size_t>(std::countl_zero(starts)) / 8;
            if (const auto start = at + 2 + byte - windowBytes; start < text.size() && isCueAt(text, start)) {
                return start;
            }
            starts &= ~std::uint64_t{0} >> (8 * byte + 8);
        }
    }
    return std::string_view::npos;
}

} // namespace faultline
