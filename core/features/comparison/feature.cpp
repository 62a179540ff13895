#include "core/features/comparison/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/bisect/feature.h"
#include "core/features/notes/notes.h"
#include "core/features/verdicts/feature.h"

#include <fmt/format.h>

namespace faultline::comparison {
namespace {

/// Null with fewer than two rounds.
ComparisonPtr lastTwoRounds(const Request& request) {
    const auto rounds = roundsOf(*request.snapshot);
    return rounds.size() < 2 ? nullptr : compareRounds(request, rounds.back());
}

std::string titleOfRounds(const Comparison& comparison) {
    return "Before and after " + displayTime(comparison.split.value());
}

Chapter::Content comparisonChapter(const Request& request) {
    const auto comparison = lastTwoRounds(request);
    return comparison ? Chapter::Content{.sections = {describe(comparison, titleOfRounds(*comparison))}}
                      : Chapter::Content();
}

/// A sentence for each kind of change that some node shows.
std::vector<Remark> changesInWords(const Comparison& comparison) {
    using enum Comparison::Change;
    constexpr std::size_t mostNamed = 5;
    std::vector<Remark> remarks;
    for (const auto& [change, tone, words] : {std::tuple(newlyBad, Tone::warning, "newly bad"),
                                              {stillBad, Tone::bad, "still bad"},
                                              {notRetested, Tone::unknown, "bad before, and not retested"},
                                              {repaired, Tone::good, "repaired"}}) {
        std::vector<Phrase> hosts;
        for (const auto& row : comparison.rows) {
            if (row.change == change) {
                hosts.emplace_back(row.after != nullptr ? comparison.after->hostOf(*row.after)
                                                        : comparison.before->hostOf(*row.before));
            }
        }
        if (!hosts.empty()) {
            remarks.push_back({tone, fmt::format("{} {}: ", counted(hosts.size(), "node"), words) +
                                         listed(hosts, mostNamed) + "."});
        }
    }
    return remarks;
}

std::vector<SummaryPart> summariseChanges(const Request& request) {
    const auto rounds = roundsOf(*request.snapshot);
    if (rounds.empty() || request.snapshot->nodeCount() == 0) {
        return {};
    }
    Section section{"Since the last round of tests"};
    if (rounds.size() == 1) {
        section.blocks.emplace_back(
            Remark{Tone::plain, "The case has one round of tests, so there is nothing to compare it with."});
        return {{SummaryPart::Place::changes, std::move(section)}};
    }
    const auto comparison = compareRounds(request, rounds.back());
    section.blocks.emplace_back(Remark{
        Tone::plain, fmt::format("The latest round began at {}.{}", displayTime(rounds.back()),
                                 comparison->rows.empty() ? " No node was bad before it, and none is now."
                                                          : " Against the verdicts just before it:")});
    append(section.blocks, changesInWords(*comparison));
    return {{SummaryPart::Place::changes, std::move(section), titleOfRounds(*comparison)}};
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

constinit const Feature feature{.summary = summariseChanges, .chapters = chapters};

} // namespace faultline::comparison
