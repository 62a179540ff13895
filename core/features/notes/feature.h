#pragma once

#include "core/features/feature.h"
#include "core/features/notes/notes.h"

namespace faultline::notes {

extern const Feature feature;

NotesPtr notesFor(const Request& request);

} // namespace faultline::notes
