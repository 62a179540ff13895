#include "core/report/report.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/features/inputs/sources.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/tables.h"
#include "core/report/pseudonyms/anonymizer.h"
#include "core/report/writers/delimited.h"
#include "core/report/writers/html.h"
#include "core/report/writers/markdown.h"
#include "core/report/writers/text_pdf.h"
#include "core/report/writers/xlsx.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::report {
namespace {

std::vector<const Chapter*> partsWanted(const Options& options) {
    std::vector<std::string> keys;
    std::vector<const Chapter*> wanted;
    for (const auto* part : allChapters()) {
        keys.emplace_back(part->key);
        if (options.parts.empty() || std::ranges::count(options.parts, part->key) > 0) {
            wanted.push_back(part);
        }
    }
    for (const auto& key : options.parts) {
        if (std::ranges::count(keys, key) == 0) {
            fail("a report has no section '{}': choose from {}", key, join(keys, ", "));
        }
    }
    return wanted;
}

std::vector<Table> tablesIn(std::span<const Section> sections) {
    std::vector<Table> tables;
    for (const auto& section : sections) {
        for (const auto& block : section.blocks) {
            if (const auto* table = std::get_if<Table>(&block)) {
                tables.emplace_back(*table).title = table->title.empty() ? section.title : table->title;
            }
        }
    }
    return tables;
}

/// A table may already say, in its title or in a plain remark under it, how many rows it leaves out. That is
/// no longer true.
void cutTablesShort(Section& section) {
    constexpr std::size_t mostRows = 15;
    auto& blocks = section.blocks;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        auto* table = std::get_if<Table>(&blocks[at]);
        if (table == nullptr || table->rows <= mostRows + 5) {
            continue;
        }
        *table = table->slice(0, mostRows);
        table->title = fmt::format("{} ({} rows here; the xlsx report has more)",
                                   table->title.substr(0, table->title.find(" (the first")), mostRows);
        const auto* next = at + 1 < blocks.size() ? std::get_if<Remark>(&blocks[at + 1]) : nullptr;
        if (next != nullptr && next->tone == Tone::plain && allDigits(next->text.text().substr(0, 1))) {
            blocks.erase(blocks.begin() + static_cast<std::ptrdiff_t>(at) + 1);
        }
    }
}

Value asData(const Request& request, const Options& options) {
    Value::Record data{{"title", options.title},
                       {"version", version()},
                       {"simulated", request.snapshot->simulated()},
                       {"selection", request.scope.describe()}};
    for (const auto* part : partsWanted(options)) {
        append(data, part->data(request));
    }
    return data;
}

std::string endingOf(const std::filesystem::path& path) {
    return lower(path.extension().string());
}

std::string contentOf(const std::string& ending, const Request& request, const Options& options,
                      const Renderer& renderer) {
    const auto anonymized = [&](const auto& content) {
        return options.pseudonyms ? Anonymizer(request, options.title)(content) : content;
    };
    if (ending == ".json") {
        return toJson(anonymized(asData(request, options)), JsonLayout::indented) + "\n";
    }
    if (ending == ".csv") {
        return toCsv(anonymized(outliers::subjectTable(*outliers::gradesFor(request))));
    }
    const auto report = compose(request, options);
    if (ending == ".pdf") {
        return renderer.pdf ? renderer.pdf(report) : toTextPdf(report);
    }
    if (ending == ".xlsx") {
        return toXlsx(report);
    }
    return ending == ".md" ? toMarkdown(report) : toHtml(report, renderer.png);
}

} // namespace

std::vector<std::pair<std::string_view, std::string_view>> parts() {
    return mapped<std::pair<std::string_view, std::string_view>>(
        allChapters(), [](const Chapter* part) { return std::pair(part->key, part->title); });
}

Report compose(const Request& request, const Options& options) {
    const auto& snapshot = *request.snapshot;
    Report report{options.title, {{"Cluster", sizeOf(snapshot)}}, snapshot.simulated()};
    if (const auto selection = request.scope.describe(); !selection.empty()) {
        report.about.push_back({"Only", selection});
    }
    if (const auto period = Scope{request.judged.since, request.judged.until}.describe(); !period.empty()) {
        report.about.push_back({"Verdicts on the evidence", period});
    }
    report.about.push_back({"Made", fmt::format("{} by Faultline {}", displayTime(now()), version())});
    if (options.pseudonyms) {
        report.about.push_back({"Names", "Hosts, users, jobs, addresses and paths have pseudonyms"});
    }

    const auto wanted = partsWanted(options);
    const auto* summary = chapterOfPage(page::overview.key);
    for (const auto* part : wanted) {
        auto chapter = part->content(request);
        if (chapter.tables.empty()) {
            chapter.tables = tablesIn(chapter.sections);
        }
        if (options.brief && part->isEvidence) {
            std::ranges::for_each(chapter.sections, cutTablesShort);
        }
        if (wanted[0] == summary && part != summary) {
            auto& blocks = report.sections[0].blocks;
            blocks.insert(blocks.end() - (std::holds_alternative<Figure>(blocks.back()) ? 1 : 0),
                          chapter.findings.begin(), chapter.findings.end());
        }
        append(report.sections, std::move(chapter.sections));
        append(report.tables, std::move(chapter.tables));
    }
    return options.pseudonyms ? Anonymizer(request, options.title)(std::move(report)) : report;
}

void checkRequest(const std::filesystem::path& path, const Options& options) {
    if (std::ranges::count(words(".html .htm .pdf .md .xlsx .json .csv"), endingOf(path)) == 0) {
        fail("{}: a report's name must end in .html, .pdf, .md, .xlsx, .json or .csv", path.string());
    }
    partsWanted(options);
}

void write(const std::filesystem::path& path, const Request& request, Options options,
           const Renderer& renderer) {
    checkRequest(path, options);
    const auto ending = endingOf(path);
    options.brief = ending == ".pdf" || ending == ".md";
    writeFile(path, contentOf(ending, request, options, renderer));
}

} // namespace faultline::report
