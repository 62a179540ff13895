
#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/feature.h"
#include "core/features/telemetry/settings.h"

#include <algorithm>

namespace faultline::cli {
namespace {

Settings telemetryChoices(const std::string& level, const std::string& resolution) {
    Settings chosen;
    chosen.set(setting::telemetryLevel, level);
    if (!resolution.empty()) {
        const auto length = parseDuration(resolution);
        if (!length || *length < std::chrono::milliseconds(1) ||
            secondsOf(*length) > setting::telemetryResolution.bounds.max) {
            fail("--resolution must be a length of time such as 10s, 5m or 1d, up to 7d, not '{}'",
                 resolution);
        }
        chosen.set(setting::telemetryResolution, secondsOf(*length));
    }
    return chosen;
}

std::size_t signalNamed(const telemetry::Frame& frame, const std::string& name) {
    const auto signal = frame.find(name);
    if (!signal) {
        const auto names = mapped(frame.metrics, &telemetry::Signal::name);
        fail("no metric is called '{}' at the level {}. There are: {}", name, frame.level,
             shortened(join(names, ", "), 600));
    }
    return *signal;
}

} // namespace

int runTelemetry(Call& call) {
    constexpr std::size_t usualRows = 30;
    std::string level;
    std::string resolution;
    std::string paired;
    std::vector<std::string> named;
    bool series = false;
    bool everyRow = false;
    Output output(call);
    call.option("--level", level, "LEVEL",
                "system (the default), a level of the topology, component, node or gpu");
    call.option("--resolution", resolution, "DURATION",
                "The length of a bin (default 5m, or what suits the sensors)");
    call.option("--metric", named, "NAME", "Correlate only these metrics");
    call.option("--pairs", paired, "METRIC",
                "Correlate this metric between the components of the level instead");
    call.flag("--series", series, "Print the binned series instead");
    call.flag("--all", everyRow, "List every row in the table form, not just the first");
    Inputs inputs(call);
    call.parse();
    const auto chosen = telemetryChoices(level, resolution);
    const auto mostRows = everyRow ? SIZE_MAX : usualRows;

    auto opened = inputs.open();
    opened.request.settings.merge(chosen);
    const auto frame = telemetry::frameFor(opened.request);
    if (!frame->absence.empty()) {
        fail("{}: {}", opened.title, frame->absence);
    }
    if (!output.isForPeople() || series || !paired.empty()) {
        std::ranges::for_each(frame->remarks, [](const Remark& remark) { tell(remark.text.text()); });
    }
    if (series) {
        output.print("series", telemetry::seriesTable(frame));
    } else if (!paired.empty()) {
        const auto signal = signalNamed(*frame, paired);
        if (frame->metrics[signal].memberCount() < 2) {
            fail("--pairs needs a --level at which several components have {}. The levels are {}", paired,
                 join(frame->levels, ", "));
        }
        const auto pairs = telemetry::memberPairsFor(opened.request, frame, signal);
        output.print({[&] { return std::vector{telemetry::describe(pairs, mostRows)}; },
                      [&] {
                          return Value::Record{{"components", pairs->compared},
                                               {"pairs", telemetry::pairTable(pairs).records()}};
                      },
                      [&] { return telemetry::pairTable(pairs); }});
    } else {
        const auto metrics =
            mapped(named, [&](const std::string& name) { return signalNamed(*frame, name); });
        const auto findings = telemetry::findingsFor(opened.request, metrics);
        output.print({[&] { return std::vector{telemetry::describe(findings, mostRows)}; },
                      [&] { return telemetry::toValue(findings); },
                      [&] {
                          return telemetry::correlationTable(findings.correlations, findings.lags,
                                                             findings.alpha);
                      }});
    }
    return exitDone;
}

} // namespace faultline::cli
