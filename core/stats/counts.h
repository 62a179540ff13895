#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Significance tests for counts of events.
namespace faultline::stats {

/// The probability of `hits` or more successes in `trials`, each with the probability `chance`.
double binomialTail(std::size_t hits, std::size_t trials, double chance);

/// The natural logarithm of the probability of `count` or more events where `mean` are expected. As a
/// logarithm, it can rank probabilities that are too small for a double.
double logPoissonTail(std::size_t count, double mean);

/// Benjamini and Hochberg's q for each p. `tests` includes any left out of `p`, whose p is taken as 1.
std::vector<double> falseDiscoveryRates(std::span<const double> p, std::size_t tests);

} // namespace faultline::stats
