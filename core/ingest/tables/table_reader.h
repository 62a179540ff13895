#pragma once

#include "core/ingest/format.h"

#include <deque>
#include <unordered_map>

namespace faultline::ingest {

/// The rows of a delimited or JSON table, one at a time, with a look ahead to guess from.
/// A file may hold several tables, each under its own header.
class TableReader {
public:
    struct Row {
        LineNumber line = 0;
        /// May be fewer or more than the columns.
        std::vector<std::string> cells;
        /// False for the file's last row if it has no line end, and so may be cut short.
        bool ended = true;

        std::string_view cell(std::size_t column) const {
            return column < cells.size() ? cells[column] : std::string_view();
        }
    };

    /// Refuses the file if it is not a table.
    explicit TableReader(Parse& file);

    const TableLayout& layout() const { return layout_; }
    /// The headings, made unique.
    const std::vector<std::string>& columns() const { return columns_; }
    /// The lines above the header.
    const std::vector<std::string>& banner() const { return banner_; }
    /// The next few thousand rows.
    const std::deque<Row>& sample() const { return ahead_; }

    /// Absent at the end of this table.
    std::optional<Row> next();
    /// Visits the remaining rows of this table, with no look-ahead. It is several times faster than next().
    void forEachRow(const std::function<void(const Row&)>& visit);
    /// Whether sample() holds all that is left of this table.
    bool isSampledWhole() const { return exhausted_ || nextHeader_; }
    /// Moves on to the file's next table, if there is one.
    bool nextTable();

private:
    struct JsonList;

    void fill();
    /// False at the end of this table.
    bool read(Row& row);
    bool readDelimited(Row& row);
    bool readJson(Row& row);
    /// The text of the next object, on a line of its own or in a list. Absent at the end.
    std::optional<std::pair<LineNumber, std::string>> nextObject();
    void addFields(Row& row, const std::string& prefix, const Value& object);
    void setHeader(std::vector<std::string> header);
    bool isHeader(const Row& row) const;

    Parse* file_;
    TableLayout layout_;
    std::vector<std::string> columns_;
    std::unordered_map<std::string, std::size_t> columnOfKey_;
    std::vector<std::string> banner_;
    /// Lines with no delimiter since the last row: they may be the next table's banner.
    std::vector<std::pair<LineNumber, std::string>> loose_;
    std::deque<Row> ahead_;
    std::optional<Row> nextHeader_;
    /// Null unless the rows stand in a JSON list.
    std::shared_ptr<JsonList> list_;
    bool sampled_ = false;
    bool exhausted_ = false;
};

} // namespace faultline::ingest
