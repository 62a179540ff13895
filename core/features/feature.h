#pragma once

#include "core/features/digest.h"
#include "core/findings/observed.h"
#include "core/present/summary_part.h"
#include "core/present/table_scan.h"
#include "core/request/request.h"

// What a feature can add to the program. docs/recipes.md shows how to write one.
namespace faultline {

namespace verdicts {
struct Verdicts;
}

/// Something that happened to a node, for its timeline.
struct Moment {
    enum class Lane : std::uint8_t { tests, checks, log, outages, jobs, notes };
    /// A lane with more moments than this keeps only that many.
    static constexpr std::size_t mostInLane = 400;

    Lane lane = Lane::tests;
    Period period;
    Tone tone = Tone::plain;
    Phrase text;
    /// Absent for a note.
    std::optional<Evidence> evidence;
};

/// What the inspector is open on.
struct Inspected {
    Ref subject;
    /// The id of the outlier test on show.
    std::string_view test;

    std::optional<NodeId> node() const {
        return subject.kind == Ref::Kind::node ? std::optional(idAt<NodeId>(subject.id)) : std::nullopt;
    }
};

/// One kind of evidence, and how much of it a case has.
struct Coverage {
    Term kind;
    /// "215 of 216 nodes"; empty if the case lacks it.
    std::string extent;
    /// What cannot be told without it.
    std::string_view tells;
    /// It collects such evidence.
    std::string command;
    /// As it is named within a sentence, if that is not its label in lower case.
    std::string_view noun = {};
};

/// A part of the report.
struct Chapter {
    /// It is empty where the case lacks the data.
    struct Content {
        std::vector<Section> sections = {};
        /// In full, for a workbook. With none, it takes those of the sections.
        std::vector<Table> tables = {};
        /// The words of the trade that it uses, each with its meaning.
        std::vector<Fact> terms = {};
    };

    /// For `report --sections`.
    std::string_view key;
    std::string_view title;
    /// The page whose pinned views it draws, if any.
    Term page;
    Content (*content)(const Request& request);
    /// Its keys in a report in JSON.
    Value::Record (*data)(const Request& request);
    /// Its tables may be cut short on paper.
    bool isEvidence = true;
};

/// A table for SQL that is worked out when a query reads it.
struct SqlTable {
    std::string_view name;
    /// Each is the key of a column of `rows` and a type: "node TEXT,line INTEGER".
    std::string_view columns;
    Table (*rows)(const Request& request) = nullptr;
    /// In place of `rows`, for a table of millions.
    std::unique_ptr<ScannedTable> (*scanned)(const Request& request) = nullptr;
};

/// Each member may be left out. The verdicts ask for observations and timelines with all the evidence that is
/// judged, and the inspector and the report ask with the user's selection.
struct Feature {
    std::span<const Setting* const> settings = {};
    /// Whether its observations would now take more than a moment. The window then shows verdicts without
    /// them first.
    bool (*isSlow)(const Request& request) = nullptr;
    /// From what the nodes did in service. It must be a cached result, since the verdicts keep what they make
    /// of it for as long as the pointer stays the same. It may be null.
    findings::ObservedPtr (*observe)(const Request& request, const findings::ContextPtr& context) = nullptr;
    /// From tests, whose passes close the faults that `observe` opened. It is called at each step of a drag.
    findings::Observed (*observeTests)(const Request& request, const findings::Context& context,
                                       findings::TestQuery& query) = nullptr;
    /// Findings that rest on the verdicts themselves, or on the faults of all the features together.
    std::vector<findings::Finding> (*conclude)(const verdicts::Verdicts& verdicts) = nullptr;
    void (*timeline)(const Request& request, NodeId node, std::vector<Moment>& moments) = nullptr;
    std::vector<Section> (*inspect)(const Request& request, const Inspected& inspected) = nullptr;
    /// Raw lines, with which the inspector ends.
    std::vector<Section> (*inspectLines)(const Request& request, NodeId node) = nullptr;
    std::vector<Coverage> (*coverage)(const Request& request) = nullptr;
    /// For the report's first two pages.
    std::vector<SummaryPart> (*summary)(const Request& request) = nullptr;
    std::span<const Chapter> chapters = {};
    std::span<const SqlTable> tables = {};
    /// The kinds of evidence that the Overview can lead with.
    std::span<const EvidenceKind> evidence = {};
};

/// In the order of the report's chapters, and of the inspector's sections.
std::span<const Feature* const> allFeatures();
std::vector<const Chapter*> allChapters();
/// By a page's id. Null if no chapter draws that page.
const Chapter* chapterOfPage(std::string_view id);

/// Puts the figures that have something to draw after a section's opening sentences.
void addFigures(Section& section, std::vector<Figure> figures);

} // namespace faultline
