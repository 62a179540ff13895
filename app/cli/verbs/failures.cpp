#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/correlation/feature.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/correlation/settings.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/present/describe.h"

// `failures` and `correlate`, which finds what those failures have in common.
namespace faultline::cli {
namespace {

constexpr std::size_t mostRowsForPeople = 40;

failures::ReliabilityPtr reliabilityOf(const Inputs::Opened& opened) {
    auto reliability = failures::reliabilityFor(opened.request);
    if (const auto absence = failures::absenceOf(*reliability->outages); !absence.empty()) {
        fail("{}: {}", opened.title, absence);
    }
    return reliability;
}

} // namespace

int runFailures(Call& call) {
    bool everyRow = false;
    Output output(call);
    call.flag("--all", everyRow, "List every outage in the table form, not just the latest failures");
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto reliability = reliabilityOf(opened);
    output.print({[&] { return failures::describe(reliability, everyRow ? SIZE_MAX : mostRowsForPeople); },
                  [&] { return failures::toValue(reliability); },
                  [&] { return failures::outageTable(reliability); }});
    return gate.status(!reliability->offenders().empty(), !reliability->failures.empty());
}

int runCorrelate(Call& call) {
    std::string window;
    bool everyRow = false;
    Output output(call);
    call.option("--window", window, "DURATION", "Failures this close in time are a pair (default 15m)");
    call.flag("--all", everyRow, "List every incident in the table form, not just the largest");
    Gate gate(call);
    Inputs inputs(call);
    call.parse();
    Settings chosen;
    if (!window.empty()) {
        const auto length = parseDuration(window);
        if (!length || *length < Duration() ||
            secondsOf(*length) / 60 > setting::correlationWindow.bounds.max) {
            fail("--window must be a length of time such as 90s, 15m or 2h, up to 69d, not '{}'", window);
        }
        chosen.set(setting::correlationWindow, secondsOf(*length) / 60);
    }

    auto opened = inputs.open();
    opened.request.settings.merge(chosen);
    for (const auto& caveat : failures::caveats(*reliabilityOf(opened))) {
        tell(caveat.text.text());
    }
    const auto found = correlation::correlationFor(opened.request);
    Progress progress;
    const auto judged = [&] { return correlation::significanceFor(opened.request.watchedBy(progress)); };
    output.print(
        {[&] {
             return std::vector{correlation::describe(*judged(), everyRow ? SIZE_MAX : mostRowsForPeople)};
         },
         [&] { return correlation::toValue(*judged()); }, [&] { return correlation::incidentTable(found); }});
    return gate.status(!found->hotspots.empty(), !found->incidents.empty());
}

} // namespace faultline::cli
