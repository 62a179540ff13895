#pragma once

#include "core/ingest/bytes/byte_stream.h"

#include <map>
#include <string>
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

} // namespace faultline::ingest
