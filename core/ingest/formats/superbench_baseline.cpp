// SuperBench's baseline: one JSON object of expected values, keyed by metric.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/benchmarks/superbench_metrics.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace superbench_baseline {
namespace {

bool detect(const Sample& sample) {
    static const RE2 start(R"re(^\s*\{\s*"[\w.:-]+/[^"]+"\s*:\s*-?\d)re");
    return RE2::PartialMatch(sample.text(), start) && !contains(sample.text(), "\"node\"");
}

void parse(Parse& file) {
    // This file looks like a baseline, and as one it would set the expected values of every other node.
    if (file.options().format.empty() && file.source().name() == "results-summary.json") {
        file.refuse(0,
                    "it holds one node's SuperBench results and names no node: import the run's "
                    "results-summary.jsonl",
                    SourceStatus::skipped);
    }
    const auto text = file.lines().rest();
    const auto baseline = parseJson(text);
    std::size_t position = 0;
    LineNumber line = 1;
    for (const auto& [key, value] : baseline.fields()) {
        if (const auto found = text.find('"' + key + '"', position); found != std::string::npos) {
            line += static_cast<LineNumber>(
                std::ranges::count(std::string_view(text).substr(position, found - position), '\n'));
            position = found;
        }
        const auto known = superbenchKey(key);
        if (!known) {
            continue;
        }
        if (const auto number = value.number()) {
            file.records.expectations.push_back({known->metric.name, *number, file.at(line)});
        } else {
            file.skip(line, fmt::format("the baseline of {} is not a number", key));
        }
    }
}

} // namespace
} // namespace superbench_baseline

const Format superbenchBaselineFormat{"superbench-baseline", "a SuperBench baseline",
                                      superbench_baseline::detect, superbench_baseline::parse};

} // namespace faultline::ingest
