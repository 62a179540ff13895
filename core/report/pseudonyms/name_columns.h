#pragma once

#include "core/report/pseudonyms/mentions.h"

namespace faultline::report {

/// The columns of a listing or a table that hold names, such as sinfo's USER and sacct's Account.
class NameColumns {
public:
    /// Looks for headings in the source's first lines.
    NameColumns(const Snapshot& snapshot, const Source& source);

    bool empty() const { return columns_.empty(); }
    Mentions mentionsIn(std::string_view row, LineNumber line) const;

private:
    void readHeadings(std::string_view line);

    struct Column {
        NameKind kind = NameKind::user;
        std::size_t index = 0;
        /// Where its heading starts and ends, for rows that are aligned with blanks.
        std::size_t start = 0;
        std::size_t end = 0;
        bool isSure = true;
    };
    std::vector<Column> columns_;
    char separator_ = ' ';
    LineNumber headings_ = 0;
};

} // namespace faultline::report
