#include "core/features/notes/notes.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/catalog/secrets.h"
#include "core/features/feature.h"

#include <algorithm>

namespace faultline {

void keepNote(Documents& documents, Note note) {
    if (trim(note.text).empty()) {
        fail("{}", note.verdict ? "An overruled verdict needs a note that says why." : "The note is empty.");
    }
    if (note.verdict && note.about.nodes.empty()) {
        fail("A verdict can be overruled only for nodes that the note names.");
    }
    note.text = catalog::withoutSecrets(std::move(note.text));
    documents.change(notesDocument, [&](const Value& document) {
        auto entries = document.items();
        const auto same =
            std::ranges::find(entries, note.made, [](const Value& entry) { return noteFrom(entry).made; });
        (same != entries.end() ? *same : entries.emplace_back()) = toValue(note);
        return entries;
    });
}

void removeNote(Documents& documents, const Note& note) {
    documents.change(notesDocument, [&](const Value& document) {
        auto entries = document.items();
        std::erase_if(entries, [&](const Value& entry) { return noteFrom(entry).made == note.made; });
        return entries;
    });
}

bool isNoteOn(const Note& note, const Snapshot& snapshot, NodeId node) {
    return note.page.empty() && std::ranges::any_of(note.about.nodes, [&](const std::string& name) {
               return snapshot.findNode(name) == node;
           });
}

std::string_view pinnedPageOf(const Note& note) {
    const auto* chapter = chapterOfPage(note.page);
    return chapter != nullptr ? chapter->page.label : note.page;
}

Table noteTable(const NotesPtr& notes) {
    using N = const Note&;
    const auto of = [notes](auto cell) {
        return [notes, cell](std::size_t row) -> Value { return cell((*notes)[row]); };
    };
    using enum Audience;
    return {"Notes",
            notes->size(),
            {{"number", "No.", [](std::size_t row) { return row + 1; }},
             {"about", "About",
              of([](N n) { return n.about == Scope() ? "the whole case" : n.about.describe(); }), 0, people},
             {"nodes", "Nodes", of([](N n) { return Value::listOf(n.about.nodes); }), 0, programs},
             {"since", "Since", of([](N n) { return n.about.since; }), 0, programs},
             {"until", "Until", of([](N n) { return n.about.until; }), 0, programs},
             {"verdict", "Verdict", of([](N n) { return n.verdict ? Value(termOf(*n.verdict)) : Value(); })},
             {"page", "Pinned page", of([](N n) { return textOrNull(std::string(pinnedPageOf(n))); })},
             {"text", "Note", of([](N n) { return n.text; })},
             {"made", "Made", of([](N n) { return n.made; }), 0, programs}}};
}

} // namespace faultline
