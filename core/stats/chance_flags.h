#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace faultline::stats {

/// How many members of a sample with nothing wrong in it score below a line all the same.
///
/// Found by seeded simulation, since small samples' scores are far from normal. Each value is the
/// lowest of `drawsPerValue` independent normal draws, which gives it a longer low tail.
class ChanceFlags {
public:
    ChanceFlags(std::size_t sampleSize, std::size_t drawsPerValue);

    /// The mean number below the z line, the modified z line or both, of those that are given.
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
