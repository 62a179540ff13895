#include "core/ingest/benchmarks/superbench_metrics.h"

#include "core/cluster/wrong_results.h"
#include "core/ingest/tables/vocabulary.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>

namespace faultline::ingest {
namespace {

/// A configuration may run a benchmark under several labels, as "nccl-bw:nvlink".
std::string withoutLabel(std::string name) {
    static const RE2 label("^([^/:]+):[^/]*");
    RE2::Replace(&name, label, "\\1");
    return name;
}

bool measuresNothing(std::string_view name) {
    static const RE2 setting(
        "gpu-burn/time|cpu-stream/threads|disk-benchmark/.*_bs|monitor/gpu_power|diagnosis/.*|"
        ".*/deterministic_(?:config_.*|check_count.*|step.*)|.*_mem_allocated");
    return RE2::FullMatch(name, setting);
}

std::optional<Direction> directionOfMetric(std::string_view name) {
    // Metrics whose names have no word that gives the direction. Some are from early releases.
    static const RE2 low("(?:pytorch-)?(?:sharding-)?matmul/.*|cu(?:blas|dnn)-function.*|.*/step_times.*|"
                         "gpcnet-network-load-test/.*|.*_failed_count|monitor/gpu_corrected_ecc");
    static const RE2 high("ib-.*|.*_success(?:ed_count|_rate)|gpu-stream/.*|monitor/gpu_power_limit");
    if (RE2::FullMatch(name, low)) {
        return Direction::lowerIsBetter;
    }
    const auto byWords = directionOf(name, "");
    return !byWords && RE2::FullMatch(name, high) ? Direction::higherIsBetter : byWords;
}

std::string unitOfMetric(std::string_view name) {
    static const std::array<std::pair<RE2, std::string_view>, 7> units = {
        {{"(?:mem-bw|gpu-copy-bw|gpu-stream|nvbandwidth)/.*_bw|[nr]ccl-bw/.*bw|ib-loopback/ib_[a-z]+_bw_.*",
          "GB/s"},
         {"cpu-stream/.*_throughput|cpu-memory-bw-latency/.*_bw", "MB/s"},
         {"gemm-flops/.*_flops|cpu-hpl/throughput", "GFlops"},
         {"(?:cu|hip)blaslt-gemm/.*_flops", "TFlops"},
         {"cpu-hpl/time|cpu-stream/.*_time_[a-z]+", "s"},
         {"kernel-launch/.*_time|.*_step_time(?:_[\\d.]+)?", "ms"},
         {"(?:[nr]ccl-bw|cublas-function|cudnn-function)/.*_time", "us"}}};
    for (const auto& [names, unit] : units) {
        if (RE2::FullMatch(name, names)) {
            return std::string(unit);
        }
    }
    return {};
}

} // namespace

std::optional<double> SuperbenchKey::readingOf(std::optional<double> written) const {
    if (written && passesWithOne) {
        return *written == 1 ? 0 : 1;
    }
    return written == -1.0 && metric.kind == Metric::Kind::quantity ? std::nullopt : written;
}

std::optional<SuperbenchKey> superbenchKey(std::string_view text) {
    static const RE2 rank(R"((.*):(\d{1,6}))");
    static const RE2 run(R"(/\d+(/[^/]+)$)");
    static const RE2 passFlag(R"((.*/)(?:gpu_(\d{1,3})_pass|tests_pass|(.*_)correctness))");
    static const RE2 errorFlag(".*return_code|.*/abort|monitor/gpu_uncorrected_ecc");
    SuperbenchKey key;
    auto& metric = key.metric;
    if (int index = 0; RE2::FullMatch(text, rank, &metric.name, &index)) {
        key.gpu = index;
    } else {
        metric.name = text;
    }
    RE2::Replace(&metric.name, run, "\\1");
    const auto plain = withoutLabel(metric.name);
    if (measuresNothing(plain)) {
        return std::nullopt;
    }
    std::string benchmark;
    std::string burnt;
    if (std::string function; RE2::FullMatch(metric.name, passFlag, &benchmark, &burnt, &function)) {
        metric.name = fmt::format("{}{}{}", benchmark, function, wrongResults);
        key.gpu = burnt.empty() ? key.gpu : std::stoi(burnt);
        key.passesWithOne = true;
    }
    if (key.passesWithOne || RE2::FullMatch(plain, errorFlag)) {
        metric.kind = Metric::Kind::outcome;
        metric.direction = Direction::lowerIsBetter;
    } else {
        metric.unit = unitOfMetric(plain);
        metric.direction = directionOfMetric(plain);
    }
    return key;
}

} // namespace faultline::ingest
