#pragma once

#include "core/logstore/log.h"
#include "core/logstore/templates/cluster.h"

namespace faultline::templates {

/// Gives a log its templates, the commonest first. Its kinds come with places in `found`, and leave with ids.
void numberTemplates(Log& log, const Templates& found, std::span<const std::uint64_t> linesOfKind);

} // namespace faultline::templates
