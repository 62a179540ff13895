#include "core/base/packed_numbers.h"

#include "core/base/parallel.h"

#include <algorithm>

namespace faultline {
namespace {

constexpr std::size_t groupsFor(std::size_t count) {
    return (count + PackedNumbers::groupSize - 1) / PackedNumbers::groupSize;
}

/// A line that no number of a group lies below, and the bits that the highest above it needs. Sums wrap
/// round.
struct Fit {
    std::uint64_t start = 0;
    std::uint64_t slope = 0;
    std::uint64_t reach = 0;

    unsigned bits() const {
        // A number of more bits, and the up to seven before it in its first byte, would not fit one word.
        constexpr unsigned mostUnaligned = 56;
        const auto needed = static_cast<unsigned>(std::bit_width(reach));
        return needed > mostUnaligned ? 64 : needed;
    }
};

Fit fitWithSlope(std::span<const std::int64_t> numbers, std::uint64_t slope) {
    auto least = INT64_MAX;
    auto greatest = INT64_MIN;
    for (std::uint64_t rise = 0; const auto number : numbers) {
        const auto level = static_cast<std::int64_t>(static_cast<std::uint64_t>(number) - rise);
        least = std::min(least, level);
        greatest = std::max(greatest, level);
        rise += slope;
    }
    return {static_cast<std::uint64_t>(least), slope,
            static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(least)};
}

Fit bestFit(std::span<const std::int64_t> numbers) {
    constexpr std::uint64_t steepest = (1U << 24U) - 1;
    const auto level = fitWithSlope(numbers, 0);
    const auto rise =
        static_cast<std::uint64_t>(numbers.back()) - static_cast<std::uint64_t>(numbers.front());
    if (numbers.back() <= numbers.front() || rise < level.reach / 4 * 3) {
        return level;
    }
    const auto steps = numbers.size() - 1;
    const auto rising = fitWithSlope(numbers, std::min((rise + (steps / 2)) / steps, steepest));
    return rising.reach < level.reach ? rising : level;
}

/// Writes a whole word for each number, so eight more bytes must follow. Gives the end.
std::uint8_t* packGroup(std::span<const std::int64_t> numbers, Fit fit, std::uint8_t* out) {
    const auto bits = fit.bits();
    if (bits == 0) {
        return out;
    }
    std::uint64_t word = 0;
    unsigned used = 0;
    for (const auto number : numbers) {
        word |= (static_cast<std::uint64_t>(number) - fit.start) << used;
        fit.start += fit.slope;
        std::memcpy(out, &word, sizeof word);
        used += bits;
        out += used / 8;
        word = bits == 64 ? 0 : word >> (used / 8 * 8);
        used %= 8;
    }
    return out + (used > 0 ? 1 : 0);
}

} // namespace

PackedNumbers::PackedNumbers(std::size_t count,
                             const std::function<void(std::size_t, std::span<std::int64_t>)>& fill) {
    constexpr std::size_t partSize = 64 * groupSize;
    resize(count);
    buffers_.resize((count + partSize - 1) / partSize);
    parallelFor(buffers_.size(), [&](std::size_t part) {
        const auto first = part * partSize;
        std::vector<std::int64_t> numbers(std::min(partSize, count - first));
        fill(first, numbers);
        buffers_[part] = pack(numbers, first / groupSize);
    });
}

void PackedNumbers::reserve(std::size_t count) {
    groups_.reserve(groupsFor(count));
    layouts_.reserve(groupsFor(count));
}

void PackedNumbers::resize(std::size_t count) {
    size_ = count;
    groups_.resize(groupsFor(count));
    layouts_.resize(groupsFor(count));
}

void PackedNumbers::append(std::span<const std::int64_t> numbers) {
    const auto appendGroups = [&](std::span<const std::int64_t> more) {
        const auto firstGroup = size_ / groupSize;
        resize((firstGroup * groupSize) + more.size());
        buffers_.push_back(pack(more, firstGroup));
    };
    if (const auto begun = size_ % groupSize; begun > 0 && !numbers.empty()) {
        std::vector<std::int64_t> group;
        for (auto at = size_ - begun; at < size_; ++at) {
            group.push_back((*this)[at]);
        }
        const auto added = numbers.first(std::min(numbers.size(), groupSize - begun));
        group.insert(group.end(), added.begin(), added.end());
        appendGroups(group);
        numbers = numbers.subspan(added.size());
    }
    if (!numbers.empty()) {
        appendGroups(numbers);
    }
}

PackedNumbers::Buffer PackedNumbers::pack(std::span<const std::int64_t> numbers, std::size_t firstGroup) {
    const auto groupAt = [&](std::size_t group) {
        return numbers.subspan(group * groupSize, std::min(groupSize, numbers.size() - (group * groupSize)));
    };
    std::size_t bytes = sizeof(std::uint64_t);
    std::vector<Fit> fits(groupsFor(numbers.size()));
    for (std::size_t group = 0; group < fits.size(); ++group) {
        fits[group] = bestFit(groupAt(group));
        bytes += ((groupAt(group).size() * fits[group].bits()) + 7) / 8;
    }
    auto buffer = std::make_shared<std::vector<std::uint8_t>>(bytes);
    auto* out = buffer->data();
    for (std::size_t group = 0; group < fits.size(); ++group) {
        const auto& fit = fits[group];
        groups_[firstGroup + group] = {out, fit.start};
        layouts_[firstGroup + group] = {static_cast<std::uint32_t>(fit.slope) & 0xFFFFFFU,
                                        fit.bits() & 0xFFU};
        out = packGroup(groupAt(group), fit, out);
    }
    return buffer;
}

} // namespace faultline
