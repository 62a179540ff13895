#pragma once

#include "core/features/outliers/thresholds.h"

#include <array>

namespace faultline::outliers {

/// Worst first.
enum class Category : std::uint8_t { ghr, warning, healthy };
enum class Tier : std::uint8_t { drain, investigate, monitor, none };

Term termOf(Category category);
std::optional<Term> termOf(Tier tier);

struct Grade {
    Category category = Category::healthy;
    Tier tier = Tier::none;
    /// Whether each score is past its threshold, even if the chosen method does not use that score.
    bool lowZ = false;
    bool lowMad = false;
    /// The subject is so far from its peers that its verdict counts the flag.
    bool standsOut = false;
};

/// The worst whole run among those that make up the subject's value, if it is past the GHR line. A median of
/// runs in no known order must not hide it.
const PastRun* runPastGhr(const Fleet& fleet, const Thresholds& lines, const Subject& subject);

/// A fleet under one set of thresholds.
struct Grading {
    std::shared_ptr<const Fleet> fleet;
    Thresholds thresholds;
    /// One for each of the fleet's subjects.
    std::vector<Grade> grades;
    /// The subjects' indexes, worst first.
    std::vector<std::uint32_t> order;
    std::array<std::size_t, 3> counts{};
    /// The number of subjects flagged by a score that the method uses.
    std::size_t peerFlags = 0;

    std::size_t count(Category category) const { return counts.at(indexOf(category)); }
    std::size_t flagged() const { return count(Category::ghr) + count(Category::warning); }
    /// The node's index among the subjects. If those are GPUs, the index of its worst.
    std::optional<std::size_t> placeOf(NodeId node) const;
    /// How many of `peerFlags` a healthy fleet of this size would get.
    std::optional<double> flagsByChance() const;
    /// Percent worse than expected; negative is better.
    std::optional<double> deviation(std::optional<double> value) const;
    /// The value at which a subject would have this score.
    std::optional<double> valueAtZ(double score) const;
    std::optional<double> valueAtModifiedZ(double score) const;
};
using GradingPtr = std::shared_ptr<const Grading>;

Grading grade(std::shared_ptr<const Fleet> fleet, const Thresholds& thresholds);

/// The gradings of every test of a case.
struct Result {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<GradingPtr> tests;
    /// Each node's and group's worst category in any test; absent where it was not tested.
    std::vector<std::optional<Category>> byNode;
    std::vector<std::optional<Category>> byGroup;

    GradingPtr find(std::string_view id) const;
    std::optional<Category> categoryOf(Ref ref) const;
};

Result gradeAll(std::shared_ptr<const Snapshot> snapshot, const Fleets& fleets, const Settings& settings);

} // namespace faultline::outliers
