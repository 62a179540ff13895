// dcgmi diag, versions 2 to 4: its table, its JSON (-j), and what it prints when it cannot run.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/checks/dcgm_run.h"
#include "core/ingest/checks/gpu_listing.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_document.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace dcgm {
namespace {

using Rows = std::span<const Transcript::Row>;

/// `list` is "3" or "0, 1, 2". Version 3 writes -1 for an error that is not about one GPU.
std::vector<int> gpusIn(std::string_view list) {
    static const RE2 index(R"((?:^|[, ])(\d{1,3})\b)");
    std::vector<int> gpus;
    re2::StringPiece rest(list);
    for (int gpu = 0; RE2::FindAndConsume(&rest, index, &gpu);) {
        gpus.push_back(gpu);
    }
    return gpus;
}

void noteStatus(Test& test, Status status, const std::vector<int>& gpus) {
    if (gpus.empty()) {
        test.status = std::max(test.status.value_or(status), status);
    }
    std::ranges::for_each(gpus, [&](int gpu) { test.gpus[gpu] = std::max(test.gpus[gpu], status); });
}

/// Reads dcgmi's table. A row is a test and its status, a further status of that test, or a piece of a
/// message.
class TableReading {
public:
    void read(std::string_view left, std::string_view right, LineNumber line) {
        static const RE2 status(R"((?:([A-Za-z_]+) ?(\d+): )?(Pass|Fail|Warn|Skip|Not Run)(?:ed)?)"
                                R"((?: - (?:All|GPUs?:? ?([\d, ]*)).*)?)");
        static const RE2 remark(R"((Warning|Error|Info)\b(?:: GPU ?(\d+))?.*)");
        std::string entity;
        std::string index;
        std::string word;
        if (std::string gpus; RE2::FullMatch(left, remark, &word, &index)) {
            startMessage(word, gpusIn(index), line);
            addToMessage(right);
        } else if (RE2::FullMatch(trim(right), status, &entity, &index, &word, &gpus) &&
                   (!left.empty() || !tests.empty())) {
            if (!left.empty()) {
                tests.push_back({std::string(left), line});
            }
            // The status of a CPU is skipped, since the test's own row covers it.
            if (entity.empty() || entity == "GPU") {
                noteStatus(tests.back(), statusOf(word), gpusIn(index + gpus));
            }
            inMessage_ = false;
        } else if (left.empty()) {
            addToMessage(right);
        } else {
            inMessage_ = false;
        }
    }

    std::vector<Test> tests;

private:
    void startMessage(std::string_view kind, const std::vector<int>& gpus, LineNumber line) {
        // Version 3 prints "Error" for a failed deployment check, whose own row an excerpt may lack.
        if (kind == "Error" && (tests.empty() || tests.back().status == Status::pass)) {
            tests.push_back({"Deployment", line, Status::fail});
        }
        inMessage_ = kind != "Info" && !tests.empty();
        if (inMessage_) {
            tests.back().errors.push_back({.gpu = gpus.empty() ? std::nullopt : std::optional(gpus[0])});
        }
    }

    void addToMessage(std::string_view cell) {
        // One blank pads the cell on its left, and two on its right.
        cell.remove_prefix(cell.starts_with(' ') ? 1 : 0);
        cell.remove_suffix(cell.ends_with("  ") ? 2 : 0);
        if (inMessage_) {
            tests.back().errors.back().text += cell;
        }
    }

    bool inMessage_ = false;
};

bool isOfTable(std::string_view text) {
    return text.starts_with('|') || text.starts_with("+-") || text.starts_with("+=");
}

/// Joins a row that a line end in its message has split, and moves `at` to the row's last line.
std::string rowAt(Rows rows, std::size_t& at) {
    constexpr std::size_t mostPieces = 4;
    std::string text(trim(rows[at].text));
    if (!text.starts_with("| ") || text.ends_with('|')) {
        return text;
    }
    auto joined = rows[at].text.substr(rows[at].text.find('|'));
    for (auto next = at + 1; next < std::min(rows.size(), at + mostPieces) && !isOfTable(rows[next].text);
         ++next) {
        joined += " " + rows[next].text;
        if (trim(joined).ends_with('|')) {
            at = next;
            return std::string(trim(joined));
        }
    }
    return text;
}

/// Reads a table from its heading on, and returns how many rows it has.
std::size_t readTable(const Transcript& transcript, Rows rows) {
    TableReading table;
    std::size_t taken = 1;
    bool closed = false;
    for (; taken < rows.size() && !closed; ++taken) {
        const auto line = rows[taken].number;
        const auto row = rowAt(rows, taken);
        const std::string_view text = row;
        if (!text.empty() && !isOfTable(text)) {
            break;
        }
        closed = text.starts_with("+--") && text.find_first_not_of("+-") == std::string_view::npos &&
                 !table.tests.empty() &&
                 (taken + 1 == rows.size() || !trim(rows[taken + 1].text).starts_with('|'));
        if (text.starts_with("| Diagnostic ") && contains(text, "| Result ")) {
            // The heading of another run, so this table was never closed.
            break;
        }
        if (const auto middle = text.find('|', 1); text.starts_with("| ") && middle < text.size() - 1) {
            table.read(trim(text.substr(1, middle - 1)), text.substr(middle + 1, text.size() - middle - 2),
                       line);
        }
    }
    report(transcript, {rows[0].number, std::move(table.tests), closed ? "" : "the table is cut short"});
    return taken;
}

/// Up to version 3.2 the warnings are one text. Version 3.3 gives a deployment check's under "warnings".
void addErrors(Test& test, const Value& warnings, std::optional<int> gpu) {
    for (const auto& warning :
         warnings.as<Value::List>() != nullptr ? warnings.items() : Value::List{warnings}) {
        auto text = warning.fields().empty() ? warning.text()
                                             : warning["warning"].text() + warning["warnings"].text();
        // The summary repeats the errors of each GPU.
        if (!text.empty() && (gpu || std::ranges::count(test.errors, text, &Message::text) == 0)) {
            const auto severity = std::clamp(warning["error_severity"].number().value_or(0), 0.0, 100.0);
            test.errors.push_back({std::move(text), gpu, static_cast<int>(severity)});
        }
    }
}

Test testOf(const Value& entry, LineNumber line) {
    Test test{entry["name"].text(), line};
    const auto read = [&](const Value& result) {
        const bool ofGpu = result["entity_group"].isNull() || result["entity_group"].text() == "GPU";
        const auto gpus = gpusIn(
            ofGpu ? result["gpu_ids"].text() + result["gpu_id"].text() + result["entity_id"].text() : "");
        noteStatus(test, statusOf(result["status"].text()), gpus);
        // Version 3.3 gives one GPU for all the errors of a deployment check.
        const bool namesGpu = gpus.size() == 1 && result["gpu_id"].as<std::int64_t>() == nullptr;
        addErrors(test, result["warnings"], namesGpu ? std::optional(gpus[0]) : std::nullopt);
    };
    std::ranges::for_each(entry["results"].items(), read);
    read(entry["test_summary"]);
    return test;
}

/// The rows of the JSON document that starts in the first row.
Rows documentIn(Rows rows) {
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        static const RE2 string(R"("(?:[^"\\]|\\.)*")");
        auto bare = rows[at].text;
        if (at > 0 && bare.starts_with('{') && !trim(rows[at - 1].text).ends_with(',') &&
            !trim(rows[at - 1].text).ends_with('[') && !trim(rows[at - 1].text).ends_with(':')) {
            return rows.first(at);
        }
        RE2::GlobalReplace(&bare, string, "");
        depth += std::ranges::count(bare, '{') - std::ranges::count(bare, '}');
        if (depth <= 0) {
            return rows.first(at + 1);
        }
    }
    return rows;
}

/// Version 3 gives an object of serials by index, and version 4 a list of entities.
void addSerials(const Transcript& transcript, const Value& document, LineNumber line) {
    const auto add = [&](const std::string& index, const std::string& serial) {
        if (parseInteger(index) && tellsGpusApart(serial)) {
            describeGpu(*transcript.file, transcript.node,
                        {.line = line, .index = parseInteger(index), .serial = serial}, "",
                        transcript.file->source().date);
        }
    };
    for (const auto& [index, serial] : document["GPU Device Serials"].fields()) {
        add(index, serial.text());
    }
    for (const auto& group : document["entity_groups"].items()) {
        for (const auto& entity : group["entities"].items()) {
            add(group["entity_group"].text() == "GPU" ? entity["entity_id"].text() : "",
                entity["serial_num"].text());
        }
    }
}

void readJson(const Transcript& transcript, Rows rows) {
    std::string text;
    std::ranges::for_each(rows, [&](const auto& row) { text.append(row.text).append("\n"); });
    const auto [document, whole] = readJsonDocument(text);
    const auto lines = linesOfKey(text, "name");
    std::size_t named = 0;
    std::vector<Run> runs;
    const auto& iterations = document["iterations"].items();
    for (const auto& each : iterations.empty() ? std::span(&document, 1) : std::span(iterations)) {
        const auto& root = each[each["DCGM Diagnostic"].isNull() ? "DCGM GPU Diagnostic" : "DCGM Diagnostic"];
        addSerials(transcript, each, rows[0].number);
        auto& run = runs.emplace_back(Run{.line = rows[0].number, .trouble = root["runtime_error"].text()});
        for (const auto& category : root["test_categories"].items()) {
            for (const auto& entry : category["tests"].items()) {
                run.tests.push_back(testOf(entry, rows[named < lines.size() ? lines[named] - 1 : 0].number));
                ++named;
            }
        }
    }
    auto& last = runs.back();
    if (!whole) {
        last.trouble = "the document is cut short";
    } else if (document["Overall Result"].text() == "Fail" && std::ranges::none_of(runs, complains)) {
        // An iteration that could not run is listed with the results of the one before it.
        last.trouble = "an iteration failed: " + document["warning"].text();
    }
    last.line = runs.size() > 1 ? rows.back().number : last.line;
    std::ranges::for_each(runs, [&](const Run& run) { report(transcript, run); });
}

const RE2 heading(R"(\| Diagnostic +\| Result +\|)");
const RE2 rootKey(R"("DCGM (?:GPU )?Diagnostic" *:)");
const RE2 iteration(R"(Running iteration (\d+) of (\d+)\.\.\.)");
const RE2 refusal(
    R"(Error: (?:Unable to (?:complete diagnostic|start an embedded host engine|connect to host engine))"
    R"(|Diagnostic (?:can only be performed|could not be run))|Cannot run diagnostic: )"
    R"(|MIG configuration is incompatible with the diagnostic)");

bool detect(const Sample& sample) {
    const auto text = sample.text();
    return (contains(text, "iagnostic") || contains(text, "host engine")) &&
           (RE2::PartialMatch(text, heading) || RE2::PartialMatch(text, rootKey) ||
            RE2::PartialMatch(text, refusal));
}

/// Tracks --iterations in the table form, where a run that was stopped would otherwise show only passes.
struct Iterations {
    void read(const Transcript::Row& row) {
        if (int at = 0, count = 0; RE2::FullMatch(trim(row.text), iteration, &at, &count)) {
            unfinished =
                Run{.line = row.number, .trouble = fmt::format("it ends in iteration {} of {}", at, count)};
            isLast = at >= count;
        } else if (row.text.starts_with("Aborting the iterative runs") && hasTable) {
            unfinished.reset();
        }
        hasTable = false;
    }

    void endTable(LineNumber line) {
        hasTable = hasAnyTable = true;
        if (isLast) {
            unfinished.reset();
        } else if (unfinished) {
            unfinished->line = line;
        }
    }

    std::optional<Run> unfinished;
    bool isLast = false;
    bool hasTable = false;
    bool hasAnyTable = false;
};

void read(const Transcript& transcript) {
    const Rows rows(transcript.rows);
    Iterations iterations;
    // The last row that could open a JSON document.
    auto opening = rows.size();
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const auto& text = rows[at].text;
        opening = text.starts_with('{') ? at : opening;
        if (contains(text, "iterati") && !contains(text, "\"")) {
            iterations.read(rows[at]);
        } else if (!contains(text, "iagnostic") && !contains(text, "host engine")) {
            continue;
        } else if (RE2::PartialMatch(text, heading)) {
            at += readTable(transcript, rows.subspan(at)) - 1;
            iterations.endTable(rows[at].number);
        } else if (opening <= at && RE2::PartialMatch(text, rootKey)) {
            const auto document = documentIn(rows.subspan(opening));
            readJson(transcript, document);
            at = std::max(at, opening + document.size() - 1);
            opening = rows.size();
        } else if (RE2::PartialMatch(text, refusal)) {
            report(transcript, {.line = rows[at].number, .trouble = text});
            iterations = {};
        }
    }
    if (iterations.unfinished && iterations.hasAnyTable) {
        report(transcript, *iterations.unfinished);
    }
}

} // namespace
} // namespace dcgm

const Format dcgmFormat = transcriptFormat("dcgm", "the output of dcgmi diag", dcgm::detect, dcgm::read);

} // namespace faultline::ingest
