// SpreadsheetML, of ECMA-376 part 1.
#include "core/ingest/workbook/workbook.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/limits.h"

#include <pugixml.hpp>
#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

using XmlNode = pugi::xml_node;
using Parts = std::map<std::string, std::string>;

/// Excel's limits.
constexpr std::size_t lastSheetRow = 1'048'576;
constexpr std::size_t lastSheetColumn = 16'384;

[[noreturn]] void refuseWorkbook(std::string_view cause) {
    throw Damage(Damage::Kind::corrupt, fmt::format("the workbook cannot be read: {}", cause));
}

void checkWorkbookSize(std::size_t bytes) {
    if (bytes > maxDocumentBytes) {
        refuseWorkbook(fmt::format("unpacked, it is larger than {}. Save its sheets as CSV",
                                   formatBytes(maxDocumentBytes)));
    }
}

/// Some writers put a namespace's prefix before every name.
std::string_view localName(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

std::vector<XmlNode> childrenNamed(XmlNode parent, std::string_view name) {
    return filtered(parent, [&](XmlNode child) { return localName(child.name()) == name; });
}

XmlNode childNamed(XmlNode parent, std::string_view name) {
    return parent.find_child([&](XmlNode child) { return localName(child.name()) == name; });
}

/// Empty if there is no such part.
pugi::xml_document parsePart(const Parts& parts, const std::string& name) {
    pugi::xml_document document;
    if (const auto part = parts.find(lower(name)); part != parts.end()) {
        const auto result = document.load_buffer(part->second.data(), part->second.size(),
                                                 pugi::parse_default | pugi::parse_ws_pcdata_single);
        if (!result) {
            refuseWorkbook(fmt::format("{} is damaged ({})", name, lower(result.description())));
        }
    }
    return document;
}

/// The text of a string item, which is plain or in runs of several fonts.
std::string richText(XmlNode item) {
    std::string text = childNamed(item, "t").child_value();
    for (const auto run : childrenNamed(item, "r")) {
        text += childNamed(run, "t").child_value();
    }
    static const RE2 escapedControl("_x00[01][0-9A-Fa-f]_");
    if (contains(text, "_x00")) {
        RE2::GlobalReplace(&text, escapedControl, "");
    }
    return text;
}

/// A row and a column, counted from 1.
using CellPlace = std::pair<std::size_t, std::size_t>;

/// "AB12"
CellPlace cellPlaceOf(std::string_view name) {
    std::size_t column = 0;
    auto rest = name;
    for (; !rest.empty() && rest[0] >= 'A' && rest[0] <= 'Z' && column <= lastSheetColumn;
         rest.remove_prefix(1)) {
        column = (column * 26) + static_cast<std::size_t>(rest[0] - 'A') + 1;
    }
    const auto row = static_cast<std::size_t>(parseInteger(rest).value_or(0));
    if (column == 0 || column > lastSheetColumn || row == 0 || row > lastSheetRow) {
        refuseWorkbook(fmt::format("'{}' is not a cell", shortened(name, 20)));
    }
    return {row, column};
}

void appendCsvCell(std::string& text, std::string cell, bool alone) {
    std::ranges::replace_if(cell, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    if (alone || cell.find_first_of(",\"") == std::string::npos) {
        text += cell;
        return;
    }
    text += '"' + replaceAll(cell, "\"", "\"\"") + '"';
}

class SheetReader {
public:
    SheetReader(const Parts& parts, bool from1904) : from1904_(from1904) {
        const auto strings = parsePart(parts, "xl/sharedStrings.xml");
        strings_ = mapped(childrenNamed(strings.document_element(), "si"), richText);
        const auto styles = parsePart(parts, "xl/styles.xml");
        std::map<int, CellFormat> own;
        for (const auto format : childrenNamed(childNamed(styles.document_element(), "numFmts"), "numFmt")) {
            own[format.attribute("numFmtId").as_int()] = cellFormatOf(format.attribute("formatCode").value());
        }
        for (const auto style : childrenNamed(childNamed(styles.document_element(), "cellXfs"), "xf")) {
            const auto id = style.attribute("numFmtId").as_int();
            formats_.push_back(own.contains(id) ? own[id] : builtInCellFormat(id));
        }
    }

    std::string read(XmlNode sheet) {
        cells_.clear();
        CellPlace place;
        for (const auto row : childrenNamed(childNamed(sheet, "sheetData"), "row")) {
            place = {row.attribute("r").as_ullong(place.first + 1), 0};
            for (const auto cell : childrenNamed(row, "c")) {
                const std::string_view name = cell.attribute("r").value();
                place = name.empty() ? CellPlace(place.first, place.second + 1) : cellPlaceOf(name);
                put(place, textOf(cell));
            }
        }
        for (const auto merged : childrenNamed(childNamed(sheet, "mergeCells"), "mergeCell")) {
            fillDown(merged.attribute("ref").value());
        }
        return asCsv();
    }

private:
    void spend(std::size_t bytes) { checkWorkbookSize(bytes_ += bytes); }

    void put(CellPlace place, std::string text) {
        if (place.first == 0 || place.first > lastSheetRow || place.second > lastSheetColumn) {
            refuseWorkbook("a cell lies outside its sheet");
        }
        if (!text.empty()) {
            spend(text.size() + sizeof(decltype(cells_)::value_type));
            cells_.insert_or_assign(cells_.end(), place, std::move(text));
        }
    }

    std::string textOf(XmlNode cell) const {
        const std::string_view type = cell.attribute("t").value();
        const std::string_view value = childNamed(cell, "v").child_value();
        if (type == "inlineStr") {
            return richText(childNamed(cell, "is"));
        }
        if (value.empty()) {
            // A script's formula has no value until a spreadsheet program has saved it.
            const auto formula = childNamed(cell, "f");
            return formula.empty() || type == "str" ? "" : fmt::format("={}", formula.child_value());
        }
        if (type == "s") {
            const auto index = static_cast<std::size_t>(parseInteger(value).value_or(-1));
            if (index >= strings_.size()) {
                refuseWorkbook("a cell's text is missing");
            }
            return strings_[index];
        }
        if (type == "b") {
            return value == "0" ? "FALSE" : "TRUE";
        }
        if (type == "e") {
            return "";
        }
        const auto number = type.empty() || type == "n" ? parseNumber(value) : std::nullopt;
        const std::size_t style = cell.attribute("s").as_uint();
        return number ? cellText(*number, style < formats_.size() ? formats_[style] : CellFormat::number,
                                 from1904_)
                      : std::string(value);
    }

    /// A rack's name is often one cell that is merged down beside its nodes.
    void fillDown(std::string_view range) {
        const auto corners = split(range, ':');
        const auto top = cellPlaceOf(corners.front());
        const auto bottom = cellPlaceOf(corners.back());
        const auto first = cells_.find(top);
        for (auto row = top.first + 1;
             first != cells_.end() && top.second == bottom.second && row <= bottom.first; ++row) {
            put({row, top.second}, first->second);
        }
    }

    std::string asCsv() {
        std::size_t left = lastSheetColumn;
        std::size_t right = 0;
        for (const auto& [place, text] : cells_) {
            left = std::min(left, place.second);
            right = std::max(right, place.second);
        }
        std::string text;
        std::size_t line = 1;
        for (auto cell = cells_.begin(); cell != cells_.end(); ++line) {
            const auto row = cell->first.first;
            spend(row - line + right - left);
            text.append(row - line, '\n');
            line = row;
            auto column = left;
            for (; cell != cells_.end() && cell->first.first == row; ++cell) {
                text.append(cell->first.second - column, ',');
                column = cell->first.second;
                appendCsvCell(text, std::move(cell->second), left == right);
            }
            text.append(right - column, ',').append("\n");
        }
        return text;
    }

    bool from1904_;
    std::vector<std::string> strings_;
    std::vector<CellFormat> formats_;
    std::map<CellPlace, std::string> cells_;
    std::size_t bytes_ = 0;
};

} // namespace

bool isOfficePart(std::string_view member) {
    static const RE2 part(R"(\[Content_Types\]\.xml|_rels/\.rels|(?:docProps|xl)/.*\.(?:xml|rels))");
    return RE2::FullMatch(member, part);
}

void Workbook::addPart(const std::string& name, ByteStream& content) {
    if (!name.starts_with("xl/") || (!name.ends_with(".xml") && !name.ends_with(".rels"))) {
        return;
    }
    std::string text;
    while (content.appendTo(text)) {
        checkWorkbookSize(bytes_ + text.size());
    }
    bytes_ += text.size();
    parts_[lower(name)] = std::move(text);
}

std::vector<Workbook::Sheet> Workbook::sheets() const {
    const auto book = parsePart(parts_, "xl/workbook.xml");
    const auto links = parsePart(parts_, "xl/_rels/workbook.xml.rels");
    std::map<std::string, std::string, std::less<>> partOfId;
    for (const auto link : childrenNamed(links.document_element(), "Relationship")) {
        const std::string target = link.attribute("Target").value();
        partOfId[link.attribute("Id").value()] = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    SheetReader reader(parts_,
                       childNamed(book.document_element(), "workbookPr").attribute("date1904").as_bool());
    std::vector<Sheet> found;
    for (const auto sheet : childrenNamed(childNamed(book.document_element(), "sheets"), "sheet")) {
        const auto name = toUtf8(sheet.attribute("name").value());
        const auto id =
            sheet.find_attribute([](pugi::xml_attribute each) { return localName(each.name()) == "id"; });
        // Removed from the map, so that no part is read twice.
        const auto part = partOfId.extract(id.value());
        const auto cells = parsePart(parts_, part.empty() ? "" : part.mapped());
        if (cells.document_element().empty()) {
            refuseWorkbook(fmt::format("its sheet '{}' is missing", name));
        }
        const bool hidden = contains(lower(sheet.attribute("state").value()), "hidden");
        found.push_back({name, hidden, hidden ? "" : reader.read(cells.document_element())});
    }
    return found;
}

} // namespace faultline::ingest
