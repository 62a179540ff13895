#include "core/store/blocks/format.h"
#include "core/store/blocks/planes.h"
#include "core/store/compression.h"

namespace faultline::store {
namespace {

/// Far beyond any date, and small enough that no sum of a stamp, a year and a shift overflows.
constexpr std::uint64_t greatestStamp = std::uint64_t{1} << 58U;

/// Empty unless every step is a whole number of units.
template <std::int64_t Unit>
std::vector<std::uint64_t> stepsIn(std::span<const std::int64_t> stamps) {
    std::vector<std::uint64_t> steps;
    steps.reserve(stamps.size());
    for (auto before = stamps[0]; const auto stamp : stamps) {
        if ((stamp - before) % Unit != 0) {
            return {};
        }
        steps.push_back(zigzag(static_cast<std::uint64_t>((stamp - before) / Unit)));
        before = stamp;
    }
    return steps;
}

} // namespace

std::string packStamps(std::span<const std::int64_t> stamps) {
    std::vector<std::string> parts(1);
    appendNumber(parts[0], static_cast<std::uint64_t>(stamps[0]));
    for (const auto& [unit, stepsOf] :
         {std::pair(1'000'000, &stepsIn<1'000'000>), {1000, &stepsIn<1000>}, {1, &stepsIn<1>}}) {
        if (const auto steps = stepsOf(stamps); !steps.empty()) {
            appendNumber(parts[0], unit);
            appendColumn(parts, steps);
            break;
        }
    }
    return packParts(parts);
}

std::optional<std::vector<std::int64_t>> unpackStamps(std::string_view packed, std::size_t lines) {
    std::string bytes;
    if (!unpack(packed, bytes)) {
        return std::nullopt;
    }
    ByteReader reader(bytes);
    auto sum = reader.number();
    const auto unit = reader.number();
    auto stamps = reader.column<std::int64_t>(lines);
    std::uint64_t anyBits = 0;
    for (auto& stamp : stamps) {
        sum += unit * unzigzag(static_cast<std::uint64_t>(stamp));
        stamp = static_cast<std::int64_t>(sum);
        anyBits |= sum + greatestStamp;
    }
    return reader.isDone() && anyBits < 2 * greatestStamp ? std::optional(std::move(stamps)) : std::nullopt;
}

} // namespace faultline::store
