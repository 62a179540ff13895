#include "core/features/telemetry/present/figures.h"
#include "core/report/chapters.h"
#include "core/workbench/telemetry_answers.h"

#include <algorithm>

namespace faultline::report {
namespace {

std::vector<Figure> telemetryFigures(const telemetry::Findings& findings) {
    constexpr std::size_t mostOfAKind = 3;
    const auto& frame = findings.correlations->frame;
    const auto leading = telemetry::leadingSignals(*frame);
    const auto& has = frame->metrics[leading[0]].has;
    std::vector<Figure> figures = {
        telemetry::traces(frame, static_cast<std::size_t>(std::ranges::find(has, true) - has.begin()),
                          leading),
        telemetry::matrixFigure(findings.correlations, findings.alpha, std::nullopt)};
    std::size_t drawn = 0;
    for (const auto& comparison : *findings.peers) {
        if (comparison.standings[0].standsOut && ++drawn <= mostOfAKind) {
            figures.push_back(telemetry::peerFigure(comparison));
        }
    }
    drawn = 0;
    for (const auto& course : *findings.courses) {
        if (course.before.isClear() && ++drawn <= mostOfAKind) {
            figures.push_back(telemetry::courseFigure(course));
        }
    }
    return figures;
}

Chapter telemetryChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostRowsListed = 25;
    if (request.snapshot->records().telemetry.empty()) {
        return {};
    }
    const auto frame = workbench.telemetry().frame(request);
    if (!frame->absence.empty()) {
        return {.sections = {
                    {"Telemetry", {Remark{Tone::unknown, "Left out, because " + frame->absence + "."}}}}};
    }
    const auto findings = workbench.telemetry().findings(
        request, Progress(), telemetry::signalsForMatrix(*frame, telemetry::leadingSignals(*frame)));
    auto section = telemetry::describe(findings, mostRowsListed);
    addFigures(section, telemetryFigures(findings));
    // The verdicts' findings already name the components that are unlike their peers.
    auto headlines = telemetry::headlines(findings);
    std::erase_if(headlines, [](const Remark& remark) { return remark.tone == Tone::warning; });
    return {std::move(headlines), {std::move(section)}};
}

Value::Record telemetryData(Workbench& workbench, const Request& request) {
    const bool has = !request.snapshot->records().telemetry.empty() &&
                     workbench.telemetry().frame(request)->absence.empty();
    return {{"telemetry",
             has ? Value(telemetry::toValue(workbench.telemetry().findings(request, Progress()))) : Value()}};
}

} // namespace

const Part telemetryPart{"telemetry", "Telemetry", page::telemetry, telemetryChapter, telemetryData};

} // namespace faultline::report
