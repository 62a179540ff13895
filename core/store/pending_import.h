#pragma once

#include "core/store/case_file.h"
#include "core/store/log_packing.h"

#include <chrono>

namespace faultline::store {

/// An import under way. It commits in short batches, so that others never wait long for the case,
/// but nothing of it shows until publish(). Without that call, it leaves the case as it was.
class PendingImport {
public:
    explicit PendingImport(CaseFile& file);
    PendingImport(const PendingImport&) = delete;
    PendingImport& operator=(const PendingImport&) = delete;
    ~PendingImport();

    SourceId beginSource();
    /// `lines` are whole, but for the source's last. Those of a small file wait in memory until it is known
    /// to be kept.
    void addText(SourceId source, LineNumber firstLine, std::string_view lines);
    /// The same for lines of a log, with their columns.
    void addLogChunk(SourceId source, LineNumber firstLine, const PackedLines& lines);
    /// `hosts` and `shapes` are what the columns refer to. An empty host is none.
    void finishLog(SourceId source, std::span<const std::string> hosts, std::span<const LogShape> shapes);
    /// Keeps the year and the span of a finished log, and indexes it on that clock.
    void dateLog(const LogFile& log, const LogClock& clock, CaseFile::ListSizes sizes);
    /// Drops the text again unless `source.kept`.
    void finishSource(const Source& source, const Records& records);
    /// Keeps what has changed in a finished source.
    void updateSource(const Source& source);
    /// Takes a source, of this import or an earlier one, out of the case on publishing.
    void retire(SourceId source) { retired_.push_back(source); }

    void publish();

private:
    /// Locks the case, with a batch open.
    std::unique_lock<std::mutex> joinBatch();

    struct HeldText {
        std::vector<std::pair<LineNumber, std::string>> chunks;
        std::size_t bytes = 0;
    };
    void writeHeldText(SourceId source, const HeldText& text);

    CaseFile* file_;
    Database* database_;
    std::int64_t id_ = 0;
    std::chrono::steady_clock::time_point batchStart_;
    std::map<SourceId, HeldText> held_;
    std::vector<SourceId> retired_;
    bool published_ = false;
};

} // namespace faultline::store
