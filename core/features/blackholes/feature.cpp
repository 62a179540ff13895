#include "core/features/blackholes/feature.h"

#include "core/base/ranges.h"
#include "core/features/blackholes/observe.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/blackholes/settings.h"
#include "core/features/health/feature.h"
#include "core/features/health/present/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace faultline::blackholes {
namespace {

Holes detectHoles(const AttemptsPtr& attempts, const health::SignsPtr& signs, const Settings& settings) {
    return detect(attempts, *signs, settings);
}

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeHoles>(context, holesFor(request));
}

void addJobsOfNode(const Request& request, NodeId node, std::vector<Moment>& moments) {
    const auto holes = holesFor(request);
    const auto& own = holes->attempts->on(node);
    const auto first = std::ranges::prev(own.end(), Moment::mostInLane, own.begin());
    for (const auto at : std::ranges::subrange(first, own.end())) {
        const auto& attempt = holes->attempts->all[at];
        const auto toneOfDeath = holes->culprits[at] == node ? Tone::bad : Tone::warning;
        const bool stepDied = attempt.died() && attempt.job->state == "COMPLETED";
        moments.push_back(
            {Moment::Lane::jobs, attempt.period, attempt.died() ? toneOfDeath : Tone::plain,
             fmt::format("Job {}: {}", attempt.job->id, stepDied ? "a step died" : attempt.job->state),
             attempt.job->evidence});
    }
}

std::vector<Section> inspectJobs(const Request& request, const Inspected& inspected) {
    const auto node = inspected.node();
    return node ? inspect(*holesFor(request), *node) : std::vector<Section>();
}

Chapter::Content healthChapter(const Request& request) {
    constexpr std::size_t mostRows = 50;
    Chapter::Content chapter;
    if (const auto holes = holesFor(request); !holes->attempts->all.empty()) {
        addFigures(chapter.sections.emplace_back(describe(holes, request.scope)),
                   {jobChart(holes, request.scope), rateChart(holes, request.scope)});
        if (!holes->within(request.scope).empty()) {
            const auto replay = replayFor(request);
            addFigures(chapter.sections.emplace_back(describe(replay, 0)), {tradeOff(replay)});
        }
    }
    append(chapter.sections, health::describe(health::findingsFor(request), request.scope, mostRows));
    chapter.tables = {holeTable(holesFor(request), request.scope),
                      health::findingTable(health::findingsFor(request))};
    chapter.tables[1].title = "Health findings";
    return chapter;
}

Value::Record healthData(const Request& request) {
    auto data = health::toValue(health::findingsFor(request), request.scope);
    data.emplace_back("blackholes", toValue(holesFor(request), request.scope));
    return {{"health", std::move(data)}};
}

constexpr std::array chapters = {
    Chapter{"health", "Black holes and health", page::jobs, healthChapter, healthData}};

} // namespace

AttemptsPtr attemptsFor(const Request& request) {
    return request.cached<attemptsOf>(request.snapshot, request.settings.only({&setting::quickFailure}));
}

HolesPtr holesFor(const Request& request) {
    return request.cached<detectHoles>(attemptsFor(request), health::signsFor(request),
                                       request.settings.only({&setting::blackHoleLevel}));
}

ReplayPtr replayFor(const Request& request) {
    return request.cached<compare>(holesFor(request), request.scope,
                                   request.settings.startingWith("replay."));
}

constinit const Feature feature{.settings = setting::ofBlackholes,
                                .observe = observe,
                                .timeline = addJobsOfNode,
                                .inspect = inspectJobs,
                                .chapters = chapters};

} // namespace faultline::blackholes
