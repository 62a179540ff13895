#pragma once

#include "core/logstore/log.h"

namespace faultline {

namespace store {
class CaseFile;
}

/// Reads the columns of every log, applies clocks, aliases and signatures, merges them by time, and masks
/// overlaps.
Log loadLog(store::CaseFile& file, std::shared_ptr<const Snapshot> snapshot, const Settings& settings);

/// The texts of the logs' templates. It reads no line, and so takes little memory whatever the case's size.
std::vector<std::string> mineTemplates(store::CaseFile& file, const Snapshot& snapshot);

} // namespace faultline
