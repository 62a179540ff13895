#include "tests/support/samples.h"

#include "core/base/error.h"
#include "core/cluster/hostlist.h"

#include <archive.h>
#include <archive_entry.h>

namespace faultline::testing {

std::string gemmTable(const std::vector<double>& slowest, double best) {
    std::string text = "=== GPU GEMM (ubergemm) performance test ===\n  GPUs/node     : "
                       "4\n\nhostname,gpu0_gflops,gpu1_gflops,gpu2_gflops,gpu3_gflops\n";
    for (std::size_t node = 0; node < slowest.size(); ++node) {
        text += fmt::format("n{0},{1:.0f},{2:.0f},{1:.0f},{1:.0f}\n", node + 1, best * 1000,
                            slowest[node] * 1000);
    }
    return text;
}

std::string metricTable(std::string_view name, const std::vector<double>& values) {
    auto text = fmt::format("node,{}\n", name);
    for (std::size_t node = 0; node < values.size(); ++node) {
        text += fmt::format("n{},{}\n", node + 1, values[node]);
    }
    return text;
}

std::string rackTable(int racks, int nodesPerRack) {
    std::string text = "node,rack\n";
    for (int node = 0; node < racks * nodesPerRack; ++node) {
        text += fmt::format("n{},r{}\n", node + 1, (node / nodesPerRack) + 1);
    }
    return text;
}

std::string NcclSample::text() const {
    auto out = fmt::format("# Collective test starting: {}\n# nThread 1 nGpus 1 minBytes {} maxBytes {} "
                           "step: 2(factor)\n#\n# Using devices\n",
                           program, bytes / 2, bytes);
    int rank = 0;
    for (const auto& host : expandHostlist(hostlist)) {
        for (int gpu = firstGpu; gpu < firstGpu + gpusPerNode; ++gpu) {
            out += fmt::format("#  Rank {:2} Group  0 Pid  100 on {} device {:2} [0000:{}0:00] {}\n", rank++,
                               host, gpu, gpu + 1, model);
        }
    }
    out += "#       size         count      type   redop    root     time   algbw   busbw #wrong     time   "
           "algbw   busbw #wrong\n";
    const auto row = [&](std::uint64_t size, double speed, int errors) {
        return fmt::format("{:12} {:12} float sum -1  100.0  1.00 {:7.2f} {:6}  100.0  1.00 {:7.2f}      0\n",
                           size, size / 4, speed * 0.99, errors, speed);
    };
    out += row(bytes / 2, busbw * 0.9, wrong);
    return finishes
               ? out + row(bytes, busbw, 0) + "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 1\n"
               : out;
}

std::string archiveOf(const Files& files, const std::string& format, const std::string& filter) {
    std::string bytes;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                         archive_write_free);
    const auto append = [](archive*, void* out, const void* data, std::size_t size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    archive_write_set_format_by_name(writer.get(), format == "tar" ? "gnutar" : format.c_str());
    if (filter != "none") {
        archive_write_add_filter_by_name(writer.get(), filter.c_str());
    }
    archive_write_set_bytes_in_last_block(writer.get(), 1);
    if (archive_write_open(writer.get(), &bytes, nullptr, append, nullptr) != ARCHIVE_OK) {
        fail("{}", archive_error_string(writer.get()));
    }
    for (const auto& [name, content] : files) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
        archive_write_header(writer.get(), entry.get());
        archive_write_data(writer.get(), content.data(), content.size());
    }
    archive_write_close(writer.get());
    return bytes;
}

} // namespace faultline::testing
