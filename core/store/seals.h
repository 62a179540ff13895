#pragma once

#include "core/store/sqlite.h"

// SQLite has no checksums. A seal is the digest of one part of a case, which is checked when that part is
// read.
namespace faultline::store {

/// The values are stored in cases.
enum class SealedPart : std::uint8_t {
    settings,
    documents,
    /// With the place and size of each chunk of their text. The chunks have zstd's checksums.
    sources,
    /// Those that readRecords() reads.
    records,
    /// The columns of logs and the samples of sensors, which stay in the case until they are asked for.
    packedRecords
};

/// A query of the ids of the sources that show.
inline constexpr std::string_view publishedSources = "SELECT id FROM published_source";

Digest sealOf(Database& database, SealedPart part);
void setSeal(Database& database, SealedPart part, Digest digest);

/// `sources` is a query of ids, here and below.
Digest digestOfText(Database& database, std::string_view sources);

Digest digestOfPackedRecords(Database& database, std::string_view sources);

/// Seals move by the sources that come and go. To make them anew would also seal any damage since the last
/// check.
void addToSeals(Database& database, std::string_view sources);
void takeFromSeals(Database& database, std::string_view sources);

} // namespace faultline::store
