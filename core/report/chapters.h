#pragma once

#include "core/workbench/inspection.h"

// The parts of a report. Each has a file in chapters/, and gives nothing where the case lacks its data.
namespace faultline::report {

struct Chapter {
    /// For the summary, besides those of the verdicts.
    std::vector<Remark> findings = {};
    std::vector<Section> sections = {};
    /// In full, for a workbook. With none, it takes those of the sections.
    std::vector<Table> tables = {};
};

struct Part {
    std::string_view key;
    std::string_view title;
    /// The page whose pinned views it draws.
    std::string_view page;
    Chapter (*chapter)(Workbench& workbench, const Request& request);
    /// Its keys in a report in JSON.
    Value::Record (*data)(Workbench& workbench, const Request& request);
    /// Its tables may be cut short on paper.
    bool isEvidence = true;
};

/// In the order of the report.
std::span<const Part* const> allParts();

extern const Part summaryPart;
extern const Part verdictsPart;
extern const Part actionsPart;
extern const Part notesPart;
extern const Part comparisonPart;
extern const Part outliersPart;
extern const Part ncclPart;
extern const Part bisectionPart;
extern const Part logsPart;
extern const Part failuresPart;
extern const Part healthPart;
extern const Part telemetryPart;
extern const Part predictionPart;
extern const Part coveragePart;
extern const Part inputsPart;

/// Puts the figures that have something to draw after a section's opening sentences.
void addFigures(Section& section, std::vector<Figure> figures);

} // namespace faultline::report
