#pragma once

#include "core/present/summary_part.h"
#include "core/request/request.h"

#include <filesystem>

namespace faultline::report {

enum class Form : std::uint8_t {
    /// The summary, and then the evidence.
    full,
    /// The summary alone.
    summary,
    /// One node's evidence, and nothing of any other.
    vendor
};

/// A report as data, for any writer.
struct Report {
    std::string title;
    std::vector<Fact> about;
    bool simulated = false;
    Form form = Form::full;
    /// In full and in order. arrange() cuts them to two pages.
    std::vector<SummaryPart> summary;
    /// The evidence.
    std::vector<Section> sections;
    /// In full, for a workbook.
    std::vector<Table> tables;
};

inline constexpr std::string_view simulatedNotice = "Simulated data: this report describes no real cluster.";

struct Options {
    std::string title;
    /// The keys of the parts that are wanted; with none, all.
    std::vector<std::string> parts = {};
    bool pseudonyms = false;
    /// For a medium that cannot scroll: tables of evidence keep their first rows only.
    bool brief = false;
    Form form = Form::full;
    /// The node that the vendor's form is about.
    std::string node = {};
};

/// Draws a figure as PNG bytes. In the summary, it is a strip across the page.
using FigurePainter = std::function<std::string(const Figure&, bool inSummary)>;

/// What only Qt can do. Without it, reports leave figures out, and a PDF is plain text.
struct Renderer {
    FigurePainter png;
    std::function<std::string(const Report&)> pdf;
};

/// The keys and titles of the parts that a report can have, in their order.
std::vector<std::pair<std::string_view, std::string_view>> parts();

/// The title where the user gives none. A case's own name is not for strangers.
std::string defaultTitle(const Options& options, const std::string& caseTitle);

/// Throws for an unknown part or node.
Report compose(const Request& request, const Options& options);

/// Throws unless the file's ending is one that can be written, and the options go together.
void checkRequest(const std::filesystem::path& path, const Options& options);

/// By the file's ending. A failure leaves an earlier file whole.
void write(const std::filesystem::path& path, const Request& request, Options options,
           const Renderer& renderer);

} // namespace faultline::report
