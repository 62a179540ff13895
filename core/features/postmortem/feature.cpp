#include "core/features/postmortem/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/feature.h"
#include "core/features/failures/feature.h"
#include "core/features/health/feature.h"
#include "core/features/postmortem/digest.h"
#include "core/features/postmortem/observe.h"
#include "core/features/postmortem/present/costs.h"
#include "core/features/postmortem/present/describe.h"
#include "core/features/postmortem/present/sentences.h"
#include "core/features/telemetry/feature.h"

#include <fmt/format.h>

namespace faultline::postmortem {
namespace {

/// Without jobs, nothing is worth compiling the patterns for.
auto argumentsOfReading(const Request& request) {
    return std::tuple(
        request.snapshot,
        request.snapshot->jobFiles().empty() ? nullptr : catalog::availableOutputPatterns(request.settings),
        ClockSettings(request.settings));
}

/// The log holds every line of the jobs' output too, so it is loaded only if it has others.
PostmortemsPtr examineIn(std::string_view slot, const Request& request, const JobOutputsPtr& outputs) {
    const auto& records = request.snapshot->records();
    const bool hasJobs = !outputs->all.empty();
    return request.cachedIn<examine>(
        slot, outputs, hasJobs && records.hasSystemLogs() ? health::signsFor(request) : nullptr,
        hasJobs && (records.hasSystemLogs() || !records.downtimes.empty()) ? failures::outagesFor(request)
                                                                           : nullptr,
        hasJobs && !records.telemetry.sensors.empty() ? telemetry::readingsFor(request) : nullptr,
        fabric::judgementFor(request));
}

bool isSlow(const Request& request) {
    constexpr std::uint64_t bytesOfAMoment = 30'000'000;
    const auto& snapshot = *request.snapshot;
    const auto bytes = sumOf(snapshot.records().outputs, [&](const OutputFile& file) {
        return snapshot.source(file.evidence.source).bytes;
    });
    return !snapshot.jobFiles().empty() &&
           (failures::areOutagesSlow(request) ||
            (bytes > bytesOfAMoment && !request.cache->holds<readJobOutputs>(argumentsOfReading(request))));
}

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeDeaths>(context, postmortemsFor(request));
}

/// The attempts that died of something on the node.
std::vector<AttemptAt> deathsOn(const Postmortems& found, NodeId node) {
    std::vector<AttemptAt> deaths;
    for (std::size_t job = 0; job < found.all.size(); ++job) {
        for (std::size_t at = 0; at < found.all[job].diagnoses.size(); ++at) {
            const auto& diagnosis = found.at({job, at});
            if (diagnosis.blames(node) || (diagnosis.origins.size() == 1 && diagnosis.origins[0] == node &&
                                           found.all[job].job->attempts[at].nodes.size() > 1)) {
                deaths.push_back({job, at});
            }
        }
    }
    return deaths;
}

void addDeathsOfNode(const Request& request, NodeId node, std::vector<Moment>& moments) {
    const auto found = postmortemsFor(request);
    for (const auto deaths = deathsOn(*found, node); const auto place : firstOf(deaths, Moment::mostInLane)) {
        if (const auto& diagnosis = found->at(place); diagnosis.when) {
            moments.push_back({Moment::Lane::jobs,
                               {diagnosis.when->end, diagnosis.when->end},
                               diagnosis.blames(node) ? Tone::bad : Tone::notice,
                               fmt::format("Job {} died: {}", found->all[place.job].job->id,
                                           withinSentence(diagnosis.title)),
                               diagnosis.evidence.at(0)});
        }
    }
}

std::vector<Section> inspectDeaths(const Request& request, const Inspected& inspected) {
    constexpr std::size_t mostTold = 4;
    const auto found = postmortemsFor(request);
    const auto deaths = inspected.node() ? deathsOn(*found, *inspected.node()) : std::vector<AttemptAt>();
    Section section{"Jobs that died of something here"};
    for (const auto place : std::span(deaths).last(std::min(deaths.size(), mostTold))) {
        const auto& job = *found->all[place.job].job;
        const auto& diagnosis = found->at(place);
        section.blocks.emplace_back(
            Remark{diagnosis.blames(*inspected.node()) ? Tone::bad : Tone::plain,
                   fmt::format("Job {}. ", job.id) + summaryOf(job, diagnosis, found->snapshot())});
    }
    return deaths.empty() ? std::vector<Section>() : std::vector{std::move(section)};
}

std::vector<Coverage> coverage(const Request& request) {
    const auto jobs = request.snapshot->jobFiles().size();
    return {{{"job_output", "Job output"},
             jobs == 0 ? "" : counted(jobs, "job"),
             "Why jobs died",
             "tar czf output.tar.gz slurm-*.out"}};
}

std::vector<SummaryPart> summarise(const Request& request) {
    const auto found = postmortemsFor(request);
    return found->all.empty() ? std::vector<SummaryPart>()
                              : std::vector{summaryPartOf(countInterruptions(*found, request.scope))};
}

Chapter::Content postmortemChapter(const Request& request) {
    constexpr std::size_t mostAnswered = 6;
    constexpr std::size_t mostListed = 50;
    const auto found = postmortemsFor(request);
    const auto jobs = found->within(request.scope);
    if (jobs.empty()) {
        return {};
    }
    const auto interruptions = countInterruptions(*found, request.scope);
    auto table = jobTable(found, jobs);
    table.title = "Post-mortems";
    return {describe(found, jobs, request.scope, mostAnswered, mostListed, true),
            {std::move(table), causeTable(interruptions), sizeTable(interruptions)},
            {{"Rank", "One process of a parallel job, usually with one GPU."},
             {"Echo", "An error that a process prints because another has failed."}}};
}

Value::Record postmortemData(const Request& request) {
    const auto found = postmortemsFor(request);
    return {{"postmortem", toValue(found, found->within(request.scope), request.scope)}};
}

constexpr std::array chapters = {
    Chapter{"postmortem", "Why jobs died", page::postmortem, postmortemChapter, postmortemData}};

constexpr std::array tables = {SqlTable{
    "postmortems",
    "id TEXT,cause TEXT,nodes TEXT,ranks TEXT,time TEXT COLLATE moment,attempts INTEGER,summary TEXT",
    [](const Request& request) {
        const auto found = postmortemsFor(request);
        return jobTable(found, found->within({}));
    }}};

} // namespace

PostmortemsPtr postmortemsFor(const Request& request) {
    const auto [snapshot, patterns, clocks] = argumentsOfReading(request);
    return examineIn({}, request, request.cached<readJobOutputs>(snapshot, patterns, clocks));
}

PostmortemsPtr postmortemsOfRecords(const Request& request, const std::string& id) {
    return examineIn("records", request, request.cached<jobsOfRecords>(request.snapshot, id));
}

constinit const Feature feature{.isSlow = isSlow,
                                .observe = observe,
                                .timeline = addDeathsOfNode,
                                .inspect = inspectDeaths,
                                .coverage = coverage,
                                .summary = summarise,
                                .chapters = chapters,
                                .tables = tables,
                                .evidence = evidenceKinds};

} // namespace faultline::postmortem
