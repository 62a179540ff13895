#include "core/features/telemetry/present/sheets.h"

#include "core/features/telemetry/present/figures.h"
#include "core/features/telemetry/present/peer_series.h"
#include "core/features/telemetry/settings.h"

#include <algorithm>

namespace faultline::telemetry {
namespace {

class SheetMaker {
public:
    SheetMaker(const Request& request, Sheet& sheet)
        : request_(&request), sheet_(&sheet), frame_(sheet.frame) {}

    void series() {
        const auto metrics = lanes();
        const auto& members = frame_->members;
        const auto& has = frame_->metrics[metrics[0]].has;
        const auto named = std::ranges::find(members, sheet_->shown.member, &Member::name);
        const auto member = static_cast<std::size_t>(
            named != members.end() ? named - members.begin() : std::ranges::find(has, true) - has.begin());
        sheet_->shown.member = members[member].name;
        // One reading of each sensor would be a flat line.
        const auto isReadOnce = [&](std::size_t at) {
            return frame_->metrics[at].gauge != nullptr && frame_->metrics[at].gauge->interval == Duration();
        };
        const auto& first = frame_->metrics[metrics[0]].name;
        const auto parts = frame_->level == systemLevel && std::ranges::all_of(metrics, isReadOnce)
                               ? frameOfParts(first)
                               : nullptr;
        sheet_->figures = {parts ? distribution(*parts, *parts->find(first))
                                 : traces(frame_, member, metrics)};
    }

    void matrix() {
        const double alpha = request_->settings.number(setting::chanceLevel);
        const auto found = correlationsFor(*request_, frame_, signalsForMatrix(*frame_, lanes()));
        addControl(setting::chanceLevel, 0, 0.2, 3);
        addControl(setting::longestLag, 0, 1440, 0);
        if (found->pairs.empty()) {
            sheet_->figures = {matrixFigure(found, alpha, std::nullopt)};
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
        const auto lags = findLags(*frame_, {&chosen.pair, 1}, request_->settings, *request_->progress);
        sheet_->figures = {matrixFigure(found, alpha, at), scatter(frame_, chosen, alpha),
                           lagFigure(*frame_, lags[0])};
        if (frame_->members.size() > 1) {
            sheet_->table = memberTable(frame_, chosen.pair);
        }
    }

    void distributions() {
        const auto system = systemFrame();
        std::ranges::transform(frame_->metrics, std::back_inserter(sheet_->metrics), &Signal::name);
        const auto& metric = sheet_->metrics[chooseMetric()];
        const auto whole = system->find(metric);
        sheet_->figures = {whole ? distribution(*system, *whole) : absent(metric, system->absence)};
        if (const auto parts = frameOfParts(metric)) {
            const auto paired = memberPairsFor(*request_, parts, *parts->find(metric));
            sheet_->figures.push_back(distribution(*parts, paired->signal));
            sheet_->figures.push_back(distribution(*paired));
            sheet_->table = pairTable(paired).slice(0, mostPairsListed);
        } else {
            sheet_->figures.push_back(withoutParts(metric));
        }
    }

    void workload() {
        const auto system = systemFrame();
        sheet_->figures = jobDistributions(*system);
        sheet_->figures.push_back(dailyCpuTime(system));
    }

    void events() {
        const auto system = systemFrame();
        sheet_->figures = {rankPlot(*system), dailyEvents(system)};
        sheet_->table = eventTable(*system);
        for (const auto& signal : system->metrics) {
            if (signal.family == Signal::Family::events) {
                sheet_->metrics.insert(sheet_->metrics.begin(), signal.name);
            }
        }
        if (!sheet_->metrics.empty()) {
            const auto& metric = sheet_->metrics[chooseMetric()];
            const auto parts = frameOfParts(metric);
            sheet_->figures.push_back(
                parts ? distribution(*memberPairsFor(*request_, parts, *parts->find(metric)))
                      : withoutParts(metric));
        }
    }

    void failures() {
        const auto courses = coursesFor(*request_);
        offerMetricsOf(*courses, [](const auto& course) { return course.before.isClear(); });
        addControl(setting::aroundFailure, 10, 1440, 0);
        sheet_->table = courseTable(courses);
        sheet_->figures = {courses->empty()
                               ? absent("Around failures",
                                        "No failure in the selection has sensors of its own, and "
                                        "healthy peers, around it")
                               : courseFigure((*courses)[chooseMetric()])};
    }

    void peers() {
        const auto compared = peersFor(*request_);
        offerMetricsOf(*compared, [](const auto& each) { return each.standings[0].standsOut; });
        addControl(setting::peerLine, 0, 10, 1);
        addControl(setting::leastHeat, 0, 20, 1);
        addControl(setting::leastPowerShare, 0, 50, 0);
        if (compared->empty()) {
            sheet_->figures = {absent("Peers", "No power or temperature is measured on five components "
                                               "of this level and of like hardware in the selection")};
            sheet_->table = stuckSensorTable(*frame_);
            return;
        }
        const auto at = chooseMetric();
        const auto& comparison = (*compared)[at];
        sheet_->figures = {
            peerFigure(comparison),
            peerSeries(comparison, memberShown(comparison, sheet_->shown.focus, sheet_->shown.member))};
        sheet_->table = peerTable(compared, at);
    }

private:
    static constexpr std::size_t mostPairsListed = 100'000;
    static constexpr std::size_t mostLanes = 12;

    FramePtr systemFrame() const { return frameFor(*request_, systemLevel); }

    /// The chosen level or, for the system, the first below it with enough members for a distribution.
    FramePtr frameOfParts(const std::string& metric) const {
        constexpr std::size_t enough = 8;
        FramePtr best;
        std::size_t most = 1;
        for (const auto& level : frame_->level == systemLevel ? frame_->levels : std::vector{frame_->level}) {
            const auto frame = most < enough ? frameFor(*request_, level) : best;
            if (const auto signal = frame->find(metric);
                signal && frame->metrics[*signal].memberCount() > most) {
                most = frame->metrics[*signal].memberCount();
                best = frame;
            }
        }
        return best;
    }

    static Figure withoutParts(const std::string& metric) {
        return absent(metric + " between components", "No two components of this level have it");
    }

    std::vector<std::size_t> lanes() {
        std::vector<std::size_t> metrics;
        for (std::size_t at = 0; at < frame_->metrics.size() && metrics.size() < mostLanes; ++at) {
            if (std::ranges::count(sheet_->shown.lanes, frame_->metrics[at].name) > 0) {
                metrics.push_back(at);
            }
        }
        metrics = metrics.empty() ? leadingSignals(*frame_) : metrics;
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
            {&setting, std::string(setting.key), request_->settings.number(setting), low, high, decimals});
    }

    const Request* request_;
    Sheet* sheet_;
    FramePtr frame_;
};

} // namespace

Sheet sheetFor(const Request& request, const SheetRequest& wanted) {
    constexpr std::array views = {&SheetMaker::series,   &SheetMaker::matrix, &SheetMaker::distributions,
                                  &SheetMaker::workload, &SheetMaker::events, &SheetMaker::failures,
                                  &SheetMaker::peers};
    Sheet sheet{frameFor(request), wanted};
    if (sheet.frame->absence.empty()) {
        SheetMaker maker(request, sheet);
        (maker.*views.at(indexOf(wanted.view)))();
    }
    return sheet;
}

} // namespace faultline::telemetry
