#include "core/workbench/telemetry_sheets.h"

#include "core/features/telemetry/present/figures.h"

#include <algorithm>

namespace faultline {
namespace {

class SheetMaker {
public:
    SheetMaker(TelemetryAnswers& answers, const Request& request, const Progress& progress,
               TelemetrySheet& sheet)
        : answers_(&answers), question_(&request), progress_(&progress), sheet_(&sheet), frame_(sheet.frame) {
    }

    void series() {
        const auto metrics = lanes();
        const auto& members = frame_->members;
        const auto& has = frame_->metrics[metrics[0]].has;
        const auto named = std::ranges::find(members, sheet_->shown.member, &telemetry::Member::name);
        const auto member = static_cast<std::size_t>(
            named != members.end() ? named - members.begin() : std::ranges::find(has, true) - has.begin());
        sheet_->shown.member = members[member].name;
        sheet_->figures = {telemetry::traces(frame_, member, metrics)};
    }

    void matrix() {
        const double alpha = question_->settings.number(setting::chanceLevel);
        const auto found =
            answers_->correlations(frame_, telemetry::signalsForMatrix(*frame_, lanes()), *progress_);
        addControl(setting::chanceLevel, 0, 0.2, 3);
        addControl(setting::longestLag, 0, 1440, 0);
        if (found->pairs.empty()) {
            sheet_->figures = {telemetry::matrixFigure(found, alpha, std::nullopt)};
            return;
        }
        for (const auto& each : found->pairs) {
            sheet_->cells.emplace_back(frame_->metrics[each.pair.a].name, frame_->metrics[each.pair.b].name);
        }
        auto at = static_cast<std::size_t>(std::ranges::find(sheet_->cells, sheet_->shown.pair) -
                                           sheet_->cells.begin());
        if (at == found->pairs.size()) {
            const auto first =
                std::ranges::find_if(found->pairs, [](const auto& each) { return each.r.has_value(); });
            at = first == found->pairs.end() ? 0 : static_cast<std::size_t>(first - found->pairs.begin());
        }
        const auto& chosen = found->pairs[at];
        const auto lags = telemetry::findLags(*frame_, {&chosen.pair, 1}, question_->settings, *progress_);
        sheet_->figures = {telemetry::matrixFigure(found, alpha, at),
                           telemetry::scatter(frame_, chosen, alpha), telemetry::lagFigure(*frame_, lags[0])};
        if (frame_->members.size() > 1) {
            sheet_->table = telemetry::memberTable(frame_, chosen.pair);
        }
    }

    void distributions() {
        const auto system = systemFrame();
        std::ranges::transform(frame_->metrics, std::back_inserter(sheet_->metrics),
                               &telemetry::Signal::name);
        const auto& metric = sheet_->metrics[chooseMetric()];
        const auto whole = system->find(metric);
        sheet_->figures = {whole ? telemetry::distribution(*system, *whole)
                                 : telemetry::absent(metric, system->absence)};
        if (const auto parts = frameOfParts(metric)) {
            const auto paired = answers_->memberPairs(parts, *parts->find(metric), *progress_);
            sheet_->figures.push_back(telemetry::distribution(*parts, paired->signal));
            sheet_->figures.push_back(telemetry::distribution(*paired));
            sheet_->table = telemetry::pairTable(paired).slice(0, mostPairsListed);
        } else {
            sheet_->figures.push_back(withoutParts(metric));
        }
    }

    void workload() {
        const auto system = systemFrame();
        sheet_->figures = telemetry::jobDistributions(*system);
        sheet_->figures.push_back(telemetry::dailyCpuTime(system));
    }

    void events() {
        const auto system = systemFrame();
        sheet_->figures = {telemetry::rankPlot(*system), telemetry::dailyEvents(system)};
        sheet_->table = telemetry::eventTable(*system);
        for (const auto& signal : system->metrics) {
            if (signal.family == telemetry::Signal::Family::events) {
                sheet_->metrics.insert(sheet_->metrics.begin(), signal.name);
            }
        }
        if (!sheet_->metrics.empty()) {
            const auto& metric = sheet_->metrics[chooseMetric()];
            const auto parts = frameOfParts(metric);
            sheet_->figures.push_back(parts ? telemetry::distribution(*answers_->memberPairs(
                                                  parts, *parts->find(metric), *progress_))
                                            : withoutParts(metric));
        }
    }

    void failures() {
        const auto courses = answers_->courses(*question_, *progress_);
        offerMetricsOf(*courses, [](const auto& course) { return course.before.isClear(); });
        addControl(setting::aroundFailure, 10, 1440, 0);
        sheet_->table = telemetry::courseTable(courses);
        sheet_->figures = {courses->empty()
                               ? telemetry::absent("Around failures",
                                                   "No failure in the selection has sensors of its own, and "
                                                   "healthy peers, around it")
                               : telemetry::courseFigure((*courses)[chooseMetric()])};
    }

    void peers() {
        const auto compared = answers_->peers(*question_, *progress_);
        offerMetricsOf(*compared, [](const auto& each) { return each.standings[0].standsOut; });
        addControl(setting::peerLine, 0, 10, 1);
        addControl(setting::leastHeat, 0, 20, 1);
        addControl(setting::leastPowerShare, 0, 50, 0);
        if (compared->empty()) {
            sheet_->figures = {telemetry::absent("Peers",
                                                 "No power or temperature is measured on five components "
                                                 "of this level and of like hardware in the selection")};
            sheet_->table = telemetry::stuckSensorTable(*frame_);
            return;
        }
        const auto at = chooseMetric();
        sheet_->figures = {telemetry::peerFigure((*compared)[at])};
        sheet_->table = telemetry::peerTable(compared, at);
    }

private:
    static constexpr std::size_t mostPairsListed = 100'000;
    static constexpr std::size_t mostLanes = 12;

    telemetry::FramePtr systemFrame() const { return answers_->frame(*question_, telemetry::systemLevel); }

    /// The chosen level or, for the system, the first below it with enough members for a distribution.
    telemetry::FramePtr frameOfParts(const std::string& metric) const {
        constexpr std::size_t enough = 8;
        telemetry::FramePtr best;
        std::size_t most = 1;
        for (const auto& level :
             frame_->level == telemetry::systemLevel ? frame_->levels : std::vector{frame_->level}) {
            const auto frame = most < enough ? answers_->frame(*question_, level) : best;
            if (const auto signal = frame->find(metric);
                signal && frame->metrics[*signal].memberCount() > most) {
                most = frame->metrics[*signal].memberCount();
                best = frame;
            }
        }
        return best;
    }

    static Figure withoutParts(const std::string& metric) {
        return telemetry::absent(metric + " between components", "No two components of this level have it");
    }

    std::vector<std::size_t> lanes() {
        std::vector<std::size_t> metrics;
        for (std::size_t at = 0; at < frame_->metrics.size() && metrics.size() < mostLanes; ++at) {
            if (std::ranges::count(sheet_->shown.lanes, frame_->metrics[at].name) > 0) {
                metrics.push_back(at);
            }
        }
        metrics = metrics.empty() ? telemetry::leadingSignals(*frame_) : metrics;
        sheet_->shown.lanes.clear();
        std::ranges::for_each(
            metrics, [&](std::size_t at) { sheet_->shown.lanes.push_back(frame_->metrics[at].name); });
        return metrics;
    }

    /// Unless the user chose one of them, the first that tells something is shown.
    template <typename Results, typename Test>
    void offerMetricsOf(const Results& results, Test isTelling) {
        for (const auto& each : results) {
            sheet_->metrics.push_back(each.frame->metrics[each.signal].name);
        }
        const auto telling = std::ranges::find_if(results, isTelling);
        if (telling != results.end() && std::ranges::count(sheet_->metrics, sheet_->shown.metric) == 0) {
            sheet_->shown.metric = sheet_->metrics[static_cast<std::size_t>(telling - results.begin())];
        }
    }

    /// Its place among those on offer.
    std::size_t chooseMetric() {
        const auto& metrics = sheet_->metrics;
        const auto named = std::ranges::find(metrics, sheet_->shown.metric);
        const auto at = named == metrics.end() ? 0 : static_cast<std::size_t>(named - metrics.begin());
        sheet_->shown.metric = metrics[at];
        return at;
    }

    void addControl(const Setting& setting, double low, double high, int decimals) {
        sheet_->controls.push_back(
            {&setting, std::string(setting.key), question_->settings.number(setting), low, high, decimals});
    }

    TelemetryAnswers* answers_;
    const Request* question_;
    const Progress* progress_;
    TelemetrySheet* sheet_;
    telemetry::FramePtr frame_;
};

} // namespace

TelemetrySheet sheetOf(TelemetryAnswers& answers, const Request& request, const SheetRequest& wanted,
                       const Progress& progress) {
    constexpr std::array views = {&SheetMaker::series,   &SheetMaker::matrix, &SheetMaker::distributions,
                                  &SheetMaker::workload, &SheetMaker::events, &SheetMaker::failures,
                                  &SheetMaker::peers};
    TelemetrySheet sheet{answers.frame(request), wanted};
    if (sheet.frame->absence.empty()) {
        SheetMaker maker(answers, request, progress, sheet);
        (maker.*views.at(indexOf(wanted.view)))();
    }
    return sheet;
}

} // namespace faultline
