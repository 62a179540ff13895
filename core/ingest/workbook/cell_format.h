#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A workbook stores dates, durations and percentages as plain numbers, and only a cell's format shows which.
namespace faultline::ingest {

enum class CellFormat : std::uint8_t { number, percent, date, duration };

/// One of the formats that ECMA-376 numbers and a workbook need not spell out.
CellFormat builtInCellFormat(int id);
/// From a code such as "yyyy-mm-dd hh:mm" or "0.0%".
CellFormat cellFormatOf(std::string_view code);

/// A cell's value with all its digits, or an ISO 8601 date. Days count from 1900 or, on old Macs, 1904.
std::string cellText(double value, CellFormat format, bool from1904);

} // namespace faultline::ingest
