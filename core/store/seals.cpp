#include "core/store/seals.h"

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

Digest digestOfTables(Database& database, std::initializer_list<std::string_view> tables,
                      std::string_view column, std::string_view ids) {
    Digest digest = 0;
    for (const auto table : tables) {
        digest +=
            digestOfRows(database, fmt::format("SELECT * FROM {} WHERE {} IN ({})", table, column, ids));
    }
    return digest;
}

Digest digestOfSources(Database& database, std::string_view sources) {
    return digestOfTables(database, {"source"}, "id", sources) + digestOfText(database, sources);
}

Digest digestOfRecords(Database& database, std::string_view sources) {
    const auto idsIn = [&](std::string_view table) {
        return fmt::format("SELECT id FROM {} WHERE source_id IN ({})", table, sources);
    };
    return digestOfTables(database,
                          {"metric", "expectation", "placement", "alias", "nccl_run", "job", "downtime",
                           "check_result", "sensor", "log"},
                          "source_id", sources) +
           digestOfTables(database, {"reading"}, "metric_id", idsIn("metric")) +
           digestOfTables(database, {"nccl_device", "nccl_row", "nccl_failure"}, "run_id", idsIn("nccl_run"));
}

void moveSeals(Database& database, std::string_view sources, bool add) {
    for (const auto& [part, digest] :
         {std::pair(SealedPart::sources, digestOfSources(database, sources)),
          {SealedPart::records, digestOfRecords(database, sources)},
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
        database,
        fmt::format("SELECT id, source_id, first_line, length(zstd) FROM text_chunk WHERE source_id IN ({})",
                    sources));
}

Digest digestOfPackedRecords(Database& database, std::string_view sources) {
    return digestOfTables(database, {"log_chunk", "sample_chunk"}, "source_id", sources);
}

void addToSeals(Database& database, std::string_view sources) {
    moveSeals(database, sources, true);
}

void takeFromSeals(Database& database, std::string_view sources) {
    moveSeals(database, sources, false);
}

} // namespace faultline::store
