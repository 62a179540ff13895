#pragma once

#include "core/ingest/bytes/byte_stream.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::ingest {

/// Whether a zip that starts with this member is an Office document, and so one file and not an archive.
bool isOfficePart(std::string_view member);

/// An .xlsx workbook. It throws Damage for one that is malformed or too large.
class Workbook {
public:
    /// Takes each member of the zip, in any order.
    void addPart(const std::string& name, ByteStream& content);

    struct Sheet {
        std::string name;
        bool hidden = false;
        /// Its cells as CSV, in which line N is row N.
        std::string text;
    };
    /// Empty for a document that is not a workbook.
    std::vector<Sheet> sheets() const;

private:
    std::map<std::string, std::string> parts_;
    std::size_t bytes_ = 0;
};

/// A workbook stores dates, durations and percentages as plain numbers, and only a cell's format shows which.
enum class CellFormat : std::uint8_t { number, percent, date, duration };

/// One of the formats that ECMA-376 numbers and a workbook need not spell out.
CellFormat builtInCellFormat(int id);
/// From a code such as "yyyy-mm-dd hh:mm" or "0.0%".
CellFormat cellFormatOf(std::string_view code);

/// A cell's value with all its digits, or an ISO 8601 date. Days count from 1900 or, on old Macs, 1904.
std::string cellText(double value, CellFormat format, bool from1904);

} // namespace faultline::ingest
