#pragma once

#include "core/cluster/labels.h"

#include <optional>

namespace faultline::ingest {

struct SeriesName {
    std::string metric;
    Labels labels;
};

/// Removes METRIC{LABEL="VALUE",...} from the front of `text`. Either part may be missing. Absent if the
/// labels are broken, and `text` then stays as it is.
std::optional<SeriesName> takeSeriesName(std::string_view& text);

} // namespace faultline::ingest
