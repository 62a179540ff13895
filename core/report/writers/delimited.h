#pragma once

#include "core/present/table.h"

// Tables for spreadsheets. Text that would run as a formula gets an apostrophe in front.
namespace faultline::report {

/// RFC 4180, with the keys as the header and exact numbers.
std::string toCsv(const Table& table);
/// As toCsv(), but gives `write` one line at a time.
void writeCsv(const Table& table, const std::function<void(std::string_view)>& write);

/// What the table shows, with tabs between the cells, for the clipboard.
std::string toTabbed(const Table& table);

} // namespace faultline::report
