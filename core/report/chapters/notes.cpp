// The engineer's own part: notes, pinned views, and whether repairs worked.
#include "core/report/chapters.h"

#include <algorithm>

namespace faultline::report {
namespace {

/// The figures that its page's part of the report has, under the pinned selection.
Section pinnedView(Workbench& workbench, Request request, const Note& note) {
    constexpr std::size_t mostFigures = 4;
    request.scope = note.about;
    request.lines = note.lines;
    Section section{"Pinned: " + note.page, {Remark{Tone::accent, note.text}}};
    if (note.about != Scope()) {
        section.blocks.emplace_back(Facts{"", {{"Selection", note.about.describe()}}});
    }
    const auto part = std::ranges::find(allParts(), note.page, &Part::page);
    const auto test = note.page == page::outliers ? workbench.outliers(request).find(note.test) : nullptr;
    std::vector<Figure> figures;
    for (const auto& each :
         part == allParts().end() ? std::vector<Section>() : (*part)->chapter(workbench, request).sections) {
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

Chapter notesChapter(Workbench& workbench, const Request& request) {
    const auto notes = workbench.notes();
    Chapter chapter;
    Section written{"The engineer's notes"};
    for (const auto& note : *notes) {
        if (note.page.empty()) {
            const auto verdict =
                note.verdict ? " (verdict: " + std::string(termOf(*note.verdict).key) + ")" : "";
            written.blocks.emplace_back(
                Remark{Tone::accent,
                       (note.about == Scope() ? "" : note.about.describe() + verdict + ": ") + note.text});
        } else {
            chapter.sections.push_back(pinnedView(workbench, request, note));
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

Value::Record notesData(Workbench& workbench, const Request& /*question*/) {
    return {{"notes", noteTable(workbench.notes()).records()}};
}

/// Null with fewer than two rounds.
verdicts::ComparisonPtr lastTwoRounds(Workbench& workbench, const Request& request) {
    const auto rounds = verdicts::roundsOf(*request.snapshot);
    return rounds.size() < 2 ? nullptr : workbench.verdicts().compareRounds(request, rounds.back());
}

Chapter comparisonChapter(Workbench& workbench, const Request& request) {
    const auto comparison = lastTwoRounds(workbench, request);
    if (!comparison) {
        return {};
    }
    return {.sections = {verdicts::describe(
                comparison, "Before and after " + formatUtc("%Y-%m-%d", comparison->split.value()))}};
}

Value::Record comparisonData(Workbench& workbench, const Request& request) {
    const auto comparison = lastTwoRounds(workbench, request);
    return {{"comparison", comparison ? verdicts::changeTable(comparison).records() : Value()}};
}

} // namespace

const Part notesPart{"notes", "Notes and pinned views", {}, notesChapter, notesData, false};
const Part comparisonPart{"comparison", "Before and after", {}, comparisonChapter, comparisonData};

} // namespace faultline::report
