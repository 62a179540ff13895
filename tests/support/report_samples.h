#pragma once

#include <string>

namespace faultline::testing {

/// In the layout of nvidia-bug-report.sh. It is made on 2026-03-02 at 09:00 in Chicago, eight hours after the
/// boot.
struct BugReportSample {
    std::string node;
    /// Logged by the driver an hour after the boot.
    std::string fault = {};
    /// Lines of the journal.
    std::string earlierBoot = {};
    /// Of lspci's dump, which nothing reads, and of routine lines in dmesg.
    std::size_t dumpBytes = 0;
    std::size_t dmesgBytes = 0;

    std::string text() const;
};

/// SuperBench's results of n1, n2 and so on in "bench/test0_bw" and so on: 100 with a noise of 1%, but 70 for
/// every 50th node in every third test, and 40 for n7 in the last.
std::string manyResults(int nodes, int tests);

} // namespace faultline::testing
