#pragma once

#include "core/ingest/bytes/walk.h"
#include "core/store/case_file.h"

// Getting at a source again, after its import.
namespace faultline::ingest {

/// For Provenance::identity. An empty location is a pipe's.
std::string identityAt(std::string_view location);

/// Where it came from, as far as reading it depends on that.
Origin originOf(const Source& source);

/// Its first `source.lines` lines as the case holds them. It ends as the file did, which may be in a cut.
PieceStream storedText(store::CaseFile& file, const Source& source);

/// Calls `use` with the stored text or, for a source that was not stored, with the file that it came from.
/// Throws if that is gone or has changed.
void withContentOf(store::CaseFile& file, const Source& source, const std::function<void(ByteStream&)>& use);

} // namespace faultline::ingest
