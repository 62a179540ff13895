#include "core/features/nccl/present/describe.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/nccl/present/figures.h"

#include <algorithm>

namespace faultline::nccl {
namespace {

Value accusationsAsData(const Diagnosis& diagnosis, const GemmLookup& gemmIsLow) {
    const auto& snapshot = diagnosis.snapshot();
    Value::List list;
    for (const auto* accusations : {&diagnosis.blame.bad, &diagnosis.blame.unresolved}) {
        for (const auto& each : *accusations) {
            const auto low = gemmIsLow(each.node);
            list.emplace_back(Value::Record{
                {"node", snapshot.name(each.node)},
                {"standing", diagnosis.standingOf(each.node)},
                {"reason", each.reason},
                {"fault", low ? Value(*low ? "gpu" : "network") : Value()},
                {"test", Value::listOf(snapshot.names(each.test))},
                {"evidence",
                 Value::List{snapshot.cite(diagnosis.judgement.find(each.failures[0])->evidence)}}});
        }
    }
    return list;
}

} // namespace

std::vector<std::size_t> worstFirst(const Diagnosis& diagnosis, const Family* family) {
    const auto& judgement = diagnosis.judgement;
    std::vector<std::tuple<Status, double, std::size_t>> keys;
    for (const auto& each : diagnosis.families) {
        for (const auto at :
             family == nullptr || family == &each ? each.runs : std::span<const std::size_t>()) {
            const auto& run = judgement.runs[at];
            keys.emplace_back(run.status, judgement.shareOf(run).value_or(1), at);
        }
    }
    std::ranges::sort(keys);
    return mapped(keys, [](const auto& key) { return std::get<std::size_t>(key); });
}

Table runTable(const DiagnosisPtr& diagnosis, const Family* family) {
    const auto order = std::make_shared<const std::vector<std::size_t>>(worstFirst(*diagnosis, family));
    const auto* snapshot = &diagnosis->snapshot();
    const auto of = [=](const auto& describe) {
        return [=](std::size_t row) -> Value {
            const auto& judged = diagnosis->judgement.runs[(*order)[row]];
            return describe(judged, snapshot->run(judged.id));
        };
    };
    const auto ofRow = [of](auto member) {
        return of([member](const JudgedRun&, const NcclRun& run) {
            return run.judgedRow() != nullptr ? Value(run.judgedRow()->*member) : Value();
        });
    };
    using J = const JudgedRun&;
    using R = const NcclRun&;
    constexpr auto people = Audience::people;
    constexpr auto programs = Audience::programs;
    return {"Runs, worst first",
            order->size(),
            {{"hostlist", "Nodes",
              of([snapshot](J j, R) { return compressHostlist(snapshot->names(j.nodes)); }), 0, people},
             {"source", "Source", of([snapshot](J j, R) { return snapshot->source(j.evidence.source).path; }),
              0, programs},
             {"line", "Line", of([](J, R r) { return r.evidence.line; }), 0, programs},
             {"status", "Status", of([](J j, R) { return termOf(j.status); })},
             {"busbw", "GB/s", of([](J j, R) { return j.busbw; }), 2, Audience::everyone,
              "The greater of out-of-place and in-place busbw, at 16 GiB or else the largest size."},
             {"pct_of_healthy", "% of ok", of([diagnosis](J j, R) {
                  const auto share = diagnosis->judgement.shareOf(j);
                  return share ? Value(*share * 100) : Value();
              }),
              0, Audience::everyone, "Against the expected value, or else the upper quartile of like runs."},
             {"collective", "Collective",
              of([](J, R r) { return r.collective.empty() ? Value() : r.collective; }), 0,
              family == nullptr ? Audience::everyone : programs},
             {"nodes", "Nodes", of([snapshot](J j, R) { return Value::listOf(snapshot->names(j.nodes)); }), 0,
              programs},
             {"ranks", "Ranks", of([](J, R r) { return r.ranks; })},
             {"size_bytes", "Size", ofRow(&NcclRun::Row::bytes), 0, programs},
             {"busbw_out_of_place", "Out of place", ofRow(&NcclRun::Row::outOfPlace), 0, programs},
             {"busbw_in_place", "In place", ofRow(&NcclRun::Row::inPlace), 0, programs},
             {"wrong", "Wrong", of([](J, R r) { return r.wrong(); }), 0, programs},
             {"counts", "Counts", of([](J j, R) { return j.counts; }), 0, programs},
             {"file", "File", of([snapshot](J j, R) { return snapshot->source(j.evidence.source).name(); }),
              0, people}},
            [=](std::size_t row) { return Ref(diagnosis->judgement.runs[(*order)[row]].id); }};
}

std::vector<Section> describe(const DiagnosisPtr& diagnosis, const GemmLookup& gemmIsLow, bool withFigures) {
    constexpr std::size_t familiesDrawn = 4;
    if (diagnosis->families.empty()) {
        return {};
    }
    Section section{"NCCL diagnosis"};
    for (auto& part : findings(*diagnosis, gemmIsLow)) {
        append(section.blocks, std::move(part.blocks));
    }
    std::size_t failing = 0;
    std::size_t drawn = 0;
    for (const auto& family : diagnosis->families) {
        failing += family.failing;
        if (!withFigures || drawn++ >= familiesDrawn) {
            continue;
        }
        for (auto& figure : std::array{bandwidthCurves(diagnosis, family, {}), rackBars(diagnosis, family),
                                       pairMatrix(diagnosis, family, true)}) {
            figure.title += ": " + family.title();
            if (figure.absence.empty()) {
                section.blocks.emplace_back(std::move(figure));
            }
        }
    }
    const auto all = runTable(diagnosis);
    const auto shown = all.cutTo(std::min<std::size_t>(failing + 12, withFigures ? 500 : 40));
    section.blocks.emplace_back(shown);
    if (shown.rows < all.rows) {
        section.blocks.emplace_back(Remark{Tone::plain, "`faultline nccl --format csv` lists them all."});
    }
    return {std::move(section)};
}

Value::Record toValue(const DiagnosisPtr& diagnosis, const GemmLookup& gemmIsLow) {
    const auto& snapshot = diagnosis->snapshot();
    const auto& blame = diagnosis->blame;
    const auto name = [&](const BlamedNode& accusation) { return snapshot.name(accusation.node); };
    auto remarks = headlines(*diagnosis, gemmIsLow);
    remarks.insert(remarks.end(), diagnosis->patterns.begin(), diagnosis->patterns.end());
    // Programs get the runs in the order of their files.
    auto runs = runTable(diagnosis);
    auto rows = sortedIndexes(runs.rows, std::less(), [&](std::size_t row) { return runs.ref(row).id; });
    return {
        {"bad", mapped<Value>(blame.bad, name)},
        {"unresolved", mapped<Value>(blame.unresolved, name)},
        {"links", mapped<Value>(blame.links,
                                [&](const Link& link) {
                                    return Value::List{snapshot.name(link.a), snapshot.name(link.b)};
                                })},
        {"groups", mapped<Value>(blame.islands,
                                 [&](const auto& island) { return Value::listOf(snapshot.names(island)); })},
        {"reasons", accusationsAsData(*diagnosis, gemmIsLow)},
        {"common", mapped<Value>(diagnosis->traits,
                                 [](const Trait& trait) {
                                     return Value::Record{{"runs", trait.family},
                                                          {"trait", trait.what},
                                                          {"failing_with", trait.failingWith},
                                                          {"failing", trait.failing},
                                                          {"passing_with", trait.passingWith},
                                                          {"passing", trait.passing},
                                                          {"p", trait.p}};
                                 })},
        {"remarks", mapped<Value>(remarks, [](const Remark& remark) { return remark.text; })},
        {"runs", runs.pick(std::move(rows)).records()}};
}

} // namespace faultline::nccl
