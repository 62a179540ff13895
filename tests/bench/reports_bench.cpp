// The import of a fleet's bug reports, and the size of a report on many tests.
#include "tests/bench/bench.h"
#include "tests/bench/usage.h"
#include "tests/support/report_samples.h"
#include "tests/support/samples.h"

namespace faultline::bench {
namespace {

void reportOnManyTests() {
    const testing::Scratch scratch;
    const auto input = scratch.put("results-summary.jsonl", testing::manyResults(1000, 500));
    const auto output = scratch / "r.html";
    Usage usage;
    usage.add({testing::programPath(), "report", input, "-o", output});
    report("report on 500 tests of 1,000 nodes, from the raw file to HTML", usage.milliseconds, 0);
    reportAtMost("that HTML report, MB", static_cast<double>(file_size(output)) / 1e6, 10);
}

} // namespace

void bugReports() {
    constexpr int fleet = 1000;
    constexpr int few = 100;
    const testing::Scratch scratch;
    for (int node = 1; node <= fleet; ++node) {
        const testing::BugReportSample sample{
            .node = fmt::format("n{}", node),
            .fault = node % 100 == 7 ? "NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus." : "",
            .dumpBytes = 1'700'000,
            .dmesgBytes = 300'000};
        scratch.put(fmt::format("all/{}/{}/nvidia-bug-report.log.gz", node <= few ? "few" : "rest", node),
                    testing::archiveOf({{"report", sample.text()}}, "raw", "gzip"));
    }
    const auto importing = [&](std::string_view folder) {
        Usage usage;
        for (int run = 0; run < 3; ++run) {
            std::filesystem::remove(scratch / "a.faultline");
            usage.add({testing::programPath(), "import", scratch / "a.faultline", scratch / folder});
        }
        return usage;
    };
    const auto small = importing("all/few");
    const auto large = importing("all");
    report("import 100 bug reports of 2 MB", small.milliseconds, 0);
    report("import 1,000 bug reports of 2 MB", large.milliseconds, 0);
    reportAtMost("ten times the reports, times as long", large.median() / small.median(), 12);
    reportAtMost("import 1,000 bug reports, peak MB", large.megabytes, 500);
    Usage verdicts;
    verdicts.add({testing::programPath(), "verdicts", scratch / "a.faultline"});
    report("verdicts on them", verdicts.milliseconds, 0);
    reportAtMost("verdicts on them, peak MB", verdicts.megabytes, 500);
    reportOnManyTests();
}

} // namespace faultline::bench
