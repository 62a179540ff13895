#pragma once

#include "core/ingest/bytes/walk.h"
#include "core/store/case_file.h"

// Access to a source's text after its import.
namespace faultline::ingest {

/// The value of Provenance::identity. An empty location means a pipe.
std::string identityAt(std::string_view location);

/// Rebuilds the parts of a source's Origin that parsing depends on.
Origin originOf(const Source& source);

/// Streams the first `source.lines` stored lines. If the file was cut short, it ends with the same Damage.
PieceStream storedText(store::CaseFile& file, const Source& source);

/// Calls `use` with the stored text or, for a source that was not stored, with the file that it came from.
/// Throws if that is gone or has changed.
void withContentOf(store::CaseFile& file, const Source& source, const std::function<void(ByteStream&)>& use);

} // namespace faultline::ingest
