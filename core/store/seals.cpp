#include "core/store/seals.h"

#include "core/store/record_tables.h"

#include <fmt/format.h>

namespace faultline::store {
namespace {

Digest digestOfRows(Database& database, std::string_view sql) {
    Digest digest = 0;
    const Digesting digesting(database, &digest);
    for (auto row = database.query(sql); row.step();) {
    }
    return digest;
}

Digest digestOfSources(Database& database, std::string_view sources) {
    return digestOfRows(database, fmt::format("SELECT * FROM source WHERE id IN ({})", sources)) +
           digestOfText(database, sources);
}

/// The tables of packed records are those whose names end in "_chunk".
Digest digestOfRecords(Database& database, std::string_view sources, SealedPart part) {
    Digest digest = 0;
    for (const auto& [name, column, parent] : recordSchema().tables) {
        if (name.ends_with("_chunk") == (part == SealedPart::packedRecords)) {
            const auto ids = parent == "source"
                                 ? std::string(sources)
                                 : fmt::format("SELECT id FROM {} WHERE source_id IN ({})", parent, sources);
            digest +=
                digestOfRows(database, fmt::format("SELECT * FROM {} WHERE {} IN ({})", name, column, ids));
        }
    }
    return digest;
}

void moveSeals(Database& database, std::string_view sources, bool add) {
    for (const auto& [part, digest] :
         {std::pair(SealedPart::sources, digestOfSources(database, sources)),
          {SealedPart::records, digestOfRecords(database, sources, SealedPart::records)},
          {SealedPart::packedRecords, digestOfPackedRecords(database, sources)}}) {
        setSeal(database, part, add ? sealOf(database, part) + digest : sealOf(database, part) - digest);
    }
}

} // namespace

Digest sealOf(Database& database, SealedPart part) {
    return static_cast<Digest>(database.integer("SELECT digest FROM seal WHERE part = ?", part));
}

void setSeal(Database& database, SealedPart part, Digest digest) {
    database.run("REPLACE INTO seal VALUES (?, ?)", part, digest);
}

Digest digestOfText(Database& database, std::string_view sources) {
    return digestOfRows(
        database, fmt::format("SELECT id, source_id, first_line, length(forms), length(stamps), length(zstd) "
                              "FROM text_chunk WHERE source_id IN ({})",
                              sources));
}

Digest digestOfPackedRecords(Database& database, std::string_view sources) {
    return digestOfRecords(database, sources, SealedPart::packedRecords);
}

void addToSeals(Database& database, std::string_view sources) {
    moveSeals(database, sources, true);
}

void takeFromSeals(Database& database, std::string_view sources) {
    moveSeals(database, sources, false);
}

} // namespace faultline::store
