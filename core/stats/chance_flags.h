#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace faultline::stats {

/// Estimates how many values of a healthy sample score below a z or modified z threshold by chance.
///
/// It uses a seeded simulation, since the scores of small samples are far from normal. Each value is the
/// lowest of `drawsPerValue` independent normal draws, which gives it a longer low tail.
class ChanceFlags {
public:
    ChanceFlags(std::size_t sampleSize, std::size_t drawsPerValue);

    /// The mean number of values that fall below at least one of the thresholds given.
    double expected(std::optional<double> zLine, std::optional<double> modifiedZLine) const;

private:
    struct Scores {
        double z;
        double modifiedZ;
    };
    std::size_t samples_ = 1;
    std::vector<Scores> lowScores_;
};

} // namespace faultline::stats
