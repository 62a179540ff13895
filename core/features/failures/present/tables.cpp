#include "core/base/ranges.h"
#include "core/cluster/citations.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/present/describe.h"

#include <map>

namespace faultline::failures {
namespace {

Value inSeconds(std::optional<Duration> duration) {
    return duration ? Value(secondsOf(*duration)) : Value();
}

Value seenBy(const Outage& outage) {
    Value::List sources;
    if (outage.pause != nullptr && outage.pause->panic) {
        sources.emplace_back("panic");
    }
    if (outage.pause != nullptr && (outage.pause->boot || !outage.pause->panic)) {
        sources.emplace_back(outage.pause->boot ? "boot" : "silence");
    }
    if (!outage.reports.empty()) {
        sources.emplace_back("report");
    }
    for (const auto origin : {Downtime::Origin::scheduler, Downtime::Origin::table}) {
        if (std::ranges::count(outage.records, origin, &Downtime::origin) > 0) {
            sources.emplace_back(origin == Downtime::Origin::table ? "table" : "scheduler");
        }
    }
    if (outage.job) {
        sources.emplace_back("job");
    }
    return sources;
}

Value categoryOf(const Outage& outage) {
    const auto record =
        std::ranges::find_if(outage.records, [](const Downtime* each) { return !each->category.empty(); });
    return record == outage.records.end() ? Value() : Value((*record)->category);
}

} // namespace

Table withSmallChances(Table table) {
    auto shown = table.columns.back();
    table.columns.back().audience = Audience::programs;
    shown.key += "_shown";
    shown.audience = Audience::people;
    shown.decimals = 3;
    shown.cell = [exact = shown.cell](std::size_t row) {
        auto chance = exact(row);
        return chance.number().value_or(1) < 0.001 ? Value("<0.001") : chance;
    };
    table.columns.push_back(std::move(shown));
    return table;
}

Table outageTable(const ReliabilityPtr& reliability) {
    const auto of = [=](const auto& describe) {
        return
            [=](std::size_t row) -> Value { return describe(reliability->outage(reliability->shown[row])); };
    };
    const auto* outages = reliability->outages.get();
    using O = const Outage&;
    constexpr auto programs = Audience::programs;
    return {"Outages",
            reliability->shown.size(),
            {{"node", "Node", of([outages](O o) { return outages->snapshot().host(o.node); })},
             {"start", "Start", of([](O o) { return o.start; }), 0, Audience::everyone,
              "The node's last sign of life."},
             {"end", "End", of([](O o) { return o.end; }), 0, programs},
             {"duration_s", "Seconds", of([](O o) { return inSeconds(o.length()); }), 0, programs},
             {"hours", "Hours down",
              of([](O o) { return o.end ? Value(secondsOf(*o.length()) / 3600) : Value(); }), 2,
              Audience::people},
             {"class", "Class", of([](O o) { return termOf(o.kind); }), 0, programs},
             {"class", "Class",
              of([](O o) { return ownClassOf(o).empty() ? Value(termOf(o.kind)) : Value(ownClassOf(o)); }), 0,
              Audience::people},
             {"reason", "Reason", of([](O o) { return termOf(o.reason); })},
             {"cause", "Likely cause", of([outages](O o) {
                  auto cause = causeOf(*outages, o);
                  return cause.empty() ? Value() : Value(std::move(cause));
              })},
             {"category", "Category", of(categoryOf), 0, programs},
             {"seen_by", "Seen by", of(seenBy), 0, programs},
             {"is_failure", "Counts as a failure", of([outages](O o) { return outages->isFailure(o); }), 0,
              programs},
             {"overruled", "Marked by you", of([](O o) { return o.overruled; }), 0, programs},
             {"still_down", "Still down", of([](O o) { return o.isStillDown(); }), 0, programs}},
            [=](std::size_t row) { return Ref(reliability->outage(reliability->shown[row]).node); }};
}

Table repeaterTable(const ReliabilityPtr& reliability) {
    const auto of = [=](auto member) {
        return [=](std::size_t row) { return Value(reliability->repeaters[row].*member); };
    };
    return withSmallChances(
        {"Nodes that failed more than once",
         reliability->repeaters.size(),
         {{"node", "Node",
           [=](std::size_t row) { return reliability->snapshot().host(reliability->repeaters[row].node); }},
          {"failures", "Failures", of(&Offender::failures), 0, Audience::everyone,
           "Without the external ones."},
          {"expected", "By chance", of(&Offender::expected)},
          {"q", "q", of(&Offender::q), 3, Audience::everyone,
           "The chance of so many, corrected for the number of nodes."}},
         [=](std::size_t row) { return Ref(reliability->repeaters[row].node); }});
}

Table causeTable(const Reliability& reliability) {
    std::map<std::string, std::pair<Phrase, std::size_t>> counts;
    for (const auto at : reliability.failures) {
        auto cause = causeOf(*reliability.outages, reliability.outage(at));
        if (!cause.empty()) {
            ++counts.try_emplace(cause.text(), cause, 0).first->second.second;
        }
    }
    auto rows = mapped(
        counts, [](const auto& entry) { return Value::List{entry.second.first, entry.second.second}; });
    std::ranges::stable_sort(rows, std::greater(), [](const Value::List& row) { return row[1].number(); });
    return tableOf("Likely causes", {{"cause", "Cause"}, {"failures", "Failures"}}, std::move(rows));
}

Value::Record toValue(const ReliabilityPtr& reliability) {
    const auto& snapshot = reliability->snapshot();
    auto table = outageTable(reliability);
    const Citations citations(reliability->snapshot(), table.rows, [&](std::size_t row) {
        return evidenceOf(*reliability->outages, reliability->outage(reliability->shown[row]));
    });
    table.columns.push_back({"evidence", "Evidence", citations});
    auto gaps = mapped<Value>(reliability->gaps, [&](const auto& gap) {
        return Value::Record{{"start", gap.start}, {"end", gap.end}};
    });
    Value::List remarks;
    for (const auto& some : {headlines(*reliability), caveats(*reliability)}) {
        std::ranges::transform(some, std::back_inserter(remarks), &Remark::text);
    }
    return {
        {"summary", Value::Record{{"outages", reliability->shown.size()},
                                  {"failures", reliability->failures.size()},
                                  {"may_miss_outages", reliability->mayMissOutages()},
                                  {"nodes", reliability->nodes},
                                  {"node_days", reliability->nodeDays},
                                  {"failures_per_1000_node_days", reliability->failuresPerThousandNodeDays},
                                  {"node_mtbf_s", inSeconds(reliability->nodeMtbf)},
                                  {"system_mtbf_s", inSeconds(reliability->systemMtbf)},
                                  {"median_repair_s", inSeconds(reliability->medianRepair)},
                                  {"mean_repair_s", inSeconds(reliability->meanRepair)},
                                  {"availability", reliability->availability},
                                  {"unplanned_availability", reliability->unplannedAvailability}}},
        {"remarks", std::move(remarks)},
        {"gaps", std::move(gaps)},
        {"rarely_heard", Value::listOf(snapshot.names(reliability->rarelyHeard))},
        {"unheard", Value::listOf(snapshot.names(reliability->unheard))},
        {"repeat_offenders", repeaterTable(reliability).slice(0, reliability->offenders().size()).records()},
        {"failures", table.records()}};
}

} // namespace faultline::failures
