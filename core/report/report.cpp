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
#include "core/features/summary/period.h"
#include "core/report/pseudonyms/anonymizer.h"
#include "core/report/vendor/other_nodes.h"
#include "core/report/vendor/vendor.h"
#include "core/report/writers/delimited.h"
#include "core/report/writers/html.h"
#include "core/report/writers/markdown.h"
#include "core/report/writers/text_pdf.h"
#include "core/report/writers/xlsx.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::report {
namespace {

constexpr std::string_view summaryKey = "summary";
constexpr std::string_view notesKey = "notes";

bool wants(const Options& options, std::string_view key) {
    if (options.form == Form::summary) {
        return key == summaryKey || key == notesKey || key == "comparison";
    }
    return options.parts.empty() || std::ranges::count(options.parts, key) > 0;
}

std::vector<const Chapter*> partsWanted(const Options& options) {
    if (options.form != Form::full && !options.parts.empty()) {
        fail("only the full form of a report has sections to choose from");
    }
    std::vector<std::string> keys;
    std::vector<const Chapter*> wanted;
    for (const auto* part : allChapters()) {
        keys.emplace_back(part->key);
        if (wants(options, part->key)) {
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

/// A few rows or lines over a limit are kept, since a cut would save next to nothing.
constexpr std::size_t slackOfCuts = 5;

/// A command is left out whole, since someone might run a part of one.
void cutListing(Listing& listing) {
    constexpr std::size_t mostLines = 40;
    constexpr std::size_t longestLine = 2000;
    auto lines = split(trim(listing.text), '\n');
    if (lines.size() > mostLines + slackOfCuts) {
        listing.title += fmt::format(" (the first {} of {})", mostLines, counted(lines.size(), "line"));
        lines.resize(mostLines);
    }
    std::string kept;
    for (const auto line : lines) {
        kept.append(line.size() <= longestLine
                        ? line
                        : "# A line too long to print. The HTML and JSON reports have it.")
            .append("\n");
    }
    listing.text = std::move(kept);
}

void cutShort(Section& section) {
    constexpr std::size_t mostRows = 15;
    for (auto& block : section.blocks) {
        if (auto* table = std::get_if<Table>(&block);
            table != nullptr && table->rows > mostRows + slackOfCuts) {
            *table = table->cutTo(mostRows);
        } else if (auto* listing = std::get_if<Listing>(&block)) {
            cutListing(*listing);
        }
    }
}

/// A sentence that two features both give is kept in the earlier place.
std::vector<SummaryPart> summaryOf(const Request& request, const Options& options) {
    std::vector<SummaryPart> summary;
    for (const auto* feature : allFeatures()) {
        if (feature->summary != nullptr) {
            append(summary, feature->summary(request));
        }
    }
    std::ranges::stable_sort(summary, {}, &SummaryPart::place);
    std::set<std::string> said;
    for (auto& part : summary) {
        std::erase_if(part.section.blocks, [&](const Block& block) {
            const auto* remark = std::get_if<Remark>(&block);
            return remark != nullptr && !said.insert(remark->text.text()).second;
        });
    }
    std::erase_if(summary, [&](const SummaryPart& part) {
        return part.section.blocks.empty() ||
               (part.place == SummaryPart::Place::notes && !wants(options, notesKey));
    });
    return summary;
}

void addEvidence(Report& report, const Request& request, const Options& options) {
    Facts terms{"", {}, Facts::Layout::list};
    for (const auto* part : partsWanted(options)) {
        auto chapter = part->content(request);
        if (chapter.tables.empty()) {
            chapter.tables = tablesIn(chapter.sections);
        }
        if (options.brief && part->isEvidence) {
            std::ranges::for_each(chapter.sections, cutShort);
        }
        if (!chapter.sections.empty()) {
            append(terms.items, std::move(chapter.terms));
        }
        append(report.sections, std::move(chapter.sections));
        append(report.tables, std::move(chapter.tables));
    }
    if (!terms.items.empty()) {
        std::ranges::sort(terms.items, {}, [](const Fact& term) { return lower(term.label); });
        report.sections.push_back({"Terms", {std::move(terms)}});
    }
}

std::vector<Fact> factsAbout(const Request& request, const Options& options) {
    constexpr std::size_t longestSelection = 300;
    const bool isOfOneNode = options.form == Form::vendor;
    std::vector<Fact> about = {
        {"Period", summary::describe(summary::periodCovered(isOfOneNode ? request.ofAllJudged() : request))}};
    if (!isOfOneNode) {
        const auto& snapshot = *request.snapshot;
        about.push_back({"Cluster", snapshot.nodeCount() > 0 ? sizeOf(snapshot) : "no file names a node"});
        if (const auto selection = request.scope.describe(); !selection.empty()) {
            about.push_back({"Only", shortened(selection, longestSelection)});
        }
    }
    if (const auto period = Scope{request.judged.since, request.judged.until}.describe(); !period.empty()) {
        about.push_back({"Verdicts on the evidence", period});
    }
    about.push_back({"Made", fmt::format("{} by Faultline {}", displayTime(now()), version())});
    if (options.pseudonyms) {
        about.push_back({"Names", "Hosts, users, jobs, addresses and paths have pseudonyms"});
    }
    return about;
}

/// Without the names that the options keep from the reader.
template <typename Content>
Content forReader(Content content, const Request& request, const Options& options) {
    if (options.form == Form::vendor) {
        content = Anonymizer(vendor::hidingOthersThan(
            request.snapshot, vendor::nodeNamed(*request.snapshot, options.node)))(std::move(content));
    }
    return options.pseudonyms ? Anonymizer(request, options.title)(std::move(content)) : content;
}

Value asData(const Request& request, const Options& options) {
    const bool isOfOneNode = options.form == Form::vendor;
    Value::Record data{{"title", options.title},
                       {"version", version()},
                       {"simulated", request.snapshot->simulated()},
                       {"selection", isOfOneNode ? "" : request.scope.describe()}};
    if (isOfOneNode) {
        append(data, vendor::toValue(request, options.node));
        return data;
    }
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
    if (ending == ".json") {
        return toJson(forReader(asData(request, options), request, options), JsonLayout::indented) + "\n";
    }
    if (ending == ".csv") {
        return toCsv(forReader(options.form == Form::vendor
                                   ? vendor::resultRows(request, options.node)
                                   : outliers::subjectTable(*outliers::gradesFor(request)),
                               request, options));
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

std::string defaultTitle(const Options& options, const std::string& caseTitle) {
    if (options.form == Form::vendor) {
        return options.pseudonyms ? "Node report" : "Report on " + options.node;
    }
    return options.pseudonyms ? std::string(pseudonymousTitle) : caseTitle;
}

Report compose(const Request& request, const Options& options) {
    partsWanted(options);
    Report report{options.title, factsAbout(request, options), request.snapshot->simulated(), options.form};
    if (options.form == Form::vendor) {
        report.sections = vendor::describe(request, options.node);
        report.tables = tablesIn(report.sections);
        return forReader(std::move(report), request, options);
    }
    if (wants(options, summaryKey)) {
        report.summary = summaryOf(request, options);
        report.tables = tablesIn(mapped(report.summary, &SummaryPart::section));
    }
    if (options.form == Form::full) {
        addEvidence(report, request, options);
    }
    return forReader(std::move(report), request, options);
}

void checkRequest(const std::filesystem::path& path, const Options& options) {
    if (std::ranges::count(words(".html .htm .pdf .md .xlsx .json .csv"), endingOf(path)) == 0) {
        fail("{}: a report's name must end in .html, .pdf, .md, .xlsx, .json or .csv", path.string());
    }
    if (options.form == Form::summary && endingOf(path) == ".csv") {
        fail("{}: a CSV holds the results of tests, which the short form leaves out. Write the full form, or "
             "another kind of file",
             path.string());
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
