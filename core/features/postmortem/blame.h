#pragma once

#include "core/features/postmortem/diagnosis.h"

namespace faultline::postmortem {

/// Decides from the job's own files which nodes are to blame. An error that most nodes have may get another
/// cause.
void blameNodes(Diagnosis& diagnosis, const JobOutput& job, const Attempt& attempt,
                const fabric::Fabric& fabric);

} // namespace faultline::postmortem
