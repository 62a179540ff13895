#include "core/stats/chance_flags.h"

#include "core/stats/random.h"
#include "core/stats/summary.h"

#include <algorithm>

namespace faultline::stats {

ChanceFlags::ChanceFlags(std::size_t sampleSize, std::size_t drawsPerValue) {
    // Enough to make the count at the default threshold of -2 accurate to about 3%.
    constexpr std::size_t simulatedValues = 60'000;
    if (sampleSize < 2) {
        return;
    }
    samples_ = std::max<std::size_t>(1, simulatedValues / sampleSize);
    Random random(sampleSize);
    std::vector<double> values(sampleSize);
    for (std::size_t sample = 0; sample < samples_; ++sample) {
        std::ranges::generate(values, [&] { return random.lowestNormal(drawsPerValue); });
        const auto summary = summarise(values).value();
        for (const double value : values) {
            if (value < std::max(summary.mean, summary.median)) {
                lowScores_.push_back({summary.z(value).value_or(0), summary.modifiedZ(value).value_or(0)});
            }
        }
    }
}

double ChanceFlags::expected(std::optional<double> zLine, std::optional<double> modifiedZLine) const {
    const auto flagged = std::ranges::count_if(lowScores_, [&](const Scores& scores) {
        return (zLine && scores.z < *zLine) || (modifiedZLine && scores.modifiedZ < *modifiedZLine);
    });
    return static_cast<double>(flagged) / static_cast<double>(samples_);
}

} // namespace faultline::stats
