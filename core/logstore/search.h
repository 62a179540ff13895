#pragma once

#include "core/base/progress.h"
#include "core/logstore/log.h"
#include "core/logstore/text_matcher.h"

namespace faultline {

/// Told of the hits so far: as soon as there is one, and then at growing intervals. Called on any thread.
using HitsSoFar = std::function<void(std::shared_ptr<const logs::Hits>)>;

/// Reads all the text of the logs, on all cores.
logs::Hits searchLog(store::CaseFile& file, const Log& log, const TextQuery& query, Progress& progress,
                     const HitsSoFar& soFar);

} // namespace faultline
