#include "core/stats/topics_over_time.h"

#include "core/stats/random.h"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace faultline::stats {
namespace {

/// A Beta density may be infinite at either end.
double insideUnit(double time) {
    constexpr double margin = 1e-3;
    return std::clamp(time, margin, 1 - margin);
}

double logBetaFunction(const BetaShape& shape) {
    using boost::math::lgamma;
    return lgamma(shape.a) + lgamma(shape.b) - lgamma(shape.a + shape.b);
}

struct TimeMoments {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double time) {
        ++count;
        sum += time;
        squares += time * time;
    }

    BetaShape shape() const {
        // A topic whose words all have one time would get a density that shuts every other word out.
        constexpr double leastVariance = 0.005 * 0.005;
        constexpr double leastSum = 0.1;
        if (count < 2) {
            return {};
        }
        const double mean = sum / count;
        const double variance = std::max((squares / count) - (mean * mean), leastVariance);
        const double common = std::max((mean * (1 - mean) / variance) - 1, leastSum);
        return {mean * common, (1 - mean) * common};
    }
};

class TopicSampler {
public:
    TopicSampler(std::span<const Document> documents, const TopicOptions& options, std::uint64_t seed)
        : documents_(documents), options_(options), random_(seed), totals_(options.topics),
          shapes_(options.topics), logScales_(options.topics), inDocument_(options.topics),
          densities_(options.topics), cumulative_(options.topics) {
        for (const auto& document : documents) {
            const double time = insideUnit(document.time);
            logTimes_.emplace_back(std::log(time), std::log1p(-time));
            for (const auto word : document.words) {
                vocabulary_ = std::max<std::size_t>(vocabulary_, word + 1);
            }
        }
        ofWord_.resize(vocabulary_ * options.topics);
        for (const auto& document : documents) {
            auto& topics = topicOfWord_.emplace_back();
            for (const auto word : document.words) {
                topics.push_back(static_cast<std::uint32_t>(random_.below(options.topics)));
                count(word, topics.back(), 1);
            }
        }
    }

    void sweep() {
        std::vector<TimeMoments> moments(options_.topics);
        for (std::size_t at = 0; at < documents_.size(); ++at) {
            enter(at);
            for (std::size_t place = 0; place < topicOfWord_[at].size(); ++place) {
                const auto word = documents_[at].words[place];
                auto& topic = topicOfWord_[at][place];
                count(word, topic, -1);
                const double drawn = weigh(word) * random_.uniform();
                // Counting is quicker than a binary search, each of whose branches is a matter of chance.
                topic = std::transform_reduce(cumulative_.begin(), cumulative_.end() - 1, 0U, std::plus(),
                                              [&](double sum) { return sum < drawn ? 1U : 0U; });
                count(word, topic, 1);
                moments[topic].add(insideUnit(documents_[at].time));
            }
        }
        std::ranges::transform(moments, shapes_.begin(), &TimeMoments::shape);
        std::ranges::transform(shapes_, logScales_.begin(), logBetaFunction);
    }

    /// The log likelihood of each word and its time given all the others, up to a constant.
    double logLikelihood() {
        double sum = 0;
        for (std::size_t at = 0; at < documents_.size(); ++at) {
            enter(at);
            for (std::size_t place = 0; place < topicOfWord_[at].size(); ++place) {
                const auto word = documents_[at].words[place];
                count(word, topicOfWord_[at][place], -1);
                sum += std::log(weigh(word));
                count(word, topicOfWord_[at][place], 1);
            }
        }
        return sum;
    }

    TopicFit result() const {
        TopicFit fit{{}, topicOfWord_};
        for (std::size_t topic = 0; topic < options_.topics; ++topic) {
            auto& own =
                fit.topics.emplace_back(Topic{{}, static_cast<std::size_t>(totals_[topic]), shapes_[topic]});
            for (std::size_t word = 0; word < vocabulary_; ++word) {
                own.counts.push_back(static_cast<std::uint32_t>(ofWord_[(word * options_.topics) + topic]));
            }
        }
        return fit;
    }

private:
    void count(std::uint32_t word, std::uint32_t topic, double change) {
        ofWord_[(word * options_.topics) + topic] += change;
        totals_[topic] += change;
        inDocument_[topic] += change;
    }

    void enter(std::size_t document) {
        constexpr double leastLog = -200;
        std::ranges::fill(inDocument_, 0);
        std::ranges::for_each(topicOfWord_[document], [&](auto topic) { ++inDocument_[topic]; });
        const auto [logSince, logUntil] = logTimes_[document];
        for (std::size_t topic = 0; topic < options_.topics; ++topic) {
            const auto [a, b] = shapes_[topic];
            densities_[topic] =
                std::exp(std::max(((a - 1) * logSince) + ((b - 1) * logUntil) - logScales_[topic], leastLog));
        }
    }

    /// Fills `cumulative_` with the topics' weights for a word of the current document. Returns the total.
    double weigh(std::uint32_t word) {
        const double smoothing = static_cast<double>(vocabulary_) * options_.beta;
        const auto counts = std::span(ofWord_).subspan(word * options_.topics, options_.topics);
        double sum = 0;
        for (std::size_t topic = 0; topic < counts.size(); ++topic) {
            sum += (inDocument_[topic] + options_.alpha) * (counts[topic] + options_.beta) /
                   (totals_[topic] + smoothing) * densities_[topic];
            cumulative_[topic] = sum;
        }
        return sum;
    }

    std::span<const Document> documents_;
    TopicOptions options_;
    Random random_;
    /// For each document, the logarithms of its time and of the time that is left.
    std::vector<std::pair<double, double>> logTimes_;
    std::size_t vocabulary_ = 0;
    std::vector<std::vector<std::uint32_t>> topicOfWord_;
    /// The count of each word in each topic, at word * topics + topic.
    std::vector<double> ofWord_;
    // These have an entry for each topic.
    std::vector<double> totals_;
    std::vector<BetaShape> shapes_;
    std::vector<double> logScales_;
    std::vector<double> inDocument_;
    std::vector<double> densities_;
    std::vector<double> cumulative_;
};

} // namespace

double BetaShape::density(double time) const {
    time = insideUnit(time);
    return std::exp(((a - 1) * std::log(time)) + ((b - 1) * std::log1p(-time)) - logBetaFunction(*this));
}

double BetaShape::peak() const {
    return a <= 1 && b <= 1 ? a / (a + b)
                            : std::max(a - 1, 0.0) / (std::max(a - 1, 0.0) + std::max(b - 1, 0.0));
}

TopicFit fitTopics(std::span<const Document> documents, const TopicOptions& options) {
    Random seeds(options.seed);
    TopicFit best;
    std::optional<double> highest;
    for (int start = 0; start < options.starts; ++start) {
        TopicSampler sampler(documents, options, seeds.bits());
        for (int sweep = 0; sweep < options.sweeps; ++sweep) {
            sampler.sweep();
        }
        if (const double likelihood = sampler.logLikelihood(); likelihood > highest) {
            highest = likelihood;
            best = sampler.result();
        }
    }
    return best;
}

} // namespace faultline::stats
