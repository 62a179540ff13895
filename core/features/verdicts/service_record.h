#pragma once

#include "core/features/blackholes/attempts.h"
#include "core/features/failures/outages.h"
#include "core/features/outliers/fleet.h"
#include "core/findings/ledger.h"
#include "core/findings/observed.h"

namespace faultline::verdicts {

using findings::Context;
using findings::Finding;
using findings::Observed;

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

/// What all the features observed of the nodes in service. No threshold of a benchmark changes it, so a drag
/// leaves it as it is. It points into the arguments that it was made of.
struct ServiceRecord {
    std::vector<findings::Observation> observations;
    /// By NodeId.
    std::vector<LogExtent> logs;
    /// The outages that were planned, or that came from outside.
    std::vector<std::size_t> excusedOutages;
    /// It has a fault that a benchmark or an NCCL run may close.
    std::vector<bool> awaitsPass;
    findings::Population population;
};

/// `outages` is null if they were not waited for.
ServiceRecord serviceRecordOf(const findings::ContextPtr& context,
                              const std::vector<findings::ObservedPtr>& ofFeatures,
                              const blackholes::AttemptsPtr& attempts, const failures::OutagesPtr& outages);

/// Adds which GPU is in which slot. It needs all the other observations, since a worn-out GPU takes its
/// faults with it to another node.
void observeGpus(const Context& context, std::vector<findings::Observation>& observations);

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
TestsHad testsHad(const findings::ContextPtr& context, const std::shared_ptr<const outliers::Fleets>& fleets);

} // namespace faultline::verdicts
