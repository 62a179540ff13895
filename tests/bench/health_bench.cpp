// A million simulated jobs on 10,000 nodes, two of which are black holes for a day.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/stats/random.h"
#include "tests/bench/bench.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>

#include <fstream>

namespace faultline::bench {
namespace {

/// One job in five takes up to 16 nodes.
void writeMillionJobs(const std::filesystem::path& path) {
    constexpr double start = 1'772'409'600;
    stats::Random random(1);
    std::ofstream out(path);
    out << "JobID|User|Partition|State|ExitCode|Submit|Start|End|NCPUS|NodeList\n";
    for (int job = 0; job < 1'000'000; ++job) {
        const double at = start + job;
        const bool sick = job > 400'000 && job < 486'400;
        // A black hole is idle again at once, so it draws far more jobs than its neighbours.
        const auto first = sick && job % 1000 == 0 ? (job % 2000 == 0 ? 77 : 5123) : 1 + random.below(9984);
        const auto last = first + (random.below(5) == 0 ? 1 + random.below(15) : 0);
        const auto user = random.below(500);
        const bool killed = sick && ((first <= 77 && last >= 77) || (first <= 5123 && last >= 5123));
        const bool failed = killed || random.below(100) < user % 20;
        const auto stamp = [](double seconds) {
            return formatUtc("%Y-%m-%dT%H:%M:%S", timeFromSeconds(seconds));
        };
        out << fmt::format(
            "{}|u{}|batch|{}|{}|{}|{}|64|{}\n", job + 1, user, failed ? "FAILED|1:0" : "COMPLETED|0:0",
            stamp(at - 60), stamp(at), stamp(at + (failed ? 20 : 3000)),
            last > first ? fmt::format("n[{:05}-{:05}]", first, last) : fmt::format("n{:05}", first));
    }
}

} // namespace

void health() {
    const testing::Scratch scratch;
    writeMillionJobs(scratch / "sacct.txt");
    std::vector<double> runs(3);
    double megabytes = 0;
    for (auto& time : runs) {
        testing::Run run;
        time = millisecondsOf([&] {
            run = testing::runCommand("/usr/bin/time", {"-f", "%M", testing::programPath(), "blackholes",
                                                        scratch / "sacct.txt", "--format", "json"});
        });
        const auto result = run.json();
        const auto& nodes = result["nodes"];
        if (nodes.items().size() != 2 || testing::entryOf(nodes, "node", "n00077").isNull() ||
            testing::entryOf(nodes, "node", "n05123").isNull()) {
            fail("the two planted black holes were not found alone: {}", run.err);
        }
        megabytes = std::max(megabytes, std::stod(std::string(words(run.err).back())) / 1000);
    }
    report("faultline blackholes: import and judge 1M jobs", runs, 10'000);
    reportAtMost("its peak memory, MB", megabytes, 1000);
}

} // namespace faultline::bench
