#pragma once

#include "tests/support/scratch.h"

// Input files, written here and not by the product's own demo.
namespace faultline::testing {

/// Nodes n1, n2 and so on, with four GPUs at `best` TFlops of which GPU 1 reads the node's value.
std::string gemmTable(const std::vector<double>& slowest, double best = 1900);

/// "node,NAME", with a row for each of n1, n2 and so on.
std::string metricTable(std::string_view name, const std::vector<double>& values);

/// "node,rack", with n1 and on in racks r1 and on.
std::string rackTable(int racks, int nodesPerRack);

struct NcclSample {
    std::string hostlist;
    double busbw = 937;
    int gpusPerNode = 4;
    std::string program = "all_reduce_perf";
    std::uint64_t bytes = std::uint64_t{16} << 30U;
    int wrong = 0;
    bool finishes = true;
    std::string model = "NVIDIA GB300";
    /// The first GPU's index; its bus address follows from it.
    int firstGpu = 0;

    std::string text() const;
};

/// `format` is "tar", "zip" or "raw"; `filter` is "none", "gzip", "zstd", "xz" or "bzip2".
std::string archiveOf(const Files& files, const std::string& format, const std::string& filter = "none");

} // namespace faultline::testing
