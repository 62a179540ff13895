#pragma once

#include "core/ingest/checks/transcript.h"
#include "core/ingest/json_document.h"

namespace faultline::ingest {

/// A JSON document among the rows of a transcript.
struct JsonRows {
    std::string text;
    std::span<const Transcript::Row> rows;
    /// Empty and not `whole` if the JSON is damaged. Throwing would lose the other nodes' results.
    JsonDocument document;
};

/// The document that starts at the first of `rows`, up to its last bracket or to the end.
JsonRows jsonAt(std::span<const Transcript::Row> rows);
/// Whether the first row starts a document whose first key starts with `key`, opening quote included.
bool startsJsonWith(std::span<const Transcript::Row> rows, std::string_view key);

} // namespace faultline::ingest
