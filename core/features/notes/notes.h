#pragma once

#include "core/findings/note.h"
#include "core/present/table.h"
#include "core/request/documents.h"

namespace faultline {

inline constexpr std::string_view notesDocument = "notes";

/// Adds it, or replaces the one that was made at the same moment. Throws if it is empty, or overrules no
/// node.
void keepNote(Documents& documents, Note note);
void removeNote(Documents& documents, const Note& note);

/// Whether the note is about this node, and is no pinned view.
bool isNoteOn(const Note& note, const Snapshot& snapshot, NodeId node);
/// The label of the page that the note pins; empty if it pins none.
std::string_view pinnedPageOf(const Note& note);
/// Row n is the note n.
Table noteTable(const NotesPtr& notes);

} // namespace faultline
