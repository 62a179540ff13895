#pragma once

#include "core/ingest/benchmarks/benchmark_results.h"

namespace faultline::ingest {

/// One run of nvbandwidth, from its text or its JSON.
struct NvbandwidthRun {
    struct Device {
        /// Empty if this version of nvbandwidth prints none.
        std::string host;
        Gpu gpu;
    };

    /// A column for each GPU. The rows are GPUs or CPUs.
    struct Matrix {
        std::string testcase;
        std::string description;
        /// 0 where a pair was not measured.
        std::vector<std::vector<double>> rows;
        LineNumber line = 0;
    };

    /// By their row or column in a matrix.
    std::map<std::size_t, Device> devices;
    bool isMultinode = false;
    bool hasSmallBuffer = false;
    std::vector<Matrix> matrices;
    /// The testcase that began and gave no matrix.
    std::string unfinished;
    /// The first error that it printed.
    std::string error;
    bool waivedAny = false;
    LineNumber lastLine = 0;

    /// `name` is like "NVIDIA H100 80GB HBM3 (00000000:18:00)".
    void addDevice(std::size_t place, int index, std::string_view name, std::string_view host);
    void addTo(BenchmarkResults& results) const;
};

} // namespace faultline::ingest
