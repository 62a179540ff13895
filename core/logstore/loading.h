#pragma once

#include "core/logstore/clocks.h"
#include "core/logstore/log.h"

namespace faultline {

/// Reads the columns of every log, applies clocks, aliases and signatures, merges the logs by time, and masks
/// overlaps. Equal arguments give an equal log. Without logs in the snapshot, `signatures` may be null.
Log loadLog(store::CaseFile& file, std::shared_ptr<const Snapshot> snapshot, const ClockSettings& clocks,
            const SignaturesPtr& signatures);

/// How many templates the logs have. It reads no line, and so takes little memory whatever the case's size.
std::size_t countTemplates(store::CaseFile& file, const Snapshot& snapshot);

} // namespace faultline
