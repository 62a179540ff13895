#pragma once

#include "core/logstore/log.h"

namespace faultline::templates {

/// Gives a log its templates, the commonest first. Its kinds come with places in `texts`, and leave with ids.
void numberTemplates(Log& log, std::vector<std::string> texts, std::span<const std::uint64_t> linesOfKind);

} // namespace faultline::templates
