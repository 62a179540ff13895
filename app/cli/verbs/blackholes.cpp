#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/blackholes/settings.h"

// `blackholes`, and `health replay`, which shows what a drain rule would have done about those nodes.
namespace faultline::cli {
namespace {

blackholes::HolesPtr holesOf(const Inputs::Opened& opened) {
    auto holes = blackholes::holesFor(opened.request);
    if (const auto absence = blackholes::absenceOf(*holes->attempts); !absence.empty()) {
        fail("{}: {}", opened.title, absence);
    }
    return holes;
}

} // namespace

int runBlackHoles(Call& call) {
    Output output(call);
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto& scope = opened.request.scope;
    const auto holes = holesOf(opened);
    for (const auto& remark : blackholes::remarksOn(*holes, scope)) {
        if (remark.tone == Tone::warning && !output.isForPeople()) {
            tell(remark.text.text());
        }
    }
    output.print({[&] { return std::vector{blackholes::describe(holes, scope)}; },
                  [&] { return blackholes::toValue(holes, scope); },
                  [&] { return blackholes::holeTable(holes, scope); }});
    return gate.status(!holes->within(scope).empty(), !blackholes::headlines(*holes, scope).empty());
}

int runReplay(Call& call) {
    std::string failures;
    std::string users;
    std::string window;
    std::string drainedFor;
    call.option("--failures", failures, "N",
                "Drain a node after this many quick failures in a row (default 3)");
    call.option("--users", users, "N", "They must be of this many users (default 2)");
    call.option("--window", window, "DURATION", "They must lie within this time (default 1h)");
    call.option("--drained-for", drainedFor, "DURATION", "How long a drained node stays out (default 8h)");
    Output output(call);
    Inputs inputs(call);
    call.parse();
    Settings chosen;
    chosen.set(setting::replayFailures, failures);
    chosen.set(setting::replayUsers, users);
    for (const auto& [text, setting, unit] :
         {std::tuple(window, &setting::replayWindow, 60.0), {drainedFor, &setting::replayRepair, 3600.0}}) {
        if (const auto length = parseDuration(text)) {
            chosen.set(*setting, secondsOf(*length) / unit);
        } else if (!text.empty()) {
            fail("'{}' is not a length of time such as 30m or 8h", text);
        }
    }

    auto opened = inputs.open();
    opened.request.settings.merge(chosen);
    holesOf(opened);
    const auto replay = blackholes::replayFor(opened.request);
    constexpr std::size_t mostDrains = 20;
    output.print({[&] { return std::vector{blackholes::describe(replay, mostDrains)}; },
                  [&] { return blackholes::toValue(replay); },
                  [&] { return blackholes::drainTable(replay); }});
    return exitDone;
}

} // namespace faultline::cli
