// A chunk is a count, a number of decimals, the steps from time to time, and the steps from value to value,
// each as a variable-length integer. Sensors write few decimals, so values are kept as whole numbers of their
// last place wherever that loses nothing, and as their bits elsewhere.
#include "core/store/sample_packing.h"

#include "core/store/compression.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

namespace faultline::store {
namespace {

constexpr std::size_t samplesPerChunk = 65'536;
constexpr std::array powersOfTen = {1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
constexpr std::size_t asBits = powersOfTen.size();

/// Steps wrap around, and small ones of either sign take few bytes.
void appendStep(std::string& bytes, std::uint64_t step) {
    auto rest = (step << 1U) ^ (0 - (step >> 63U));
    for (; rest >= 0x80; rest >>= 7U) {
        bytes += static_cast<char>(rest | 0x80U);
    }
    bytes += static_cast<char>(rest);
}

class StepReader {
public:
    explicit StepReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t next() {
        std::uint64_t folded = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest_.front());
            rest_.remove_prefix(1);
            folded |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                return (folded >> 1U) ^ (0 - (folded & 1U));
            }
        }
        damaged_ = true;
        return 0;
    }
    bool endedWell() const { return !damaged_ && rest_.empty(); }

private:
    std::string_view rest_;
    bool damaged_ = false;
};

std::size_t decimalsOfAll(std::span<const double> values) {
    const auto* found = std::ranges::find_if(powersOfTen, [&](double scale) {
        return std::ranges::all_of(values, [&](double value) {
            return std::abs(value) < 1e9 && std::rint(value * scale) / scale == value;
        });
    });
    return static_cast<std::size_t>(found - powersOfTen.begin());
}

std::string packSampleChunk(std::span<const Time> times, std::span<const double> values) {
    const auto decimals = decimalsOfAll(values);
    std::string bytes;
    appendStep(bytes, times.size());
    appendStep(bytes, decimals);
    std::uint64_t last = 0;
    const auto append = [&](std::uint64_t number) {
        appendStep(bytes, number - std::exchange(last, number));
    };
    for (const auto time : times) {
        append(static_cast<std::uint64_t>(microsOf(time)));
    }
    for (const double value : values) {
        append(decimals == asBits
                   ? std::bit_cast<std::uint64_t>(value)
                   : static_cast<std::uint64_t>(std::llrint(value * powersOfTen.at(decimals))));
    }
    return pack(bytes);
}

} // namespace

std::vector<std::string> packSamples(const Samples& samples) {
    std::vector<std::string> chunks;
    for (std::size_t first = 0; first < samples.times.size(); first += samplesPerChunk) {
        const auto count = std::min(samplesPerChunk, samples.times.size() - first);
        chunks.push_back(packSampleChunk(std::span(samples.times).subspan(first, count),
                                         std::span(samples.values).subspan(first, count)));
    }
    return chunks;
}

bool unpackSamples(std::string_view chunk, Samples& samples) {
    // Far beyond any date, and small enough that no difference of two overflows.
    constexpr std::uint64_t latest = std::uint64_t{1} << 58U;
    std::string bytes;
    if (!unpack(chunk, bytes)) {
        return false;
    }
    StepReader steps(bytes);
    const auto count = steps.next();
    const auto decimals = steps.next();
    if (count > samplesPerChunk || decimals > asBits) {
        return false;
    }
    samples.times.reserve(samples.times.empty() ? count : 0);
    samples.values.reserve(samples.values.empty() ? count : 0);
    std::uint64_t number = 0;
    bool sound = true;
    for (std::size_t at = 0; at < count; ++at) {
        number += steps.next();
        const auto time = timeFromMicros(static_cast<std::int64_t>(number));
        sound =
            sound && number + latest < 2 * latest && (samples.times.empty() || samples.times.back() <= time);
        samples.times.push_back(time);
    }
    for (std::size_t at = 0; at < count; ++at) {
        number += steps.next();
        samples.values.push_back(decimals == asBits ? std::bit_cast<double>(number)
                                                    : static_cast<double>(static_cast<std::int64_t>(number)) /
                                                          powersOfTen.at(decimals));
    }
    return sound && steps.endedWell();
}

} // namespace faultline::store
