#pragma once

#include "core/cluster/source.h"

#include <optional>
#include <span>
#include <string>

namespace faultline::ingest {

/// Finds the list of a JSON document whose objects name a node, and so are the rows of a table. Gives the
/// key that it stands under, which is empty if the list is the document.
std::optional<std::string> findJsonRows(std::span<const std::string> lines, std::span<const Assignment> map);

} // namespace faultline::ingest
