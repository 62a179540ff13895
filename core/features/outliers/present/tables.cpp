#include "core/features/outliers/present/tables.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/outliers/present/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::outliers {
namespace {

std::string capitalised(std::string word) {
    word[0] = word[0] >= 'a' ? static_cast<char>(word[0] - 'a' + 'A') : word[0];
    return word;
}

Value scoresThatFlag(const Subject& subject, const Grade& grade) {
    if (grade.lowZ && grade.lowMad) {
        return Term{"both", "z and MAD"};
    }
    if (grade.lowZ) {
        return Term{"z", "z only", Tone::notice};
    }
    return grade.lowMad ? Value(Term{"mad", "MAD only", subject.z ? Tone::notice : Tone::plain}) : Value();
}

Value summaryValue(const Fleet& fleet) {
    const auto& summary = fleet.summary;
    const auto field = [&](auto member) { return summary ? Value((*summary).*member) : Value(); };
    using Summary = stats::Summary;
    const auto judged = std::ranges::count_if(
        fleet.subjects, [](const Subject& subject) { return subject.value.has_value(); });
    return Value::Record{
        {"count", summary ? summary->count : static_cast<std::size_t>(fleet.isOutcome() ? judged : 0)},
        {"mean", field(&Summary::mean)},
        {"stdev", field(&Summary::stdev)},
        {"median", field(&Summary::median)},
        {"mad", field(&Summary::mad)},
        {"min", field(&Summary::min)},
        {"max", field(&Summary::max)}};
}

Value testValue(const GradingPtr& test) {
    const auto& fleet = *test->fleet;
    const auto& lines = test->thresholds;
    auto untested = mapped<Value>(fleet.untested, [&](auto ref) { return fleet.snapshot->name(ref); });
    auto remarks = mapped<Value>(remarksOn(*test), [](const auto& remark) { return remark.text; });
    return Value::Record{
        {"test", fleet.metric.name},
        {"id", fleet.id},
        {"title", fleet.title()},
        {"unit", fleet.metric.unit},
        {"subjects", fleet.noun},
        {"better", fleet.sign > 0 ? "higher" : "lower"},
        {"summary", summaryValue(fleet)},
        {"thresholds", Value::Record{{"baseline", lines.origin.empty() ? Value() : lines.origin},
                                     {"expected", lines.expected},
                                     {"warn", lines.warn},
                                     {"ghr", lines.ghr},
                                     {"z", lines.useZ ? lines.z : Value()},
                                     {"mad", lines.useMad ? lines.mad : Value()},
                                     {"least_effect", lines.leastEffect}}},
        {"counts", Value::Record{{"ghr", test->count(Category::ghr)},
                                 {"warning", test->count(Category::warning)},
                                 {"healthy", test->count(Category::healthy)},
                                 {"peer_flags", test->peerFlags},
                                 {"peer_flags_by_chance", test->flagsByChance()}}},
        {"remarks", std::move(remarks)},
        {"not_tested", std::move(untested)},
        {"rows", subjectTable(test).records()}};
}

} // namespace

Table subjectTable(const GradingPtr& test) {
    const auto& fleet = *test->fleet;
    const auto* snapshot = fleet.snapshot.get();
    const auto of = [test](const auto& describe) {
        return [test, describe](std::size_t row) -> Value {
            return describe(test->fleet->subjects[test->order[row]], test->grades[test->order[row]]);
        };
    };
    // Columns that this fleet leaves empty are hidden from people. Programs always get the same keys.
    const auto shownIf = [](bool filled) { return filled ? Audience::everyone : Audience::programs; };
    const bool scored = fleet.chance != nullptr;
    const bool hasZ = test->valueAtZ(0).has_value();
    const bool racked = snapshot->topology().rackLevel() && fleet.noun != "rack";
    using S = const Subject&;
    using G = const Grade&;

    Table table{fleet.title() + ", worst first", fleet.subjects.size()};
    table.ref = [test](std::size_t row) { return test->fleet->subjects[test->order[row]].ref; };
    table.columns = {
        {"subject", capitalised(fleet.noun), of([](S s, G) { return s.name; })},
        {"category", "Category", of([](S, G g) { return termOf(g.category); })},
        {"value", fleet.metric.unit.empty() ? "Value" : fleet.metric.unit, of([](S s, G) { return s.value; }),
         fleet.decimals(), shownIf(!fleet.isOutcome()), "A node's value is that of its worst GPU."},
        {"deviation_pct", "Dev. %", of([test](S s, G) { return test->deviation(s.value); }), 1,
         shownIf(test->thresholds.expected.has_value()),
         "Percent worse than expected. Negative is better than expected."},
        {"z", "z", of([](S s, G) { return s.z; }), 2, shownIf(hasZ),
         "Standard deviations from the mean. Negative is worse."},
        {"modified_z", "Mod. z", of([](S s, G) { return s.modifiedZ; }), 2, shownIf(scored),
         "The robust score, from the median and the MAD. Negative is worse."},
        {"stands_out", "Counts", of([](S, G g) { return g.standsOut; }), 0, Audience::programs},
        {"counts", "Counts",
         of([](S, G g) { return g.standsOut ? Value(Term{"yes", "Yes", Tone::warning}) : Value(); }), 0,
         Audience::people,
         "Whether its peer flag counts for its verdict. It must stand out among all the nodes and tests of "
         "the case, or be past a z or MAD line that you have moved."},
        {"reasons", "Reasons",
         [test](std::size_t row) { return Value::listOf(reasonsFor(*test, test->order[row])); }},
        {"flagged_by", "Flagged by", of(scoresThatFlag), 0, shownIf(hasZ),
         "The scores that are past their lines, whether or not the method uses them."},
        {"tier", "Tier", of([](S, G g) { return termOf(g.tier); }), 0, shownIf(scored),
         "How far from its peers it is."},
        {"rack", "Rack",
         of([snapshot](S s, G) { return s.rack ? snapshot->topology().shortName(*s.rack) : Value(); }), 0,
         Audience::people},
        {"rack", "Rack",
         of([snapshot](S s, G) { return s.rack ? snapshot->topology().group(*s.rack).name : Value(); }), 0,
         Audience::programs},
        {"gpus", "GPUs",
         of([](S s, G) { return mapped<Value>(s.gpus, [](const GpuResult& gpu) { return gpu.value; }); }), 0,
         Audience::programs},
        {"gpu_ids", "GPU ids", of([snapshot](S s, G) {
             return mapped<Value>(s.gpus,
                                  [&](const GpuResult& gpu) { return snapshot->gpu(gpu.gpu).label(); });
         }),
         0, Audience::programs},
        {"runs", "Runs", of([](S s, G) { return s.runs.size(); }), 0, Audience::programs},
        {"evidence", "Evidence", of([snapshot](S s, G g) {
             return g.category == Category::healthy ? Value::List() : Value::List{snapshot->cite(s.evidence)};
         }),
         0, Audience::programs},
    };
    std::erase_if(table.columns, [&](const Column& column) {
        return column.audience == Audience::people &&
               (column.key == "rack" ? !racked : !scored || fleet.span > 1);
    });
    return table;
}

Table subjectTable(const Result& result) {
    std::vector<Table> parts;
    for (const auto& test : result.tests) {
        auto& part = parts.emplace_back(subjectTable(test).shownTo(Audience::programs));
        const auto constant = [](std::string text) {
            return [text = std::move(text)](std::size_t) { return Value(text); };
        };
        const auto evidence = [test](std::size_t row) {
            return test->fleet->subjects[test->order[row]].evidence;
        };
        part.columns.insert(part.columns.begin(), {{"test", "Test", constant(test->fleet->id)},
                                                   {"unit", "Unit", constant(test->fleet->metric.unit)}});
        part.columns.back() = {"source", "Source", [test, evidence](std::size_t row) {
                                   return test->fleet->snapshot->source(evidence(row).source).path;
                               }};
        part.columns.push_back({"line", "Line", [evidence](std::size_t row) { return evidence(row).line; }});
    }
    return stacked("Outliers", std::move(parts));
}

Table flaggedGpuTable(const GradingPtr& test) {
    const auto& fleet = *test->fleet;
    std::map<std::string, bool, decltype(&naturalLess)> labels(naturalLess);
    for (const auto position : std::span(test->order).first(test->flagged())) {
        for (const auto& gpu : fleet.subjects[position].gpus) {
            labels[fleet.snapshot->gpu(gpu.gpu).label()];
        }
    }
    if (labels.empty() || fleet.isOutcome() || fleet.noun != "node") {
        return {};
    }
    auto table = subjectTable(test).slice(0, test->flagged());
    table.title =
        "Each GPU of the flagged nodes" + (fleet.metric.unit.empty() ? "" : ", in " + fleet.metric.unit);
    table.columns.resize(2);
    // GPUs known only by UUID share no labels between nodes, so they go by position.
    constexpr std::size_t mostColumns = 16;
    const bool byLabel = labels.size() <= mostColumns;
    auto label = labels.begin();
    for (std::size_t column = 0; column < std::min(labels.size(), mostColumns); ++column, ++label) {
        const auto cell = [test, byLabel, column, name = label->first](std::size_t row) -> Value {
            const auto& gpus = test->fleet->subjects[test->order[row]].gpus;
            const auto found = std::ranges::find_if(gpus, [&](const GpuResult& gpu) {
                return byLabel ? test->fleet->snapshot->gpu(gpu.gpu).label() == name
                               : &gpu == gpus.data() + column;
            });
            return found == gpus.end() ? Value() : Value(found->value);
        };
        const auto name = byLabel ? label->first : fmt::format("#{}", column + 1);
        table.columns.push_back({"gpu" + name, "GPU " + name, cell, fleet.decimals()});
    }
    return table;
}

Table testTable(const Result& result) {
    std::vector<Value::List> rows;
    for (const auto& test : result.tests) {
        const auto& fleet = *test->fleet;
        const auto worst = test->grades[test->order[0]].category;
        const auto* judge = fleet.isOutcome() ? "pass or fail" : "peers only";
        rows.push_back({fleet.title(), termOf(worst), counted(fleet.subjects.size(), fleet.noun),
                        test->count(Category::ghr), test->count(Category::warning),
                        test->count(Category::healthy), fleet.untested.size(),
                        test->thresholds.origin.empty() ? judge : test->thresholds.origin});
    }
    std::ranges::stable_sort(rows, {}, [](const Value::List& row) { return row[1].text() == "healthy"; });
    return tableOf("Tests",
                   {{"test", "Test"},
                    {"worst", "Worst"},
                    {"subjects", "Subjects"},
                    {"ghr", "GHR"},
                    {"warning", "Warning"},
                    {"healthy", "Healthy"},
                    {"not_tested", "Not tested"},
                    {"baseline", "Judged by"}},
                   std::move(rows));
}

Tally tallyOf(const Grading& test) {
    const auto& fleet = *test.fleet;
    const auto& lines = test.thresholds;
    const auto number = [](std::size_t count) { return formatNumber(static_cast<double>(count), 0); };
    const auto fact = [&](Category category, std::string detail) {
        return Fact{std::string(termOf(category).label), number(test.count(category)), termOf(category).tone,
                    std::move(detail)};
    };
    const auto past = [&](std::optional<double> line) {
        return line ? fmt::format("{} {}", fleet.sign > 0 ? "below" : "above",
                                  formatNumber(*line, fleet.decimals()))
                    : "";
    };
    const auto chance = test.flagsByChance();
    return {
        {fact(Category::ghr, lines.ghr || fleet.isOutcome() ? past(lines.ghr) : "no GHR line"),
         fact(Category::warning, lines.warn && test.peerFlags > 0 ? "by line or by peers" : past(lines.warn)),
         fact(Category::healthy, lines.peersOnly() && !fleet.isOutcome()
                                     ? "against peers only"
                                     : "of " + counted(fleet.subjects.size(), fleet.noun)),
         {"Not tested", number(fleet.untested.size()), Tone::unknown,
          fleet.untested.size() == 1 ? fleet.snapshot->name(fleet.untested[0]) : ""},
         {"Peer flags", chance ? number(test.peerFlags) : "–", Tone::notice,
          chance ? fmt::format("{} by chance", formatNumber(*chance, *chance < 100 ? 1 : 0)) : "no scores"}}};
}

std::pair<std::string, std::vector<std::string>> rowsCountedBy(int card) {
    if (card < 0 || card == notTestedCard) {
        return {};
    }
    if (card > notTestedCard) {
        return {"tier", {"drain", "investigate"}};
    }
    return {"category", {std::string(termOf(static_cast<Category>(card)).key)}};
}

Section overviewOf(const Grading& test) {
    Section section{"", {Facts{"", statisticsOf(*test.fleet)}}};
    if (!test.thresholds.origin.empty()) {
        std::get<Facts>(section.blocks[0])
            .items.push_back({"Lines from", shortened(test.thresholds.origin, 24)});
    }
    for (const auto& remarks : {test.fleet->snapshot->remarks(), remarksOn(test)}) {
        section.blocks.insert(section.blocks.end(), remarks.begin(), remarks.end());
    }
    if (test.fleet->isOutcome()) {
        section.blocks.emplace_back(Remark{
            Tone::plain, "This test passes or fails, so no threshold applies: any failure is flagged."});
    }
    return section;
}

std::vector<Fact> statisticsOf(const Fleet& fleet) {
    if (!fleet.summary) {
        return {};
    }
    const auto& summary = *fleet.summary;
    const auto spread = [&](double value) {
        return formatNumber(value, std::max(fleet.decimals(), value > 0 ? decimalsFor(value, 3) : 0));
    };
    return {{"Measured", counted(summary.count, fleet.noun)},
            {"Mean", fleet.quantity(summary.mean)},
            {"Stdev", summary.stdev ? spread(*summary.stdev) : "–"},
            {"Median", formatNumber(summary.median, fleet.decimals())},
            {"MAD", spread(summary.mad)},
            {"Min", formatNumber(summary.min, fleet.decimals())},
            {"Max", formatNumber(summary.max, fleet.decimals())}};
}

std::vector<Fact> thresholdFacts(const Grading& test) {
    const auto& fleet = *test.fleet;
    const auto& lines = test.thresholds;
    if (fleet.isOutcome()) {
        return {};
    }
    std::vector<Fact> facts{{"Judged by", lines.origin.empty() ? "peers only" : lines.origin},
                            {"Better is", fleet.sign > 0 ? "higher" : "lower"}};
    for (const auto& [label, line] :
         {std::pair{"Expected", lines.expected}, {"Warn line", lines.warn}, {"GHR line", lines.ghr}}) {
        if (line) {
            facts.push_back({label, fleet.quantity(*line)});
        }
    }
    facts.push_back({"z line", lines.useZ ? exactNumber(lines.z) : "not used"});
    facts.push_back({"MAD line", lines.useMad ? exactNumber(lines.mad) : "not used"});
    facts.push_back({"Tiers", fmt::format("monitor {}, drain {}", lines.monitor, lines.drain)});
    facts.push_back({"Least effect", fmt::format("{}%", lines.leastEffect)});
    return facts;
}

Value toValue(const Result& result) {
    return mapped<Value>(result.tests, testValue);
}

} // namespace faultline::outliers
