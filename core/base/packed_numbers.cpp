#include "core/base/packed_numbers.h"

#include "core/base/parallel.h"

#include <algorithm>

namespace faultline {
namespace {

constexpr std::size_t groupsFor(std::size_t count) {
    return (count + PackedNumbers::groupSize - 1) / PackedNumbers::groupSize;
}

/// Writes a whole word for each number, so eight more bytes must follow. Gives the end.
std::uint8_t* packGroup(std::span<const std::int64_t> numbers, std::uint64_t least, unsigned bits,
                        std::uint8_t* out) {
    if (bits == 0) {
        return out;
    }
    std::uint64_t word = 0;
    unsigned used = 0;
    for (const auto number : numbers) {
        word |= (static_cast<std::uint64_t>(number) - least) << used;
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
    bits_.reserve(groupsFor(count));
}

void PackedNumbers::resize(std::size_t count) {
    size_ = count;
    groups_.resize(groupsFor(count));
    bits_.resize(groupsFor(count));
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
    // A number of more bits, and the up to seven before it in its first byte, would not fit one word.
    constexpr unsigned mostUnaligned = 56;
    const auto groupAt = [&](std::size_t group) {
        return numbers.subspan(group * groupSize, std::min(groupSize, numbers.size() - (group * groupSize)));
    };
    std::size_t bytes = sizeof(std::uint64_t);
    for (std::size_t group = 0; group < groupsFor(numbers.size()); ++group) {
        auto least = INT64_MAX;
        auto greatest = INT64_MIN;
        for (const auto number : groupAt(group)) {
            least = std::min(least, number);
            greatest = std::max(greatest, number);
        }
        const auto needed =
            std::bit_width(static_cast<std::uint64_t>(greatest) - static_cast<std::uint64_t>(least));
        const auto bits = static_cast<std::uint8_t>(needed > mostUnaligned ? 64 : needed);
        groups_[firstGroup + group].least = static_cast<std::uint64_t>(least);
        bits_[firstGroup + group] = bits;
        bytes += ((groupAt(group).size() * bits) + 7) / 8;
    }
    auto buffer = std::make_shared<std::vector<std::uint8_t>>(bytes);
    auto* out = buffer->data();
    for (std::size_t group = 0; group < groupsFor(numbers.size()); ++group) {
        auto& stored = groups_[firstGroup + group];
        stored.bytes = out;
        out = packGroup(groupAt(group), stored.least, bits_[firstGroup + group], out);
    }
    return buffer;
}

} // namespace faultline
