#pragma once

#include "core/cluster/log_index.h"
#include "core/cluster/records.h"
#include "core/cluster/settings.h"
#include "core/cluster/source.h"
#include "core/cluster/text_chunk.h"
#include "core/store/blocks/line_block.h"
#include "core/store/schema.h"
#include "core/store/seals.h"

#include <filesystem>
#include <mutex>

namespace faultline::store {

inline constexpr std::string_view caseExtension = ".faultline";

/// One SQLite file with a case's sources, records and settings. Any thread may read; one at a time writes.
class CaseFile {
public:
    enum class Access : std::uint8_t {
        /// The file stays as it is: one that must be rebuilt is rebuilt in a temporary copy.
        read,
        write,
        /// As `write`, and makes the case if there is none.
        create
    };

    /// A private case that goes when it is closed.
    CaseFile();
    CaseFile(const std::filesystem::path& path, Access access);

    /// Whether the file is a SQLite database, or is named like a case.
    static bool resembles(const std::filesystem::path& path);

    /// Of its records. Unless they are sound, only sources, their text, settings and documents may be read,
    /// and nothing written, until the case is rebuilt.
    enum class Condition : std::uint8_t { sound, ofOtherReaders, damaged };
    /// `quick` leaves out the columns of logs and the samples of sensors. Damage to those then shows only
    /// when they are read, as a CaseDamage.
    enum class Check : std::uint8_t { whole, quick };
    /// Throws if what cannot be derived is damaged.
    Condition check(Check depth = Check::whole);
    /// Makes the case anew, whole or not at all. `fill` gets a case with this one's settings and documents,
    /// and must add the sources. If another program writes meanwhile, it is called again, with another.
    void rebuild(const std::function<void(CaseFile& fresh)>& fill);

    bool isReadOnly() const { return readOnly_; }
    /// Replaces any file at `path` only once the copy is whole.
    void saveCopy(const std::filesystem::path& path);
    /// Writes the file afresh, so that nothing that was deleted lingers between its rows.
    void vacuum();

    struct Contents {
        std::vector<Source> sources;
        Records records;
    };
    Contents contents();
    std::vector<Source> sources();

    /// The stored text that holds this line; null past the end, or if the source was not kept.
    std::shared_ptr<const TextChunk> chunkAt(Evidence place);

    /// For a reader that finds lines missing.
    [[noreturn]] void refuseDamaged() const;

    bool hasLogs();
    /// Of a log's own lists. Whatever refers to an entry beyond them is refused.
    struct ListSizes {
        std::size_t hosts = 0;
        std::size_t shapes = 0;
    };
    /// As the import made it. Its blocks cover each of the log's lines once.
    LogIndex logIndex(const Source& log, ListSizes sizes);
    /// Reads all of the log's columns.
    LogIndex makeLogIndex(SourceId log, const LogClock& clock, ListSizes sizes);

    // Each of these is for the block of a log that starts at `first`.
    LogColumns logColumns(Evidence first, std::size_t lines, ListSizes sizes);
    LineForms lineForms(Evidence first);
    /// For a reader who has its forms already, and goes through many blocks.
    std::unique_ptr<const LineBlock> lineBlock(Evidence first, LineForms forms);
    /// The last `cachedBlocks` are kept. Each takes a few megabytes.
    static constexpr std::size_t cachedBlocks = 6;
    std::shared_ptr<const LineBlock> lineBlock(Evidence first);

    LogShapes logShapes(SourceId log);
    /// The first and last times of each source whose years are stated or given, those of an import under way
    /// included.
    std::vector<std::pair<Time, Time>> datedSpans();

    /// For a sensor of contents().
    Samples samples(const Sensor& sensor);

    /// As they were saved. The store does not know which keys and values are valid.
    Settings::Values settings();
    /// Throws an error that names the case.
    [[noreturn]] void refuse(std::string_view cause) const;
    /// Saves only what differs from `before`, so that no other program's change is lost.
    void saveSettings(const Settings& before, const Settings& after);

    /// Small named state that is saved whole, such as the window's selection. Null if there is none.
    Value document(std::string_view key);
    /// Reads, changes and writes it in one transaction, so that no other program's change is lost.
    /// `change` must not use the case.
    void changeDocument(std::string_view key, const std::function<Value(const Value&)>& change);

private:
    friend class PendingImport;
    friend class Console;

    /// The rows of the table of settings or of documents.
    using Entries = std::map<std::string, std::string, std::less<>>;
    Entries readEntries(SealedPart part);
    void changeEntries(SealedPart part, const std::function<void(Entries&)>& change);

    void inspect();
    std::vector<Source> checkedSources();
    Records checkedRecords();
    /// False if another program has written since `version`.
    bool adopt(CaseFile& fresh, std::int64_t version);

    /// The row that `sql` finds for a place. It is copied, so that it can be unpacked without the lock.
    std::vector<std::string> blobsAt(std::string_view sql, Evidence place, int count);

    std::mutex mutex_;
    std::unique_ptr<Database> database_;
    std::size_t format_ = currentFormat;
    bool readOnly_ = false;
    /// Its sources and records are sealed only when it is saved, which most are not.
    bool isTemporary_ = false;
    /// What check() read, for the first call of contents(), with the database's version at that time.
    std::optional<std::pair<std::int64_t, Contents>> checked_;
    /// Those of the files that this program could not read. They may quote the file, so they are not stored.
    std::map<SourceId, std::vector<std::string>> fullWarnings_;
    /// The newest first.
    struct Recent {
        using Block = std::pair<Evidence, std::shared_ptr<const LineBlock>>;
        std::vector<std::shared_ptr<const TextChunk>> chunks;
        std::vector<Block> blocks;
    };
    Recent recent_;
};

} // namespace faultline::store
