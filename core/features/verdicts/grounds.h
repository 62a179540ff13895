#pragma once

#include "core/features/bisect/status.h"
#include "core/features/blackholes/holes.h"
#include "core/features/correlation/correlation.h"
#include "core/features/health/signs.h"
#include "core/features/nccl/diagnosis.h"
#include "core/features/outliers/grade.h"
#include "core/features/telemetry/peers.h"
#include "core/features/telemetry/stuck_sensors.h"
#include "core/features/verdicts/finding.h"
#include "core/features/verdicts/gpu_slots.h"
#include "core/findings/ledger.h"

namespace faultline::verdicts {

/// What some of the evidence says, for the ledger and of the cluster as a whole.
struct Observed {
    std::vector<findings::Observation> observations;
    std::vector<Finding> findings;
};

/// What the nodes did in service. All is of every node.
struct ServiceInputs {
    /// Only its times count. They are set only where the user asked for part of the evidence.
    Scope period;
    health::SignsPtr signs;
    blackholes::HolesPtr holes;
    correlation::CorrelationPtr correlation;
    /// Null if the sensors were not waited for.
    std::shared_ptr<const std::vector<telemetry::Oddity>> oddities;
    /// Those that start with "verdicts.".
    Settings settings;

    bool operator==(const ServiceInputs&) const = default;
};

/// How much log a node has.
struct LogExtent {
    std::size_t lines = 0;
    /// Of those, the ones that tell of a job's own fault, and the other errors.
    std::size_t ofJobs = 0;
    std::size_t errors = 0;
    /// The days on which it has a line.
    std::size_t days = 0;
    std::optional<Time> last;
};

struct JobCount {
    std::size_t all = 0;
    std::size_t lived = 0;
};

/// What logs, checks, jobs and sensors say. No threshold of a benchmark changes it, so a drag leaves it as it
/// is. Its observations point into it.
struct ServiceRecord {
    explicit ServiceRecord(ServiceInputs given, std::span<const telemetry::StuckSensor> stuck = {});
    ServiceRecord(const ServiceRecord&) = delete;
    ServiceRecord& operator=(const ServiceRecord&) = delete;
    ~ServiceRecord() = default;

    ServiceInputs inputs;
    ScopeFilter times;
    GpuSlots gpus;
    /// By NodeId.
    std::vector<LogExtent> logs;
    std::vector<JobCount> jobs;
    std::vector<std::size_t> expectedGpus;
    /// The outages that were planned, or that came from outside.
    std::vector<std::size_t> excusedOutages;
    /// It has a fault that a benchmark or an NCCL run may close.
    std::vector<bool> awaitsPass;
    findings::Population population;
    Observed observed;

    const health::Signs& signs() const { return *inputs.signs; }
    const Snapshot& snapshot() const { return signs().snapshot(); }
    const catalog::Faults& faults() const { return *signs().faults; }
};

/// Which tests and checks each node has had.
struct TestsHad {
    struct Test {
        std::string title;
        bool isNccl = false;
        /// By NodeId: it has a result; it has none, and its like nodes do.
        std::vector<bool> had;
        std::vector<bool> lacked;
    };
    std::vector<Test> tests;
    /// By NodeId. An NCCL run does not count in the first, since it may have had nothing to be compared with.
    std::vector<bool> hadAny;
    std::vector<bool> lacksAny;
};
TestsHad testsHad(const ServiceRecord& service, const outliers::Fleets& fleets);

/// What the verdicts rest on. It is of every node, whatever is selected.
struct Grounds {
    std::shared_ptr<const ServiceRecord> service;
    std::shared_ptr<const TestsHad> tests;
    outliers::Result outliers;
    nccl::DiagnosisPtr nccl;
    /// As it stood before the last round of NCCL runs; null if there was only one.
    nccl::DiagnosisPtr earlierNccl;
    std::vector<bisect::StatusPtr> bisections;
    NotesPtr notes;
    /// Faults of an earlier case, to see whether this one closes them.
    std::vector<findings::Observation> carried = {};

    const Scope& period() const { return service->inputs.period; }
    const health::Signs& signs() const { return service->signs(); }
    const catalog::Faults& faults() const { return service->faults(); }
    const blackholes::Holes& holes() const { return *service->inputs.holes; }
    const correlation::Correlation& correlation() const { return *service->inputs.correlation; }
};

} // namespace faultline::verdicts
