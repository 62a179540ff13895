#pragma once

#include "core/cluster/note.h"

namespace faultline {

class Workbench;

inline constexpr std::string_view notesDocument = "notes";

/// Adds it, or replaces the one that was made at the same moment. Throws if it is empty, or overrules no
/// node.
void keepNote(Workbench& workbench, Note note);
void removeNote(Workbench& workbench, const Note& note);

} // namespace faultline
