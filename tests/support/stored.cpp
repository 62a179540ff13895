#include "tests/support/stored.h"

#include "core/base/json.h"
#include "core/report/report.h"
#include "core/store/blocks/line_block.h"
#include "core/store/compression.h"
#include "core/store/record_tables.h"
#include "core/store/schema.h"
#include "core/workbench/sql.h"

namespace faultline::testing {
namespace {

/// A block holds a line's numbers apart from its words, so no blob shows a secret that has both.
std::string linesOfBlocks(store::Database& database) {
    std::string text;
    if (store::formatOf(database) != store::currentFormat) {
        return text;
    }
    for (auto row = database.query("SELECT forms, stamps, zstd FROM text_chunk WHERE forms NOT NULL");
         row.step();) {
        const auto block =
            store::LineBlock::unpack(store::LineForms::unpack(row.view(0)).value(), row.view(1), row.view(2));
        block->appendLines(indexesWhere<std::uint32_t>(block->lines(), [](auto) { return true; }), text);
    }
    return text;
}

} // namespace

std::string everythingIn(const std::filesystem::path& caseFile) {
    auto all = readFile(caseFile);
    store::Database database(caseFile.string(), "case", false);
    for (auto table = database.query("SELECT name FROM sqlite_schema WHERE type = 'table'"); table.step();) {
        for (auto row = database.query("SELECT * FROM " + table.text(0)); row.step();) {
            for (int column = 0; column < std::ssize(row.columnNames()); ++column) {
                std::string unpacked;
                all += store::unpack(row.view(column), unpacked) ? unpacked : row.text(column);
            }
        }
    }
    return all + linesOfBlocks(database);
}

std::string allAnswersOf(Workbench& workbench) {
    const Scratch scratch;
    const auto request = workbench.ask({}, workbench.settings());
    report::write(scratch / "r.json", request, {}, {});
    auto all = readFile(scratch / "r.json");
    auto views = store::recordSchema().views;
    views.insert(views.end(), {"events", "samples"});
    for (const auto& view : views) {
        const auto rows = runSql(request, fmt::format("SELECT * FROM {}", view), SIZE_MAX);
        all += toJson(rows.table.records(), JsonLayout::indented);
    }
    for (const auto& source : request.snapshot->sources()) {
        for (LineNumber line = 1; source.kept && line <= source.lines; ++line) {
            all += request.snapshot->quote({source.id, line}).text + "\n";
        }
    }
    return all;
}

} // namespace faultline::testing
