#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/correlation/outcomes.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/present/describe.h"

namespace faultline::correlation {
namespace {

Value noteOf(std::string_view lack, const Correlation& correlation) {
    const auto note = lack.empty() ? tooFewRemark(correlation) : std::string(lack);
    return note.empty() ? Value() : note;
}

} // namespace

Table hotspotTable(const CorrelationPtr& correlation) {
    const auto& snapshot = correlation->snapshot();
    std::vector<Value::List> rows;
    for (const auto& spot : correlation->hotspots) {
        const bool isNode = spot.subject.kind == Ref::Kind::node;
        rows.push_back({isNode
                            ? "node"
                            : snapshot.topology()
                                  .levels()[snapshot.topology().group(idAt<GroupId>(spot.subject.id)).level],
                        isNode ? nameOfSpot(snapshot, spot) : snapshot.name(spot.subject), spot.failures,
                        spot.expected, spot.q});
    }
    auto table = tableOf("Hotspots",
                         {{"level", "Level"},
                          {"name", "Name"},
                          {"failures", "Failures"},
                          {"expected", "Its share"},
                          {"q", "q"}},
                         std::move(rows));
    table.columns[2].help = "An incident counts once.";
    table.ref = [correlation](std::size_t row) { return correlation->hotspots[row].subject; };
    return failures::withSmallChances(std::move(table));
}

Table incidentTable(const CorrelationPtr& correlation) {
    const auto of = [=](const auto& describe) {
        return [=](std::size_t row) -> Value { return describe(*correlation, correlation->incidents[row]); };
    };
    using C = const Correlation&;
    using I = const Incident&;
    constexpr auto programs = Audience::programs;
    return {"Incidents",
            correlation->incidents.size(),
            {{"start", "Start", of([](C, I i) { return i.period.start; })},
             {"end", "Last start", of([](C, I i) { return i.period.end; }), 0, programs},
             {"kind", "Kind", of([](C, I i) { return termOf(i.kind); })},
             {"summary", "What happened", of(sentenceOf), 0, Audience::everyone, "", Column::Look::stretched},
             {"hostlist", "Nodes",
              of([](C c, I i) { return shortened(compressHostlist(c.snapshot().names(i.nodes)), 80); }), 0,
              Audience::people},
             {"nodes", "Nodes", of([](C c, I i) { return Value::listOf(c.snapshot().names(i.nodes)); }), 0,
              programs},
             {"shared", "Shared", of(sharedBy), 0, programs}},
            [=](std::size_t row) {
                return Ref(correlation->outages().all[correlation->incidents[row].outages[0]].node);
            }};
}

Table suspectTable(const Significance& significance) {
    auto rows = mapped(significance.suspects, [&](const auto& suspect) {
        return Value::List{suspect.kind == Suspect::Kind::user ? "user" : "job", suspect.name,
                           suspect.failures, suspect.expected, suspect.q};
    });
    auto table = tableOf("Users and jobs under which nodes keep failing",
                         {{"kind", "Kind"},
                          {"name", "Name"},
                          {"failures", "Failures"},
                          {"expected", "Their share"},
                          {"q", "q"}},
                         std::move(rows));
    return failures::withSmallChances(std::move(table));
}

Value::Record toValue(const Significance& significance) {
    const auto& correlation = significance.correlation;
    const auto outcomes = outcomesOf(*correlation, &significance);
    auto temporal = outcomes.front().record();
    temporal.emplace_back("note", noteOf(coarseRemark(*correlation), *correlation));
    const auto unjudged = correlation->reliability->seenOnlyByJobs ? onlyJobs : "";
    auto logical = outcomes.back().record();
    logical.emplace_back("suspects", suspectTable(significance).records());
    logical.emplace_back("note",
                         noteOf(correlation->logical ? std::string(unjudged) : noJobs(), *correlation));
    Value::List levels;
    for (const auto& outcome : std::span(outcomes).subspan(1, correlation->spatial.size())) {
        auto level = outcome.record();
        level.emplace(level.begin(), "level", outcome.level);
        levels.emplace_back(std::move(level));
    }
    return {{"failures", correlation->failureCount()},
            {"window_s", secondsOf(correlation->window)},
            {"permutations", significance.permutations},
            {"remarks", mapped<Value>(findings(*correlation, &significance), &Remark::text)},
            {"temporal", std::move(temporal)},
            {"spatial", Value::Record{{"levels", std::move(levels)},
                                      {"hotspots", hotspotTable(correlation).records()},
                                      {"note", noteOf(correlation->spatial.empty() ? noTopology : unjudged,
                                                      *correlation)}}},
            {"logical", std::move(logical)},
            {"incidents", incidentTable(correlation).records()}};
}

} // namespace faultline::correlation
