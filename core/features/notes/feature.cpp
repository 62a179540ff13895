#include "core/features/notes/feature.h"

#include "core/base/ranges.h"
#include "core/features/outliers/feature.h"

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

/// The figures that its page's part of the report has, under the pinned selection.
Section pinnedView(Request request, const Note& note) {
    constexpr std::size_t mostFigures = 4;
    request.scope = note.about;
    request.lines = note.lines;
    Section section{fmt::format("Pinned: {}", pinnedPageOf(note)), {Remark{Tone::accent, note.text}}};
    if (note.about != Scope()) {
        section.blocks.emplace_back(Facts{"", {{"Selection", note.about.describe()}}});
    }
    const auto* chapter = chapterOfPage(note.page);
    const auto test =
        note.page == page::outliers.key ? outliers::gradesFor(request)->find(note.test) : nullptr;
    std::vector<Figure> figures;
    for (const auto& each :
         chapter == nullptr ? std::vector<Section>() : chapter->content(request).sections) {
        for (const auto& block : each.blocks) {
            if (const auto* figure = std::get_if<Figure>(&block);
                figure != nullptr && figures.size() < mostFigures &&
                (!test || each.title == test->fleet->title())) {
                figures.push_back(*figure);
            }
        }
    }
    addFigures(section, std::move(figures));
    return section;
}

Chapter::Content notesChapter(const Request& request) {
    const auto notes = notesFor(request);
    Chapter::Content chapter;
    Section written{"The engineer's notes"};
    for (const auto& note : *notes) {
        if (note.page.empty()) {
            const auto verdict =
                note.verdict ? " (verdict: " + std::string(termOf(*note.verdict).key) + ")" : "";
            written.blocks.emplace_back(
                Remark{Tone::accent,
                       (note.about == Scope() ? "" : note.about.describe() + verdict + ": ") + note.text});
        } else {
            chapter.sections.push_back(pinnedView(request, note));
        }
    }
    if (!written.blocks.empty()) {
        chapter.sections.insert(chapter.sections.begin(), std::move(written));
    }
    if (!notes->empty()) {
        chapter.tables.push_back(noteTable(notes));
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

constinit const Feature feature{.timeline = addNotes, .chapters = chapters};

} // namespace faultline::notes
