// What rccl-tests writes with --output_format json: an object for each size and placement, in a list
// or one a line. It names no hosts.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_document.h"
#include "core/ingest/nccl/collectives.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace rccl_json {
namespace {

bool detect(const Sample& sample) {
    const auto text = trim(sample.text());
    return (text.starts_with('[') || text.starts_with('{')) && contains(text, "\"busBw\"") &&
           contains(text, "\"inPlace\"");
}

std::uint64_t countOf(const Value& value) {
    return static_cast<std::uint64_t>(std::clamp(parseNumber(value.text()).value_or(0), 0.0, 1e18));
}

void addResult(NcclRun& run, const Value& result, LineNumber line) {
    const bool inPlace = countOf(result["inPlace"]) != 0;
    const auto bytes = countOf(result["size"]);
    if (!inPlace || run.rows.empty() || run.rows.back().bytes != bytes || run.rows.back().inPlace) {
        run.rows.push_back({.bytes = bytes, .line = line});
    }
    auto& row = run.rows.back();
    (inPlace ? row.inPlace : row.outOfPlace) = result["busBw"].number();
    if (parseNumber(result["wrong"].text())) {
        row.wrong = row.wrong.value_or(0) + static_cast<std::int64_t>(countOf(result["wrong"]));
    }
    run.lastLine = line;
}

void parse(Parse& file) {
    static const RE2 objectAfterObject(R"(\}(\s*)\{)");
    auto text = file.lines().rest();
    if (trim(text).starts_with('{')) {
        RE2::GlobalReplace(&text, objectAfterObject, "},\\1{");
        text = "[" + text + (trim(text).ends_with('}') ? "]" : "");
    }
    const auto document = readJsonDocument(text);
    const auto lines = linesOfKey(text, "busBw");
    auto& runs = file.records.ncclRuns;
    std::size_t seen = 0;
    for (const auto& result : document.root.items()) {
        if (!result["busBw"].number()) {
            continue;
        }
        const auto line = seen < lines.size() ? lines[seen++] : 1;
        const auto collective = collectiveIn(result["name"].text());
        const auto ranks =
            std::max(countOf(result["ranks"]) * std::max<std::uint64_t>(countOf(result["gpusPerRank"]), 1),
                     countOf(result["gpus"]));
        if (runs.empty() || runs.back().collective != collective || runs.back().ranks != ranks) {
            runs.push_back(
                {.evidence = file.at(line), .collective = collective, .ranks = ranks, .finished = true});
        }
        addResult(runs.back(), result, line);
    }
    if (!runs.empty()) {
        runs.back().finished = document.whole;
    }
}

} // namespace
} // namespace rccl_json

const Format rcclJsonFormat{"rccl-json", "rccl-tests JSON", rccl_json::detect, rccl_json::parse};

} // namespace faultline::ingest
