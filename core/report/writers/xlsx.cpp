#include "core/report/writers/xlsx.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/report/writers/html.h"
#include "core/report/writers/terminal.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <pugixml.hpp>
#include <re2/re2.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <memory>

namespace faultline::report {
namespace {

void checkWritten(lxw_error error) {
    if (error != LXW_NO_ERROR) {
        fail("the workbook cannot be written: {}", lxw_strerror(error));
    }
}

std::string cellText(std::string_view text) {
    constexpr std::size_t longestCell = 32'000;
    auto safe = printable(toUtf8(text));
    // A spreadsheet reads _x0041_ as the letter A, and libxlsxwriter does not guard against that.
    static const RE2 escape("_(x[0-9A-Fa-f]{4}_)");
    if (contains(safe, "_x")) {
        RE2::GlobalReplace(&safe, escape, "_x005F_\\1");
    }
    return shortened(safe, longestCell);
}

struct CellFormats {
    lxw_format* heading;
    lxw_format* time;
};

lxw_error writeCell(lxw_worksheet* sheet, lxw_row_t row, lxw_col_t column, const Value& value,
                    const CellFormats& formats) {
    constexpr double daysBefore1970 = 25'569;
    if (const auto* time = value.as<Time>()) {
        return worksheet_write_number(sheet, row, column, daysBefore1970 + (secondsOf(*time) / 86'400),
                                      formats.time);
    }
    if (const auto number = value.number()) {
        return worksheet_write_number(sheet, row, column, *number, nullptr);
    }
    const auto text = cellText(value.as<Term>() != nullptr ? value.text(0) : value.text());
    return worksheet_write_string(sheet, row, column, text.c_str(), row == 0 ? formats.heading : nullptr);
}

void writeSheet(lxw_worksheet* sheet, const Table& table, const CellFormats& formats) {
    constexpr std::size_t mostRows = 1'048'575;
    constexpr std::size_t rowsMeasured = 50;
    if (table.rows > mostRows) {
        fail("the table '{}' has more rows than a sheet can hold: select less, or write JSON", table.title);
    }
    std::vector<std::size_t> widths(table.columns.size());
    for (lxw_row_t row = 0; row <= table.rows; ++row) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            const auto value =
                row == 0 ? Value(table.columns[column].title) : table.columns[column].cell(row - 1);
            widths[column] = std::max(widths[column], row < rowsMeasured ? value.text(2).size() : 0);
            checkWritten(writeCell(sheet, row, static_cast<lxw_col_t>(column), value, formats));
        }
    }
    for (lxw_col_t column = 0; const auto width : widths) {
        worksheet_set_column(sheet, column, column, std::min(static_cast<double>(width) + 2, 109.0), nullptr);
        ++column;
    }
    worksheet_freeze_panes(sheet, 1, 0);
}

/// All the report's sentences and facts, section by section.
Table wordsOfReport(const Report& report) {
    std::vector<Value::List> rows = {{"Report", "Title", report.title}};
    const auto addFacts = [&](const std::string& section, std::span<const Fact> facts) {
        for (const auto& fact : facts) {
            rows.push_back(
                {section, fact.label, fact.value + (fact.detail.empty() ? "" : " (" + fact.detail + ")")});
        }
    };
    addFacts("Report", report.about);
    if (report.simulated) {
        rows.push_back({"Report", "Data", simulatedNotice});
    }
    auto sections = mapped(report.summary, &SummaryPart::section);
    append(sections, report.sections);
    for (const auto& section : sections) {
        for (const auto& block : section.blocks) {
            std::visit(Overloaded{[&](const Remark& remark) {
                                      rows.push_back({section.title, symbolOf(remark.tone), remark.text});
                                  },
                                  [&](const Tally& tally) { addFacts(section.title, tally.counts); },
                                  [&](const Facts& facts) {
                                      addFacts(facts.title.empty() ? section.title : facts.title,
                                               facts.items);
                                  },
                                  [&](const Quote& quote) {
                                      rows.push_back({section.title,
                                                      fmt::format("{}:{}", quote.path, quote.evidence.line),
                                                      quote.text});
                                  },
                                  [](const auto& /*other*/) {}},
                       block);
        }
    }
    return tableOf("Summary", {{"section", "Section"}, {"label", "What"}, {"text", "Text"}}, std::move(rows));
}

/// What people see, with the remedy and the ends of periods, for which a sheet has room.
Table forSheet(Table table) {
    std::erase_if(table.columns, [](const Column& column) {
        return column.look == Column::Look::sparkline ||
               (column.audience == Audience::programs &&
                std::ranges::count(words("remedy note end until"), column.key) == 0);
    });
    return table;
}

std::string sheetName(std::string title, const std::vector<std::string>& taken) {
    title = printable(toUtf8(title));
    std::ranges::replace_if(title, [](char c) { return contains("[]:*?/\\'", {&c, 1}); }, ' ');
    const auto stem = shortened(trim(title).empty() ? "Table" : trim(title), 26);
    auto name = stem;
    for (int number = 2; std::ranges::count(taken, lower(name), lower) > 0; ++number) {
        name = fmt::format("{} {}", stem, number);
    }
    return name;
}

/// libxlsxwriter does not notice when a full disk cuts its temporary files short, and packs them as they are.
bool hasOnlyWholeParts(const std::string& workbook) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(zip.get());
    archive_read_open_memory(zip.get(), workbook.data(), workbook.size());
    archive_entry* entry = nullptr;
    int status = ARCHIVE_OK;
    while ((status = archive_read_next_header(zip.get(), &entry)) == ARCHIVE_OK) {
        std::string part(static_cast<std::size_t>(archive_entry_size(entry)), '\0');
        archive_read_data(zip.get(), part.data(), part.size());
        if (!pugi::xml_document().load_buffer_inplace(part.data(), part.size(), pugi::parse_minimal)) {
            return false;
        }
    }
    return status == ARCHIVE_EOF;
}

} // namespace

std::string toXlsx(const Report& report) {
    std::vector tables = {wordsOfReport(report)};
    std::ranges::copy_if(report.tables, std::back_inserter(tables),
                         [](const Table& table) { return table.rows > 0; });
    // libxlsxwriter writes only to files. No other user can look into this folder.
    const TemporaryFolder folder;
    auto folderName = folder.path().string();
    const auto path = folder.path() / "report.xlsx";
    lxw_workbook_options options{.tmpdir = folderName.data()};
    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> workbook(
        workbook_new_opt(path.string().c_str(), &options), lxw_workbook_free);
    checkWritten(workbook ? LXW_NO_ERROR : LXW_ERROR_MEMORY_MALLOC_FAILED);
    const CellFormats formats{workbook_add_format(workbook.get()), workbook_add_format(workbook.get())};
    format_set_bold(formats.heading);
    format_set_num_format(formats.time, "yyyy-mm-dd hh:mm:ss");

    std::vector<std::string> names;
    for (const auto& table : tables) {
        names.push_back(sheetName(table.title, names));
        auto* sheet = workbook_add_worksheet(workbook.get(), names.back().c_str());
        if (sheet == nullptr) {
            fail("the workbook cannot have a sheet called '{}'", names.back());
        }
        writeSheet(sheet, forSheet(table), formats);
    }
    checkWritten(workbook_close(workbook.release()));
    auto bytes = readFile(path);
    if (!hasOnlyWholeParts(bytes)) {
        fail("{}: no room for the workbook's temporary files: set TMPDIR to a folder that has more",
             folder.path().parent_path().string());
    }
    return bytes;
}

} // namespace faultline::report
