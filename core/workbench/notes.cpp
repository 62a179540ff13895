#include "core/workbench/notes.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/catalog/secrets.h"
#include "core/workbench/workbench.h"

#include <algorithm>

namespace faultline {

void keepNote(Workbench& workbench, Note note) {
    if (trim(note.text).empty()) {
        fail("{}", note.verdict ? "An overruled verdict needs a note that says why." : "The note is empty.");
    }
    if (note.verdict && note.about.nodes.empty()) {
        fail("A verdict can be overruled only for nodes that the note names.");
    }
    note.text = catalog::withoutSecrets(std::move(note.text));
    workbench.changeDocument(notesDocument, [&](const Value& document) {
        auto entries = document.items();
        const auto same =
            std::ranges::find(entries, note.made, [](const Value& entry) { return noteFrom(entry).made; });
        (same != entries.end() ? *same : entries.emplace_back()) = toValue(note);
        return entries;
    });
}

void removeNote(Workbench& workbench, const Note& note) {
    workbench.changeDocument(notesDocument, [&](const Value& document) {
        auto entries = document.items();
        std::erase_if(entries, [&](const Value& entry) { return noteFrom(entry).made == note.made; });
        return entries;
    });
}

} // namespace faultline
