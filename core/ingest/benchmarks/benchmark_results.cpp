#include "core/ingest/benchmarks/benchmark_results.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/cuda_errors.h"
#include "core/cluster/wrong_results.h"

#include <re2/re2.h>

namespace faultline::ingest {

void BenchmarkResults::setPrintedHost(std::string_view host) {
    static const RE2 noNodeName(R"(localhost(?:\..*)?|unknown|[0-9a-f]{12})");
    auto& file = *transcript_->file;
    const bool isRelayed = transcript_->node != noNode && file.source().host.empty();
    setHost(isRelayed || !file.options().host.empty() || RE2::FullMatch(host, noNodeName) ? "" : host);
}

void BenchmarkResults::setHost(std::string_view host) {
    node_ = host.empty() ? transcript_->node : transcript_->file->node(host);
}

void BenchmarkResults::addReading(LineNumber line, const Metric& metric, double value, const Gpu& gpu) {
    auto& file = *transcript_->file;
    if (node_ != noNode) {
        file.readings(metric).push_back({node_, file.gpu(gpu), value, time_, file.at(line)});
        return;
    }
    // A reading needs a node to be compared with others. Without one, the value is kept as a note.
    auto result = resultOf(line, exactNumber(value) + " " + metric.unit, Part::gpu(gpu.label()));
    result.check = metric.name;
    result.outcome = CheckResult::Outcome::noted;
    result.value = value;
    add(result);
}

void BenchmarkResults::addPass(LineNumber line, std::string_view detail, const Part& part) {
    passes_[{node_, part}] = resultOf(line, detail, part);
}

void BenchmarkResults::addWrongResults(LineNumber line, std::string_view detail, const Part& part) {
    auto result = resultOf(line, detail, part);
    result.outcome = CheckResult::Outcome::failed;
    result.fault = wrongResults;
    failed_.emplace(node_, part);
    add(result);
}

void BenchmarkResults::addUnfinished(LineNumber line, std::string_view cause, const Part& part) {
    auto result = resultOf(line, cause, part);
    result.outcome = CheckResult::Outcome::incomplete;
    if (const auto* error = cudaErrorIn(cause)) {
        result.outcome = CheckResult::Outcome::failed;
        result.fault = error->fault;
        result.illness = error->illness;
    }
    add(result);
}

void BenchmarkResults::finish() {
    for (const auto& [subject, pass] : std::exchange(passes_, {})) {
        if (!failed_.contains(subject)) {
            add(pass);
        }
    }
}

CheckResult BenchmarkResults::resultOf(LineNumber line, std::string_view detail, const Part& part) const {
    return {.node = node_,
            .time = time_,
            .tool = std::string(tool_),
            .check = "run",
            .illness = std::string(illness_),
            .part = part,
            .detail = shortened(detail, 200),
            .evidence = transcript_->file->at(line)};
}

void BenchmarkResults::add(const CheckResult& result) const {
    transcript_->add(result.evidence.line, result).node = result.node;
}

} // namespace faultline::ingest
