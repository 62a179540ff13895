#pragma once

#include "core/ingest/checks/gpu_listing.h"
#include "core/ingest/checks/transcript.h"
#include "core/ingest/json_document.h"

#include <map>

namespace faultline::ingest {

/// Each count is absent unless the tool was asked for it.
struct AmdGpu : ListedGpu {
    std::optional<std::int64_t> uncorrectable;
    std::optional<std::int64_t> retiredPages;
    std::optional<std::int64_t> pendingPages;
    std::optional<std::int64_t> unreservablePages;
    /// 0 for none, 1 for one and 2 for several.
    std::optional<std::int64_t> xgmiErrors;
    /// It is another partition of the GPU listed before it.
    bool isPartition = false;

    /// Normalises the name, since the tools and their versions spell one model in several ways.
    void setModel(std::string_view name);
    /// Counts a bad memory page by its status, as either tool spells it.
    void countPage(std::string_view status);
};

/// What rocm-smi or amd-smi said of a node at one time.
struct AmdListing {
    std::string_view tool;
    LineNumber line = 0;
    std::string driver;
    std::map<std::int64_t, AmdGpu> gpus;
    /// Where the listing ends, if it is cut short.
    std::string cut;

    AmdGpu& gpu(std::int64_t index, LineNumber at);
    void addTo(const Transcript& transcript) const;
};

/// Adds the failed check for a row in which the tool says that the amdgpu driver is not loaded.
void addMissingAmdDriver(const Transcript& transcript, std::string_view tool, const Transcript::Row& row);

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
