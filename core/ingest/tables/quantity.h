#pragma once

#include "core/cluster/source.h"

#include <optional>
#include <string>
#include <string_view>

// Numbers as people and spreadsheets write them: "1,856.2", "1.856,2", "1 856 202", "16.48 W".
namespace faultline::ingest {

struct Quantity {
    double value = 0;
    std::string unit;
};

/// With an unknown mark, whichever reading works.
std::optional<Quantity> parseQuantity(std::string_view cell, DecimalMark mark);

/// The decimal mark that this cell proves. "1,856" proves neither.
DecimalMark decimalMarkOf(std::string_view cell);

/// Empty, "N/A", "-" and the like.
bool isMissing(std::string_view cell);

/// "gflops" and "GFLOP/s" become "GFlops". An unknown unit stays as it is.
std::string usualSpelling(std::string_view unit);
/// Absent unless both units measure the same thing.
std::optional<double> convert(double value, std::string_view from, std::string_view to);

} // namespace faultline::ingest
