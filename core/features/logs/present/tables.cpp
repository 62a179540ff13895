#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/cluster/output_line.h"
#include "core/cluster/text_chunk.h"
#include "core/features/logs/present/describe.h"
#include "core/features/logs/sieve.h"
#include "core/logstore/templates/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace faultline::logs {
namespace {

/// For each template, the nodes that have it in the selection.
class NodesOfTemplates {
public:
    explicit NodesOfTemplates(const Selection& selection) {
        const Sieve sieve(selection.query);
        const auto& scope = selection.query.scope;
        // A template with many lines gets a row of flags, one for each node, so that it lists none twice.
        constexpr std::uint32_t unlisted = UINT32_MAX;
        constexpr std::uint32_t neverFlagged = 0;
        std::vector<std::uint32_t> rowOfFlags(selection.log().templates.size(), unlisted);
        std::uint32_t rows = 1;
        const auto slots = sieve.nodes.size();
        for (const auto& entry : selection.templates) {
            rowOfFlags[indexOf(entry.id)] = entry.count > slots / 8 ? rows++ : neverFlagged;
        }
        std::vector<bool> seen(rows * slots);
        sieve.sift(selection.log().between(scope.since, scope.until),
                   [&](LogRow, Sieve::Kind kind, std::uint32_t slot) {
                       const auto row = rowOfFlags[kind.phrase];
                       if (row != unlisted && slot != 0 && !seen[(row * slots) + slot]) {
                           pairs_.emplace_back(idAt<TemplateId>(kind.phrase), idAt<NodeId>(slot - 1));
                           seen[(row * slots) + slot] = row != neverFlagged;
                       }
                   });
        sortUnique(pairs_);
    }

    std::vector<NodeId> of(TemplateId id) const {
        return mapped(std::ranges::equal_range(pairs_, id, {}, &Pair::first), &Pair::second);
    }

private:
    using Pair = std::pair<TemplateId, NodeId>;
    std::vector<Pair> pairs_;
};

Term trendOf(const RateComparison& comparison) {
    static constexpr std::array<Term, 3> terms = {
        {{"usual", ""}, {"frequent", "frequent", Tone::warning}, {"new", "new", Tone::notice}}};
    return terms.at(indexOf(comparison.trend));
}

Value idOf(const Signature* signature) {
    return signature != nullptr ? Value(signature->id) : Value();
}

/// Adds the job and the rank that printed each line.
void addWriters(Table& table, const Log& log, std::span<const LogRow> rows,
                std::span<const std::string> texts) {
    struct Writer {
        const JobFiles* job = nullptr;
        const JobFiles::Output* output = nullptr;
        bool tasksAreRanks = false;
    };
    std::unordered_map<SourceId, Writer> writers;
    for (const auto& job : log.snapshot->jobFiles()) {
        const bool tasksAreRanks = !job.tasksHoldRanks();
        for (const auto& output : job.outputs) {
            writers[output.file->evidence.source] = {&job, &output, tasksAreRanks};
        }
    }
    const auto jobs = std::make_shared<Value::List>(rows.size());
    const auto ranks = std::make_shared<Value::List>(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (const auto found = writers.find(log.evidence(rows[at]).source); found != writers.end()) {
            const auto& [job, output, tasksAreRanks] = found->second;
            const auto text = cleanedLine(texts[at]);
            const auto line = splitOutputLine(text);
            const auto& process = line.process.rank || line.process.task ? line.process : output->process;
            const bool isLocal = output->file->doublesRanks && !line.doublesRank;
            (*jobs)[at] = job->id;
            (*ranks)[at] =
                process.rank && !isLocal ? process.rank : (tasksAreRanks ? process.task : std::nullopt);
        }
    }
    table.columns.push_back(
        {"job", "Job", [jobs](std::size_t row) { return (*jobs)[row]; }, 0, Audience::programs});
    table.columns.push_back(
        {"rank", "Rank", [ranks](std::size_t row) { return (*ranks)[row]; }, 0, Audience::programs});
}

} // namespace

std::string_view withoutHeader(const Log& log, LogRow row, std::string_view text) {
    // No place is stored for a line's parts, but its shape starts with the same words.
    const auto opening = [](std::string_view part) {
        return part.substr(0, std::min({part.find(templates::wildcard), part.find(' ', 8), part.size()}));
    };
    const auto shape = log.shape(row);
    const auto program = opening(templates::programOf(shape));
    const auto message = opening(templates::messageOf(shape));
    // An uptime is all that a line off the clock has of a time.
    if (log.kind(row).continues || !log.time(row)) {
        return text;
    }
    const auto messageAt = message.size() < 3 ? std::string_view::npos : text.find(message);
    for (auto at = text.find(program); !program.empty() && at < std::min<std::size_t>(messageAt, 200);
         at = text.find(program, at + 1)) {
        const auto word = text.substr(at, text.find(' ', at) - at);
        if (at > 0 && text[at - 1] == ' ' && (word.ends_with(':') || word == program)) {
            return text.substr(at);
        }
    }
    return text.substr(messageAt == std::string_view::npos ? 0 : messageAt);
}

Table lineTable(const std::shared_ptr<const Log>& log, std::vector<LogRow> rows) {
    const auto texts = std::make_shared<const std::vector<std::string>>(log->rawLines(rows));
    const auto listed = std::make_shared<const std::vector<LogRow>>(std::move(rows));
    const auto of = [log, listed](auto describe) {
        return [log, listed, describe](std::size_t row) -> Value { return describe(*log, (*listed)[row]); };
    };
    using L = const Log&;
    constexpr auto programs = Audience::programs;
    Table table{
        "Lines",
        listed->size(),
        {{"time", "Time", of([](L l, LogRow row) { return l.time(row); })},
         {"node", "Node", of([](L l, LogRow row) {
              return l.node(row) == noNode ? Value() : Value(l.snapshot->host(l.node(row)));
          })},
         {"severity", "Severity", of([](L l, LogRow row) { return termOf(l.kind(row).severity); })},
         {"template", "Template", of([](L l, LogRow row) { return numberOf(l.kind(row).phrase); }), 0,
          programs},
         {"signature", "Signature", of([](L l, LogRow row) { return idOf(l.kind(row).signature); }), 0,
          programs},
         {"source", "Source",
          of([](L l, LogRow row) { return l.snapshot->source(l.evidence(row).source).path; }), 0, programs},
         {"line", "Line", of([](L l, LogRow row) { return l.evidence(row).line; }), 0, programs},
         {"text", "Text", [texts](std::size_t row) { return toUtf8(withoutLineEnd((*texts)[row])); }}}};
    if (!log->snapshot->jobFiles().empty()) {
        addWriters(table, *log, *listed, *texts);
    }
    return table;
}

Table templateTable(const SelectionPtr& selection, bool withNodes) {
    const auto of = [selection](const auto& describe) {
        return [selection, describe](std::size_t row) -> Value {
            const auto& entry = selection->templates[row];
            return describe(entry, selection->log().templates[indexOf(entry.id)]);
        };
    };
    using E = const TemplateCount&;
    using T = const LogTemplate&;
    constexpr auto people = Audience::people;
    constexpr auto programs = Audience::programs;
    const auto spark = [selection](E e, T) { return sparkline(selection->sparkOf(e.id)); };
    Table table{"Templates",
                selection->templates.size(),
                {{"id", "Id", of([](E e, T) { return numberOf(e.id); }), 0,
                  withNodes ? Audience::everyone : programs},
                 {"count", "Lines", of([](E e, T) { return e.count; })},
                 {"trend", "Here", of([selection](E e, T) { return trendOf(selection->compareWithRest(e)); }),
                  0, Audience::everyone,
                  "New: seen only in the selected time and nodes. Frequent: at least twice its rate "
                  "elsewhere, beyond chance."},
                 {"ratio", "× rate", of([selection](E e, T) { return selection->compareWithRest(e).ratio; }),
                  1, Audience::everyone, "Its rate in the selection, over its rate in the rest of the case."},
                 {"elsewhere", "Elsewhere", of([](E e, T) { return e.elsewhere; }), 0, programs},
                 {"sparkline", "Over time", of(spark), 0, people, "", Column::Look::sparkline},
                 {"severity", "Severity", of([](E, T t) { return termOf(t.severity); }), 0,
                  withNodes ? Audience::everyone : programs},
                 {"signature", "Signature", of([](E, T t) { return idOf(t.signature); }), 0, programs},
                 {"text", "Template", of([](E, T t) { return t.text(); }), 0, Audience::everyone, "",
                  Column::Look::stretched}}};
    if (withNodes) {
        const auto nodes = std::make_shared<const NodesOfTemplates>(*selection);
        table.columns.insert(table.columns.begin() + 2,
                             {"node_count", "Nodes", of([nodes](E e, T) { return nodes->of(e.id).size(); })});
        table.columns.push_back({"nodes", "Nodes", of([nodes, selection](E e, T) {
                                     return Value::listOf(selection->log().snapshot->names(nodes->of(e.id)));
                                 }),
                                 0, programs});
    }
    // With all of the case selected there is no rest to compare with.
    if (selection->query.scope == Scope()) {
        for (auto& column : table.columns) {
            column.audience = column.key == "trend" || column.key == "ratio" ? programs : column.audience;
        }
    }
    return table;
}

std::string extentInWords(const Log& log) {
    const auto period = log.period();
    return fmt::format(
        "{} from {} and {}{}", counted(log.size(), "line"), counted(log.files.size(), "file"),
        counted(log.nodesInOrder.size(), "node"),
        period ? fmt::format(", {} to {}", displayStamp(period->start), displayStamp(period->end)) : "");
}

std::vector<Section> describe(const SelectionPtr& selection, const std::shared_ptr<const Known>& known) {
    constexpr std::size_t mostTemplates = 20;
    constexpr std::size_t mostQuotes = 20;
    const auto& log = selection->log();
    if (log.empty()) {
        return {};
    }
    Section section{"Logs", {Remark{Tone::plain, "The case holds " + extentInWords(log) + "."}}};
    if (selection->rows.size() != log.size()) {
        const auto filter = selection->query.filter.describe();
        section.blocks.emplace_back(Remark{Tone::plain, fmt::format("The selection holds {}{}.",
                                                                    counted(selection->rows.size(), "line"),
                                                                    filter.empty() ? "" : ": " + filter)});
    }
    section.blocks.insert(section.blocks.end(), log.remarks.begin(), log.remarks.end());
    const auto shown = withFirstTemplates(*selection, mostTemplates);
    for (auto figure : {overview(shown), heatMap(shown)}) {
        if (figure.absence.empty()) {
            section.blocks.emplace_back(std::move(figure));
        }
    }
    section.blocks.emplace_back(knownTable(known));
    for (const auto& summary : firstOf(known->all, mostQuotes)) {
        if (summary.condemns()) {
            section.blocks.emplace_back(log.snapshot->quote(log.evidence(summary.first)));
        }
    }
    auto templates = templateTable(shown, true);
    templates.title =
        fmt::format("The first {} of {}", templates.rows, counted(selection->templates.size(), "template"));
    section.blocks.emplace_back(std::move(templates));
    return {section};
}

} // namespace faultline::logs
