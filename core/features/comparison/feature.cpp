#include "core/features/comparison/feature.h"

#include "core/features/bisect/feature.h"
#include "core/features/notes/notes.h"
#include "core/features/verdicts/feature.h"

namespace faultline::comparison {
namespace {

/// Null with fewer than two rounds.
ComparisonPtr lastTwoRounds(const Request& request) {
    const auto rounds = roundsOf(*request.snapshot);
    return rounds.size() < 2 ? nullptr : compareRounds(request, rounds.back());
}

Chapter::Content comparisonChapter(const Request& request) {
    const auto comparison = lastTwoRounds(request);
    if (!comparison) {
        return {};
    }
    return {.sections = {describe(comparison,
                                  "Before and after " + formatUtc("%Y-%m-%d", comparison->split.value()))}};
}

Value::Record comparisonData(const Request& request) {
    const auto comparison = lastTwoRounds(request);
    return {{"comparison", comparison ? changeTable(comparison).records() : Value()}};
}

constexpr std::array chapters = {
    Chapter{"comparison", "Before and after", {}, comparisonChapter, comparisonData}};

} // namespace

ComparisonPtr compareRounds(const Request& request, Time split) {
    auto later = request;
    later.ignored = {notesDocument};
    auto earlier = later;
    earlier.judged.until = split - Duration(1);
    // A bisection's marks have no dates.
    earlier.ignored.push_back(bisect::bisectionsDocument);
    return std::make_shared<const Comparison>(
        compare(verdicts::verdictsFor(earlier), verdicts::verdictsFor(later), split));
}

constinit const Feature feature{.chapters = chapters};

} // namespace faultline::comparison
