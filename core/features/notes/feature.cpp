#include "core/features/notes/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/figures.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::notes {
namespace {

std::vector<Note> notesIn(const DocumentPtr& stored) {
    return mapped<Note>(stored->items(), noteFrom);
}

void addNotes(const Request& request, NodeId node, std::vector<Moment>& moments) {
    for (const auto notes = notesFor(request); const auto& note : *notes) {
        if (const auto since = note.about.since; since && isNoteOn(note, *request.snapshot, node)) {
            moments.push_back(
                {Moment::Lane::notes, {*since, note.about.until.value_or(*since)}, Tone::accent, note.text});
        }
    }
}

constexpr const char* writtenNotes = "The engineer's notes";

/// The figures that its page's part of the report has, under the pinned selection.
std::vector<Figure> pinnedFigures(Request request, const Note& note) {
    constexpr std::size_t mostFigures = 4;
    request.scope = note.about;
    request.lines = note.lines;
    std::vector<Figure> figures;
    if (const auto test =
            note.page == page::outliers.key ? outliers::gradesFor(request)->find(note.test) : nullptr) {
        figures = {outliers::histogram(test), outliers::rankedPlot(test), outliers::rackMap(test)};
    } else if (const auto* chapter = chapterOfPage(note.page)) {
        for (const auto& section : chapter->content(request).sections) {
            append(figures, mappedIfPresent(section.blocks, [](const Block& block) {
                       const auto* figure = std::get_if<Figure>(&block);
                       return figure != nullptr ? std::optional(*figure) : std::nullopt;
                   }));
        }
    }
    std::erase_if(figures, [](const Figure& figure) { return !figure.absence.empty(); });
    figures.resize(std::min(figures.size(), mostFigures));
    return figures;
}

Section pinnedView(const Request& request, const Note& note, std::size_t number) {
    Section section{fmt::format("Pinned: {} (note {})", pinnedPageOf(note), number),
                    {Remark{Tone::accent, note.text}}};
    if (note.about != Scope()) {
        section.blocks.emplace_back(Facts{"", {{"Selection", note.about.describe()}}});
    }
    addFigures(section, pinnedFigures(request, note));
    return section;
}

/// Numbered as `faultline note` numbers them. The words come first, since a long selection may be cut short.
Section listOfNotes(std::span<const Note> notes) {
    Section section{writtenNotes};
    for (const auto& note : notes) {
        std::vector<std::string> about = {
            note.page.empty() ? "" : fmt::format("pinned view of {}", pinnedPageOf(note)),
            note.about.describe(), note.verdict ? fmt::format("verdict: {}", termOf(*note.verdict).key) : ""};
        std::erase(about, "");
        section.blocks.emplace_back(
            Remark{Tone::plain, fmt::format("{}. {}{}", section.blocks.size() + 1, note.text,
                                            about.empty() ? "" : " (" + join(about, "; ") + ")")});
    }
    return section;
}

std::vector<SummaryPart> summariseNotes(const Request& request) {
    constexpr std::size_t mostNotes = 10;
    constexpr std::size_t mostPinsDrawn = 2;
    const auto notes = notesFor(request);
    auto section = listOfNotes(*notes);
    for (std::size_t at = 0, drawn = 0; at < notes->size() && drawn < mostPinsDrawn; ++at) {
        const auto& note = (*notes)[at];
        if (auto figures = note.page.empty() ? std::vector<Figure>() : pinnedFigures(request, note);
            !figures.empty()) {
            figures[0].title = fmt::format("Note {}: {}", at + 1, figures[0].title);
            section.blocks.emplace_back(std::move(figures[0]));
            ++drawn;
        }
    }
    return {{SummaryPart::Place::notes, std::move(section), writtenNotes, mostNotes}};
}

Chapter::Content notesChapter(const Request& request) {
    const auto notes = notesFor(request);
    if (notes->empty()) {
        return {};
    }
    Chapter::Content chapter{.sections = {listOfNotes(*notes)}, .tables = {noteTable(notes)}};
    for (std::size_t at = 0; at < notes->size(); ++at) {
        if (!(*notes)[at].page.empty()) {
            chapter.sections.push_back(pinnedView(request, (*notes)[at], at + 1));
        }
    }
    return chapter;
}

Value::Record notesData(const Request& request) {
    return {{"notes", noteTable(notesFor(request)).records()}};
}

constexpr std::array chapters = {
    Chapter{"notes", "Notes and pinned views", {}, notesChapter, notesData, false}};

} // namespace

NotesPtr notesFor(const Request& request) {
    return request.cached<notesIn>(request.document(notesDocument));
}

constinit const Feature feature{.timeline = addNotes, .summary = summariseNotes, .chapters = chapters};

} // namespace faultline::notes
