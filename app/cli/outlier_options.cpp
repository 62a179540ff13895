#include "app/cli/outlier_options.h"

#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/settings.h"

#include <algorithm>

namespace faultline::cli {
namespace {

std::string idsOf(const outliers::Fleets& fleets) {
    const auto ids = mapped(fleets, [](const auto& fleet) { return fleet->id; });
    return shortened(join(ids, ", "), 300);
}

/// One number cannot be expected of tests in different units: it is for the only one, or else for GEMM.
std::string testOfExpectation(outliers::Fleets candidates) {
    std::erase_if(candidates, [](const auto& fleet) { return fleet->isOutcome(); });
    if (candidates.size() == 1) {
        return candidates[0]->id;
    }
    if (std::ranges::none_of(candidates, [](const auto& fleet) { return fleet->id == gemmTest; })) {
        fail("--expected needs one test with values: choose it with --test. There are: {}",
             candidates.empty() ? "none" : idsOf(candidates));
    }
    tell("--expected is taken for gemm; --test chooses another");
    return std::string(gemmTest);
}

} // namespace

OutlierOptions::OutlierOptions(Call& call) {
    call.group("Outliers");
    call.option("--method", method_, std::string(setting::method.choices), std::string(setting::method.help));
    call.option("--by", subject_, std::string(setting::subject.choices), std::string(setting::subject.help));
    call.option("--expected", expected_, "N", "The expected value, in the test's unit (TFlops for GEMM)");
    call.option("--test", tests_, "NAME", "The test that --expected is for; `outliers` prints no other");
}

bool OutlierOptions::selects(const outliers::Fleet& fleet) const {
    return tests_.empty() || std::ranges::any_of(tests_, [&](const auto& name) {
               return name == fleet.id || name == fleet.metric.name;
           });
}

void OutlierOptions::apply(Request& request) const {
    auto& settings = request.settings;
    for (const auto& [setting, value] :
         {std::pair{&setting::method, method_}, {&setting::subject, subject_}}) {
        if (!value.empty()) {
            settings.set(*setting, value);
        }
    }
    const auto all = *outliers::fleetsFor(request);
    for (const auto& test : settings.tests()) {
        if (std::ranges::none_of(all, [&](const auto& fleet) { return fleet->id == test; })) {
            tell(fmt::format("the settings for the test '{}' have no effect: the tests here are {}", test,
                             idsOf(all)));
        }
    }
    const auto selected = filtered(all, [&](const auto& fleet) { return selects(*fleet); });
    if (selected.empty() && !tests_.empty()) {
        fail("there is no test called '{}': the tests here are {}", tests_[0], idsOf(all));
    }
    if (!expected_.empty()) {
        if (!parseNumber(expected_)) {
            fail("--expected must be a number, not '{}'", expected_);
        }
        const auto test = testOfExpectation(selected);
        settings.set(setting::expected, expected_, test);
    }
}

} // namespace faultline::cli
