#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/features/failures/feature.h"
#include "core/features/prediction/feature.h"
#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/settings.h"
#include "core/workbench/saved_model.h"
#include "core/workbench/watch.h"

#include <fmt/format.h>

#include <iostream>

namespace faultline::cli {
namespace {

void chooseDays(Settings& settings, const Setting& setting, std::string_view option,
                const std::string& text) {
    if (text.empty()) {
        return;
    }
    const auto length = parseDuration(text);
    const double days = length ? secondsOf(*length) / 86'400 : 0;
    if (days < setting.bounds.min || days > setting.bounds.max) {
        fail("{} must be a length of time such as 12h or 28d, from 15m to 3650d, not '{}'", option, text);
    }
    settings.set(setting, days);
}

/// Each line is handed on as soon as it is whole. Of a very long one, only the start is.
void readLiveLines(ingest::LiveLog& log) {
    std::ios::sync_with_stdio(false);
    std::string buffer(std::size_t{64} << 10U, '\0');
    while (std::cin.getline(buffer.data(), std::ssize(buffer)).gcount() > 0) {
        const auto length = static_cast<std::size_t>(std::cin.gcount()) - (std::cin.good() ? 1 : 0);
        if (std::cin.fail() && !std::cin.eof()) {
            std::cin.clear();
            std::cin.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
        }
        log.add(std::string_view(buffer).substr(0, length));
    }
    log.finish();
}

int watchStandardInput(prediction::Model model, const Inputs& inputs, const Gate& gate) {
    Request request{std::make_shared<const Snapshot>()};
    if (inputs.any()) {
        request = inputs.open().request;
    } else {
        inputs.settings().apply(request.settings);
        request.scope = inputs.scope();
    }
    if (request.scope != Scope()) {
        fail("a live log is watched whole: --since, --until, --nodes and --rack do not apply");
    }
    std::size_t alarms = 0;
    const auto raise = [&](const Value& alarm) {
        ++alarms;
        print(toJson(alarm) + "\n");
    };
    Watch watch(std::move(model), request.settings, request.snapshot, inputs.readOptions(), {raise, tell});
    readLiveLines(watch.log());
    tell(fmt::format("{} in {}, of {} read", counted(alarms, "alarm"),
                     counted(watch.log().messages(), "message"), counted(watch.log().lines(), "line")));
    return gate.status(false, alarms > 0);
}

prediction::ForecastPtr trainAndTest(const Inputs::Opened& opened) {
    // Finding the outages cannot be cancelled, so it is done before Ctrl-C is caught.
    failures::outagesFor(opened.request);
    InterruptibleProgress progress;
    const ProgressLine shown(progress, "training");
    return prediction::forecastFor(opened.request.watchedBy(progress));
}

} // namespace

int runPredict(Call& call) {
    constexpr std::size_t mostAlarmsForPeople = 40;
    std::string train;
    std::string test;
    std::string modelPath;
    std::string savePath;
    bool everyRow = false;
    Output output(call);
    call.option("--train", train, "DURATION",
                "How long each model learns (default 28d; less for shorter logs)");
    call.option("--test", test, "DURATION",
                "How long each is tested, before the next is trained (default 7d)");
    call.option("--save-model", savePath, "FILE",
                "Save the model of the end of the logs, to a file or into a case");
    call.option("--model", modelPath, "FILE",
                "Use a saved model. With -, watch standard input and print each alarm as a JSON line");
    call.flag("--all", everyRow, "List every alarm in the table form, not just the latest");
    Gate gate(call);
    Inputs inputs(call, "One *.faultline case, or files, folders and archives; - is standard input. Beside "
                        "--model and -, they give the jobs at risk");
    call.parse();
    Settings chosen;
    chooseDays(chosen, setting::trainDays, "--train", train);
    chooseDays(chosen, setting::testDays, "--test", test);
    if (!modelPath.empty() && !(train + test + savePath).empty()) {
        fail("--model trains nothing, so --train, --test and --save-model do not go with it");
    }
    if (!savePath.empty() && !Workbench::isCase(savePath)) {
        inputs.refuseToOverwrite(savePath);
    }
    const auto model = modelPath.empty() ? std::nullopt : std::optional(loadModel(modelPath));
    if (model && inputs.takeStandardInput()) {
        return watchStandardInput(*model, inputs, gate);
    }

    auto opened = inputs.open();
    opened.request.settings.merge(chosen);
    const auto forecast = model ? prediction::forecastFor(opened.request, *model) : trainAndTest(opened);
    const auto& trial = *forecast->trial;
    if (!trial.shortfall.empty()) {
        fail("{}: {}", opened.title, trial.shortfall);
    }
    if (!savePath.empty()) {
        const auto latest = prediction::modelToKeep(trial, opened.request.settings);
        saveModel(savePath, latest);
        tell(fmt::format("{}: saved {}, learnt from {} up to {}", savePath,
                         counted(latest.chains.size(), "chain"), counted(latest.failures, "failure"),
                         displayTime(latest.training.end)));
    }
    if (!output.isForPeople()) {
        tell(prediction::headline(*forecast).text.text());
    }
    output.print(
        {[&] { return prediction::describe(forecast, everyRow ? SIZE_MAX : mostAlarmsForPeople); },
         [&] { return prediction::toValue(forecast, *prediction::curvesFor(opened.request, forecast)); },
         [&] { return prediction::alarmTable(forecast); }});
    return gate.status(false, std::ranges::any_of(forecast->events,
                                                  [](const auto& event) { return event.alarm.has_value(); }));
}

} // namespace faultline::cli
