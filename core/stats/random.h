#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace faultline::stats {

/// Seeded random numbers that, unlike std::*_distribution's, are the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    /// Uniform between 0 and 1, both excluded.
    double uniform() { return (static_cast<double>(bits() >> 12U) + 0.5) * 0x1p-52; }
    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(bits() % limit); }
    double normal(double mean = 0, double stdev = 1) { return mean + (stdev * lowestNormal(1)); }
    /// The lowest of `count` standard normal draws.
    double lowestNormal(std::size_t count);

    template <typename T>
    void shuffle(std::vector<T>& items) {
        for (auto left = items.size(); left > 1; --left) {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

} // namespace faultline::stats
