#include "core/features/verdicts/coverage.h"

#include "core/base/shell.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

/// The nodes and the time that some records touch.
class Extent {
public:
    explicit Extent(const Snapshot& snapshot) : nodes_(snapshot.nodeCount()) {}

    void add(NodeId node, std::optional<Time> time = {}) {
        any_ = true;
        if (node != noNode) {
            nodes_[indexOf(node)] = true;
        }
        if (time) {
            span_ = {std::min(span_.start, *time), std::max(span_.end, *time)};
        }
    }

    std::string text() const {
        const auto day = [](Time time) { return formatUtc("%Y-%m-%d", time); };
        const auto count = static_cast<std::size_t>(std::count(nodes_.begin(), nodes_.end(), true));
        auto text =
            count == 0 ? "no named node" : fmt::format("{} of {}", count, counted(nodes_.size(), "node"));
        if (span_.start <= span_.end) {
            text +=
                ", " + day(span_.start) + (day(span_.start) == day(span_.end) ? "" : " to " + day(span_.end));
        }
        return any_ ? text : "";
    }

private:
    std::vector<bool> nodes_;
    Period span_{Time::max(), Time::min()};
    bool any_ = false;
};

template <typename Records>
std::string extentOf(const Snapshot& snapshot, const Records& records, auto timeOf) {
    Extent extent(snapshot);
    std::ranges::for_each(records,
                          [&](const auto& record) { extent.add(record.node, std::invoke(timeOf, record)); });
    return extent.text();
}

std::string extentOfChecks(const Snapshot& snapshot) {
    Extent extent(snapshot);
    for (const auto& result : snapshot.records().checks) {
        if (result.check != nodeState) {
            extent.add(result.node, result.time);
        }
    }
    return extent.text();
}

std::string extentOfResults(const Snapshot& snapshot, bool thermal) {
    Extent extent(snapshot);
    for (const auto& series : snapshot.records().measurements) {
        if ((series.metric.name == thermalTest) == thermal && series.metric.name != fabricTest) {
            std::ranges::for_each(series.readings,
                                  [&](const Reading& reading) { extent.add(reading.node, reading.time); });
        }
    }
    return extent.text();
}

std::string extentOfLog(const Log& log) {
    Extent extent(*log.snapshot);
    std::ranges::for_each(log.nodesInOrder, [&](NodeId node) { extent.add(node); });
    if (const auto period = log.period(); !log.empty()) {
        extent.add(noNode, log.time(0));
        extent.add(noNode, period ? std::optional(period->end) : std::nullopt);
    }
    return extent.text();
}

} // namespace

std::vector<Coverage> coverageOf(const Verdicts& verdicts) {
    const auto& snapshot = verdicts.snapshot();
    const auto& records = snapshot.records();
    Extent nccl(snapshot);
    Extent jobs(snapshot);
    Extent places(snapshot);
    for (const auto& run : records.ncclRuns) {
        nccl.add(noNode, run.time);
        std::ranges::for_each(run.devices, [&](const auto& device) { nccl.add(device.node); });
    }
    for (const auto& job : records.jobs) {
        jobs.add(noNode, job.start);
        std::ranges::for_each(job.nodes, [&](NodeId node) { jobs.add(node); });
    }
    for (const auto& group : snapshot.topology().groups()) {
        std::ranges::for_each(group.nodes, [&](NodeId node) { places.add(node); });
    }
    Extent sensors(snapshot);
    std::ranges::for_each(records.telemetry.sensors, [&](const Sensor& sensor) { sensors.add(sensor.node); });
    if (!records.telemetry.others.empty()) {
        sensors.add(noNode);
    }
    const auto commandOf = [&](std::string_view test) {
        const std::array<Filling, 4> fillings = {{{"{hostlist}", "HOSTLIST"},
                                                  {"{count}", "COUNT"},
                                                  {"{gpus}", "GPUS"},
                                                  {"{output}", fmt::format("{}.out", test)}}};
        return fillTemplate(verdicts.grounds.faults().test(test).command, fillings);
    };
    return {{{"benchmarks", "Benchmarks"},
             extentOfResults(snapshot, false),
             "Slow and missing GPUs",
             commandOf("gemm")},
            {{"thermal", "Thermal tests"},
             extentOfResults(snapshot, true),
             "GPUs that overheat under load",
             commandOf("thermal")},
            {{"nccl", "NCCL runs"},
             nccl.text(),
             "Nodes and links that slow a rack",
             "srun -w RACK --ntasks-per-node=GPUS --mpi=pmix all_reduce_perf -b 1G -e 16G -f 2 -g 1 > "
             "nccl_RACK.out"},
            {{"topology", "Topology"},
             places.text(),
             "Faults of a rack, a chassis or a switch",
             "scontrol show topology > topology.conf"},
            {{"logs", "Logs"},
             extentOfLog(*verdicts.grounds.signs().log),
             "Xids, crashes and their causes",
             "tar czf logs.tar.gz /var/log/messages* /var/log/syslog* /var/log/slurm"},
            {{"jobs", "Jobs"},
             jobs.text(),
             "Black holes, and jobs that crash nodes",
             std::string(sacctCommand) + " > sacct.txt"},
            {{"node_states", "Node states"},
             extentOf(snapshot, records.downtimes, &Downtime::start),
             "Drains, and outages that no log shows",
             "sacctmgr -P show event start=DATE > events.txt"},
            {{"checks", "Health checks"},
             extentOfChecks(snapshot),
             "Memory errors, ports and GPU serials",
             "pdsh -a 'nvidia-smi -q; ibstat' > checks.txt"},
            {{"telemetry", "Telemetry"},
             sensors.text(),
             "Parts that run hot or draw odd power",
             "nvidia-smi --query-gpu=timestamp,index,power.draw,temperature.gpu,utilization.gpu --format=csv "
             "-l 60 > NODE.csv"}};
}

Table coverageTable(std::span<const Coverage> coverage) {
    std::vector<Value::List> rows;
    for (const auto& each : coverage) {
        const bool has = !each.extent.empty();
        rows.push_back(
            {each.kind,
             has ? Term{"present", "Present", Tone::good} : Term{"missing", "Missing", Tone::unknown},
             has ? Value(each.extent) : Value(), each.tells, each.command});
    }
    auto table = tableOf("",
                         {{"kind", "Evidence"},
                          {"status", "In the case"},
                          {"extent", "For"},
                          {"tells", "It shows"},
                          {"command", "Command"}},
                         std::move(rows));
    table.columns.back().audience = Audience::programs;
    return table;
}

Section describe(std::span<const Coverage> coverage) {
    Section section{"What the case covers", {coverageTable(coverage)}};
    std::string commands;
    for (const auto& each : coverage) {
        commands += each.extent.empty() ? each.command + "\n" : "";
    }
    if (!commands.empty()) {
        section.blocks.emplace_back(Listing{
            "To collect the rest (faultline collect-script gathers all but tests and telemetry)", commands});
    }
    return section;
}

} // namespace faultline::verdicts
