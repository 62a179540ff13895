// Every analysis on a simulated cluster, on one with ten times the nodes, and on ten times the days.
// Then the memory that jobs of very many nodes take.
#include "core/base/error.h"
#include "core/base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/usage.h"
#include "tests/support/samples.h"
#include "tests/support/sensor_samples.h"

#include <fstream>

namespace faultline::bench {
namespace {

using testing::stampAtMinute;

constexpr int minutesADay = 1440;
constexpr int rackNodes = 18;

struct Extent {
    int nodes = 0;
    int days = 0;

    int minutes() const { return days * minutesADay; }
};

/// A heartbeat each half hour. A node crashes once a fortnight, after three warnings, and is back in 3 hours.
void writeGrowingLog(const std::filesystem::path& path, Extent extent) {
    constexpr int beat = 30;
    stats::Random random(1);
    std::ofstream out(path);
    std::vector<int> backAt(extent.nodes + 1, -1);
    for (int minute = 0; minute < extent.minutes(); minute += beat) {
        for (int node = 1; node <= extent.nodes; ++node) {
            const auto say = [&](double later, std::string_view message) {
                out << fmt::format("{} n{} {}\n", stampAtMinute(minute + later), node, message);
            };
            if (minute == backAt[node]) {
                say(0, "kernel: Linux version 6.1.0-18-amd64 (debian@build) #1 SMP");
            } else if (minute > backAt[node]) {
                say(0, "CRON[77]: (root) CMD (/usr/lib/sysstat/sa1 1 1)");
            }
            if (minute > backAt[node] && random.below(14 * minutesADay / beat) == 0) {
                const double start = 20 * random.uniform();
                say(start, "fand[9]: fan speed raised");
                say(start + 1, "kernel: EDAC MC0: 1 CE memory read error on DIMM_A1");
                say(start + 2, "watchdog[5]: keep-alive is late");
                backAt[node] = minute + 180;
            }
        }
    }
}

/// Each three neighbours run a job every two hours, and one job in twenty fails.
void writeGrowingJobs(const std::filesystem::path& path, Extent extent) {
    stats::Random random(2);
    std::ofstream out(path);
    out << "JobID|User|Partition|State|ExitCode|Submit|Start|End|NCPUS|NodeList\n";
    for (int minute = 0, job = 1; minute < extent.minutes(); minute += 120) {
        for (int node = 1; node + 2 <= extent.nodes; node += 3, ++job) {
            const bool fails = random.below(20) == 0;
            out << fmt::format("{}|u{}|batch|{}|{}|{}|{}|192|n[{}-{}]\n", job, random.below(50),
                               fails ? "FAILED|1:0" : "COMPLETED|0:0", stampAtMinute(minute - 5),
                               stampAtMinute(minute), stampAtMinute(minute + (fails ? 0.5 : 110)), node,
                               node + 2);
        }
    }
}

/// GEMM on every node and NCCL on every rack, each day. One node in a hundred is slow.
void writeGrowingTests(const testing::Scratch& scratch, Extent extent) {
    stats::Random random(3);
    for (int day = 0; day < extent.days; ++day) {
        const auto folder = "bundle/" + stampAtMinute(day * minutesADay).substr(0, 10);
        std::vector<double> slowest(extent.nodes);
        for (std::size_t node = 0; node < slowest.size(); ++node) {
            slowest[node] = random.normal(node % 100 == 7 ? 1500 : 1880, 5);
        }
        scratch.put(folder + "/gemm.csv", testing::gemmTable(slowest));
        for (int first = 1; first <= extent.nodes; first += rackNodes) {
            const testing::NcclSample run{fmt::format("n[{}-{}]", first, first + rackNodes - 1),
                                          random.normal(first % 100 == 19 ? 600 : 937, 2)};
            scratch.put(fmt::format("{}/nccl-{}.out", folder, first), run.text());
        }
    }
}

/// A job each hour, on 10,000 nodes: all but one in each 51 of the cluster's, and never the same ones.
void writeWideJobs(const std::filesystem::path& path) {
    constexpr int jobs = 2000;
    constexpr int groups = 200;
    constexpr int groupNodes = 51;
    stats::Random random(5);
    std::ofstream out(path);
    out << "JobID|User|Partition|State|ExitCode|Submit|Start|End|NCPUS|NodeList\n";
    for (int job = 1; job <= jobs; ++job) {
        std::vector<std::string> ranges;
        for (std::size_t first = 1; first <= std::size_t{groups} * groupNodes; first += groupNodes) {
            const auto idle = first + 1 + random.below(groupNodes - 2);
            ranges.push_back(fmt::format("{}-{},{}-{}", first, idle - 1, idle + 1, first + groupNodes - 1));
        }
        const auto fate = random.below(20);
        const auto* ending = fate == 0 ? "NODE_FAIL|1:0" : (fate <= 2 ? "FAILED|1:0" : "COMPLETED|0:0");
        out << fmt::format("{}|u{}|batch|{}|{}|{}|{}|640000|n[{}]\n", job, random.below(10), ending,
                           stampAtMinute((60 * job) - 5), stampAtMinute(60 * job),
                           stampAtMinute((60 * job) + (fate == 1 ? 0.5 : 55)), join(ranges, ","));
    }
}

void measureWideJobs() {
    constexpr double mostMegabytes = 280;
    const testing::Scratch scratch;
    const std::string file = scratch / "sacct.txt";
    const std::string saved = scratch / "a.faultline";
    writeWideJobs(file);
    const auto measure = [](std::string_view what, std::vector<std::string> command) {
        command.insert(command.begin(), testing::programPath());
        Usage usage;
        usage.add(command);
        reportAtMost(fmt::format("2,000 jobs of 10,000 nodes: {}, {:.0f} ms, peak MB", what, usage.median()),
                     usage.megabytes, mostMegabytes);
    };
    measure("import", {"import", saved, file});
    measure("failures, of the file", {"failures", file});
    for (const auto* verb : {"jobs", "failures", "correlate", "blackholes", "verdicts"}) {
        measure(fmt::format("{} as JSON", verb), {verb, saved, "--format", "json"});
    }
    measure("report", {"report", saved, "-o", scratch / "a.html"});
}

using Timings = std::vector<std::pair<std::string, double>>;

/// The quickest of three runs of each verb on the saved case.
Timings timeEveryVerb(Extent extent) {
    const testing::Scratch scratch;
    stats::Random random(4);
    scratch.put("bundle/topology.csv", testing::topologyTable(extent.nodes, 6, rackNodes));
    scratch.put(
        "bundle/sensors.csv",
        testing::sensorTable("power_w,temperature_c", extent.nodes, extent.minutes(), 60, [&](int, int) {
            return std::vector{std::round(random.normal(900, 50)), std::round(random.normal(60, 3))};
        }));
    writeGrowingLog(scratch / "bundle/messages", extent);
    writeGrowingJobs(scratch / "bundle/sacct.txt", extent);
    writeGrowingTests(scratch, extent);

    Timings timings;
    const auto time = [&](const std::vector<std::string>& arguments) {
        return millisecondsOf([&] {
            if (const auto run = testing::runProgram(arguments, {}, scratch.path()); run.status != 0) {
                fail("{}: {}", arguments[0], run.err);
            }
        });
    };
    timings.emplace_back("import", time({"import", "a.faultline", "bundle", "--sku", "gb300"}));
    for (const std::string call :
         {"outliers", "nccl", "logs --grep fan", "templates", "signatures", "jobs", "failures", "correlate",
          "blackholes", "health", "health replay", "telemetry", "predict", "verdicts", "report -o a.html"}) {
        const auto parts = words(call);
        std::vector<std::string> arguments(parts.begin(), parts.end());
        arguments.emplace_back("a.faultline");
        timings.emplace_back(call, std::min({time(arguments), time(arguments), time(arguments)}));
    }
    return timings;
}

} // namespace

void growth() {
    // Sorting, and data that outgrows the processor's caches, cost a little more than in proportion.
    constexpr double mostGrowth = 15;
    // Prediction trains each week on the last four, so ten times these days are 13 times the trainings.
    constexpr double mostGrowthOfPrediction = 12;
    constexpr Extent small{5 * rackNodes, 84};
    const auto before = timeEveryVerb(small);
    for (const auto& [what, extent] : {std::pair("nodes", Extent{10 * small.nodes, small.days}),
                                       {"days", Extent{small.nodes, 10 * small.days}}}) {
        const auto after = timeEveryVerb(extent);
        for (std::size_t at = 0; at < after.size(); ++at) {
            reportAtMost(fmt::format("ten times the {}: {}, {:.0f} to {:.0f} ms", what, after[at].first,
                                     before[at].second, after[at].second),
                         after[at].second / before[at].second,
                         after[at].first == "predict" ? mostGrowthOfPrediction : mostGrowth);
        }
    }
    measureWideJobs();
}

} // namespace faultline::bench
