#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Topics over Time (Wang and McCallum, 2006): latent Dirichlet allocation in which each topic also has a Beta
// density over time.
namespace faultline::stats {

struct Document {
    /// Scaled to lie from 0 to 1.
    double time = 0;
    /// The ids of its words, counted from 0.
    std::vector<std::uint32_t> words;
};

struct BetaShape {
    double a = 1;
    double b = 1;

    double density(double time) const;
    /// The time of the greatest density, or the mean if the density is flat or U-shaped.
    double peak() const;
};

struct Topic {
    /// How often each word was assigned to this topic.
    std::vector<std::uint32_t> counts;
    std::size_t total = 0;
    BetaShape when;
};

struct TopicFit {
    std::vector<Topic> topics;
    /// For each document, the topic of each of its words.
    std::vector<std::vector<std::uint32_t>> topicOfWord;
};

struct TopicOptions {
    std::size_t topics = 16;
    double alpha = 0.1;
    double beta = 0.01;
    int sweeps = 100;
    /// A sampler may merge two topics and split a third, so the likeliest of this many runs is kept.
    int starts = 3;
    std::uint64_t seed = 1;
};

/// Fits by collapsed Gibbs sampling. After each sweep, the Beta densities are fitted by their moments.
TopicFit fitTopics(std::span<const Document> documents, const TopicOptions& options);

} // namespace faultline::stats
