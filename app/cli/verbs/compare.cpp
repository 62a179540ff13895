#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/comparison/feature.h"
#include "core/features/verdicts/feature.h"

#include <algorithm>

namespace faultline::cli {
namespace {

comparison::ComparisonPtr compareRoundsOf(const Inputs::Opened& opened, const std::string& split) {
    const auto rounds = comparison::roundsOf(*opened.request.snapshot);
    const auto moment = split.empty() && rounds.size() > 1 ? rounds.back() : parseTime(split);
    if (!moment && split.empty()) {
        fail("{}: it has no two rounds of dated results. Give two inputs, BEFORE and AFTER, or --split TIME",
             opened.title);
    }
    if (!moment) {
        fail("--split: '{}' is not a time such as 2026-03-10", split);
    }
    return comparison::compareRounds(opened.request, *moment);
}

} // namespace

int runCompare(Call& call) {
    std::string split;
    call.option("--split", split, "TIME",
                "Compare what came before this time with what came since (default: the last round of tests)");
    Output output(call);
    Gate gate(call);
    Inputs inputs(call,
                  "Two cases, folders or archives, BEFORE and AFTER; or one with several rounds of tests");
    call.parse();

    const bool twoSides = inputs.count() == 2 && split.empty();
    const auto first = (twoSides ? inputs.only(0) : inputs).open();
    const auto second = twoSides ? inputs.only(1).open() : Inputs::Opened();
    const auto comparison =
        twoSides ? std::make_shared<const comparison::Comparison>(comparison::compare(
                       verdicts::verdictsFor(first.request), verdicts::verdictsFor(second.request)))
                 : compareRoundsOf(first, split);
    const auto since = comparison->split;
    output.print({[&] {
                      return std::vector{
                          comparison::describe(comparison, since ? "Before and after " + displayTime(*since)
                                                                 : first.title + " against " + second.title)};
                  },
                  [&] {
                      return Value::Record{{"split", since},
                                           {"nodes", comparison::changeTable(comparison).records()}};
                  },
                  [&] { return comparison::changeTable(comparison); }});
    using Change = comparison::Comparison::Change;
    return gate.status(comparison->after->count(NodeAction::drain) > 0,
                       std::ranges::any_of(comparison->rows,
                                           [](const auto& row) { return row.change != Change::repaired; }));
}

} // namespace faultline::cli
