#include "core/ingest/own_output.h"

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/ingest/bytes/archive_stream.h"
#include "core/ingest/bytes/text_stream.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace own_output {
namespace {

/// An HTML report's mark comes after its style sheet.
constexpr std::size_t searchedBytes = std::size_t{128} << 10U;
constexpr std::string_view sheetMark = ",Written by Faultline";

/// The entries of resources/own-output/, whose README.md explains them.
struct Signs {
    /// How the keys start. One that ends in a newline is all the keys.
    std::vector<std::string> keys;
    std::unique_ptr<RE2> start;
};

Signs loadSigns() {
    Signs signs;
    std::vector<std::string> starts;
    for (const auto name : catalog::resourcesIn("own-output/")) {
        const auto file = catalog::parseToml(catalog::resource(name), name);
        catalog::refuseUnknownKeys(file, "first_keys all_keys sections starts");
        const auto add = [&](auto& all, std::string_view list, std::string_view before, const char* after) {
            for (const auto& entry : file[list].items()) {
                all.push_back(std::string(before) + entry.text() + after);
            }
        };
        add(signs.keys, "first_keys", "", "");
        add(signs.keys, "all_keys", "", "\n");
        // A section opens with a sentence or with counts.
        add(starts, "sections", "== (?:", R"() ==\r?\n(?:.*\.\s|[A-Za-z_ ]+: [\d,]+(?:   |\r?\n)))");
        add(starts, "starts", "", "");
    }
    signs.start = std::make_unique<RE2>("\\A(?:" + join(starts, "|") + ")", RE2::Latin1);
    return signs;
}

bool isOwn(std::string_view text) {
    static const Signs signs = loadSigns();
    static const RE2 padding("  +");
    const auto areKnown = [](const std::string& keys) {
        const auto all = keys + "\n";
        return std::ranges::any_of(signs.keys, [&](const auto& known) { return all.starts_with(known); });
    };
    text = text.substr(0, searchedBytes);
    // Warnings come first where standard error went to the same file.
    while (text.starts_with("faultline: ") && contains(text, "\n")) {
        text.remove_prefix(text.find('\n') + 1);
    }
    if (RE2::PartialMatch(text, *signs.start)) {
        return true;
    }
    if (text.starts_with('{')) {
        const auto keys = keysOfJson(text);
        return areKnown(join(keys.outer, ",")) || areKnown(join(keys.firstRecord, ","));
    }
    std::string headings(trim(text.substr(0, text.find('\n'))));
    RE2::GlobalReplace(&headings, padding, ",");
    return areKnown(headings) || headings.ends_with(sheetMark);
}

/// `--map` holds for a whole folder, so it means this file only if the file has the columns that it names.
bool isMapped(const Sample& sample) {
    const auto isInFile = [&](const Assignment& given) {
        const auto column = given.column.substr(0, given.column.find('+'));
        if (sample.text().starts_with('{')) {
            return contains(lower(sample.text()), '"' + lower(column) + "\":");
        }
        return sample.table() && std::ranges::count(sample.table()->header, lower(column), lower) > 0;
    };
    return !sample.options().map.empty() && std::ranges::all_of(sample.options().map, isInFile);
}

bool detect(const Sample& sample) {
    // The raw text too, since cleaning takes the zeros out of a PDF and a prompt off a pasted listing.
    return sample.options().format.empty() && (isOwn(sample.raw()) || isOwn(sample.text())) &&
           !isMapped(sample);
}

void parse(Parse& file) {
    file.refuse(0, "Faultline wrote it, so it is not read as data", SourceStatus::skipped);
}

bool isReport(std::span<const Workbook::Sheet> sheets) {
    return !sheets.empty() && sheets[0].text.starts_with("Section,What,Text\nReport,Title,");
}

} // namespace
} // namespace own_output

const Format ownOutputFormat{"faultline-output", "Faultline's own output", own_output::detect,
                             own_output::parse};

void markSheetsOfOwnReport(std::span<Workbook::Sheet> sheets) {
    if (!own_output::isReport(sheets)) {
        return;
    }
    for (auto& sheet : sheets) {
        std::string marked;
        for (const auto row : split(sheet.text, '\n')) {
            if (!row.empty()) {
                marked.append(row).append(marked.size() == row.size() ? own_output::sheetMark : ",");
            }
            marked += '\n';
        }
        marked.pop_back();
        sheet.text = std::move(marked);
    }
}

bool isOwnOutput(const std::filesystem::path& path) {
    try {
        Progress progress;
        FileStream file(path, progress);
        PeekStream bytes(file);
        if (ArchiveStream::kindOf(bytes) != ArchiveStream::Kind::zip) {
            TextStream decoded(bytes);
            return own_output::isOwn(PeekStream(decoded).peek(own_output::searchedBytes));
        }
        ArchiveStream archive(bytes, ArchiveStream::Kind::zip);
        Workbook workbook;
        while (const auto member = archive.nextMember()) {
            workbook.addPart(member->path, archive);
        }
        return own_output::isReport(workbook.sheets());
    } catch (const Error&) {
        return false;
    }
}

} // namespace faultline::ingest
