#include "core/report/writers/xlsx.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/report/writers/html.h"
#include "core/report/writers/terminal.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace faultline::report {
namespace {

constexpr std::string_view xmlHead = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr std::string_view schemas = "http://schemas.openxmlformats.org";
/// A plain cell, a heading and a time.
constexpr std::string_view cellStyles =
    "<numFmts count='1'><numFmt numFmtId='164' formatCode='yyyy-mm-dd hh:mm:ss'/></numFmts>"
    "<fonts count='2'><font><sz val='11'/><name val='Calibri'/></font><font><b/><sz val='11'/><name "
    "val='Calibri'/></font></fonts>"
    "<fills count='2'><fill><patternFill patternType='none'/></fill><fill><patternFill "
    "patternType='gray125'/></fill></fills>"
    "<borders count='1'><border/></borders><cellStyleXfs count='1'><xf/></cellStyleXfs>"
    "<cellXfs count='3'><xf/><xf fontId='1' applyFont='1'/><xf numFmtId='164' "
    "applyNumberFormat='1'/></cellXfs>"
    "<cellStyles count='1'><cellStyle name='Normal' xfId='0' builtinId='0'/></cellStyles>";

std::string columnLetters(std::size_t column) {
    return (column >= 26 ? columnLetters((column / 26) - 1) : "") + static_cast<char>('A' + (column % 26));
}

std::string xmlText(std::string_view text) {
    constexpr std::size_t longestCell = 32'000;
    auto safe = escapeHtml(printable(toUtf8(shortened(text, longestCell))));
    // A spreadsheet reads _x0041_ as the letter A.
    static const RE2 escape("_(x[0-9A-Fa-f]{4}_)");
    if (contains(safe, "_x")) {
        RE2::GlobalReplace(&safe, escape, "_x005F_\\1");
    }
    return safe;
}

std::string xmlCell(const std::string& place, const Value& value, bool heading) {
    constexpr double daysBefore1970 = 25'569;
    if (const auto* time = value.as<Time>()) {
        return fmt::format("<c r='{}' s='2'><v>{}</v></c>", place,
                           exactNumber(daysBefore1970 + (secondsOf(*time) / 86'400)));
    }
    if (const auto number = value.number()) {
        return fmt::format("<c r='{}'><v>{}</v></c>", place, exactNumber(*number));
    }
    const auto text = value.as<Term>() != nullptr ? value.text(0) : value.text();
    return text.empty() ? ""
                        : fmt::format("<c r='{}' t='inlineStr'{}><is><t xml:space='preserve'>{}</t></is></c>",
                                      place, heading ? " s='1'" : "", xmlText(text));
}

std::string xmlSheet(const Table& table) {
    constexpr std::size_t mostRows = 1'048'575;
    constexpr std::size_t rowsMeasured = 50;
    if (table.rows > mostRows) {
        fail("the table '{}' has more rows than a sheet can hold: select less, or write JSON", table.title);
    }
    std::vector<std::size_t> widths(table.columns.size());
    std::string rows;
    for (std::size_t row = 0; row <= table.rows; ++row) {
        rows += fmt::format("<row r='{}'>", row + 1);
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const auto value =
                row == 0 ? Value(table.columns[column].title) : table.columns[column].cell(row - 1);
            widths[column] = std::max(widths[column], row < rowsMeasured ? value.text(2).size() : 0);
            rows += xmlCell(columnLetters(column) + std::to_string(row + 1), value, row == 0);
        }
        rows += "</row>";
    }
    std::string columns;
    for (std::size_t column = 0; column < widths.size(); ++column) {
        columns += fmt::format("<col min='{0}' max='{0}' width='{1}' customWidth='1'/>", column + 1,
                               std::min<std::size_t>(widths[column] + 3, 110));
    }
    return fmt::format(
        "{}<worksheet xmlns='{}/spreadsheetml/2006/main'><sheetViews><sheetView workbookViewId='0'>"
        "<pane ySplit='1' topLeftCell='A2' activePane='bottomLeft' state='frozen'/></sheetView></sheetViews>"
        "<cols>{}</cols><sheetData>{}</sheetData></worksheet>",
        xmlHead, schemas, columns, rows);
}

/// All the report's sentences and facts, section by section.
Table wordsOfReport(const Report& report) {
    std::vector<Value::List> rows = {{"Report", "Title", report.title}};
    const auto addFacts = [&](const std::string& section, std::span<const Fact> facts) {
        std::ranges::for_each(facts,
                              [&](const Fact& fact) { rows.push_back({section, fact.label, fact.value}); });
    };
    addFacts("Report", report.about);
    if (report.simulated) {
        rows.push_back({"Report", "Data", simulatedNotice});
    }
    for (const auto& section : report.sections) {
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
    std::ranges::replace_if(title, [](char c) { return contains("[]:*?/\\'", {&c, 1}); }, ' ');
    const auto stem = shortened(trim(title).empty() ? "Table" : trim(title), 26);
    auto name = stem;
    for (int number = 2; std::ranges::count(taken, lower(name), lower) > 0; ++number) {
        name = fmt::format("{} {}", stem, number);
    }
    return name;
}

std::string zipped(const std::vector<std::pair<std::string, std::string>>& members) {
    std::string bytes;
    const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                      archive_write_free);
    const auto check = [&](bool done) {
        if (!done) {
            fail("the workbook cannot be packed");
        }
    };
    archive_write_set_format_zip(zip.get());
    archive_write_set_bytes_in_last_block(zip.get(), 1);
    check(archive_write_open(
              zip.get(), &bytes, nullptr,
              [](archive*, void* out, const void* data, std::size_t size) {
                  static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
                  return static_cast<la_ssize_t>(size);
              },
              nullptr) == ARCHIVE_OK);
    for (const auto& [name, content] : members) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), std::ssize(content));
        check(archive_write_header(zip.get(), entry.get()) == ARCHIVE_OK &&
              archive_write_data(zip.get(), content.data(), content.size()) == std::ssize(content));
    }
    check(archive_write_close(zip.get()) == ARCHIVE_OK);
    return bytes;
}

} // namespace

std::string toXlsx(const Report& report) {
    std::vector tables = {wordsOfReport(report)};
    std::ranges::copy_if(report.tables, std::back_inserter(tables),
                         [](const Table& table) { return table.rows > 0; });
    const auto relation = [](std::string_view id, std::string_view type, std::string_view target) {
        return fmt::format(
            "<Relationship Id='{}' Type='{}/officeDocument/2006/relationships/{}' Target='{}'/>", id, schemas,
            type, target);
    };
    const auto relations = [](const std::string& all) {
        return fmt::format("{}<Relationships xmlns='{}/package/2006/relationships'>{}</Relationships>",
                           xmlHead, schemas, all);
    };
    const auto typeOf = [](std::string_view part, std::string_view type) {
        return fmt::format(
            "<Override PartName='/xl/{}' "
            "ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml'/>",
            part, type);
    };
    auto types = typeOf("workbook.xml", "sheet.main") + typeOf("styles.xml", "styles");
    auto links = relation("styles", "styles", "styles.xml");
    std::string list;
    std::vector<std::string> names;
    std::vector<std::pair<std::string, std::string>> members;
    for (const auto& table : tables) {
        names.push_back(sheetName(table.title, names));
        const auto part = fmt::format("worksheets/sheet{}.xml", names.size());
        types += typeOf(part, "worksheet");
        links += relation(fmt::format("rId{}", names.size()), "worksheet", part);
        list += fmt::format("<sheet name='{0}' sheetId='{1}' r:id='rId{1}'/>", xmlText(names.back()),
                            names.size());
        members.emplace_back("xl/" + part, xmlSheet(forSheet(table)));
    }
    members.insert(
        members.begin(),
        {{"[Content_Types].xml",
          fmt::format("{}<Types xmlns='{}/package/2006/content-types'><Default Extension='rels' "
                      "ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
                      "<Default Extension='xml' ContentType='application/xml'/>{}</Types>",
                      xmlHead, schemas, types)},
         {"_rels/.rels", relations(relation("rId1", "officeDocument", "xl/workbook.xml"))},
         {"xl/workbook.xml",
          fmt::format("{0}<workbook xmlns='{1}/spreadsheetml/2006/main' "
                      "xmlns:r='{1}/officeDocument/2006/relationships'>"
                      "<bookViews><workbookView/></bookViews><sheets>{2}</sheets></workbook>",
                      xmlHead, schemas, list)},
         {"xl/_rels/workbook.xml.rels", relations(links)},
         {"xl/styles.xml", fmt::format("{}<styleSheet xmlns='{}/spreadsheetml/2006/main'>{}</styleSheet>",
                                       xmlHead, schemas, cellStyles)}});
    return zipped(members);
}

} // namespace faultline::report
