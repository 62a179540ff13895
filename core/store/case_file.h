#pragma once

#include "core/model/records.h"
#include "core/model/settings.h"
#include "core/model/source.h"
#include "core/store/schema.h"

#include <filesystem>
#include <mutex>

namespace faultline::store {

inline constexpr std::string_view caseExtension = ".faultline";

/// One SQLite file with a case's sources, records and settings. Any thread may read; one at a time writes.
class CaseFile {
public:
    enum class Access : std::uint8_t {
        /// The file stays as it is: one of an older format is upgraded in a temporary copy.
        read,
        write,
        /// As `write`, and makes the case if there is none.
        create
    };

    /// A private case that goes when it is closed.
    CaseFile();
    CaseFile(const std::filesystem::path& path, Access access, Migrations steps = migrations());

    /// Whether the file is a SQLite database, or is named like a case.
    static bool resembles(const std::filesystem::path& path);

    bool isReadOnly();
    /// Replaces any file at `path` only once the copy is whole.
    void saveCopy(const std::filesystem::path& path);

    struct Contents {
        std::vector<Source> sources;
        Records records;
    };
    Contents contents();
    std::vector<Source> sources();
    /// Also forgets the files that were listed as its duplicates.
    void removeSource(SourceId source);

    struct TextChunk {
        LineNumber firstLine = 0;
        std::string text;
        /// Where each line starts in `text`, and then its end.
        std::vector<std::size_t> starts;

        LineNumber endLine() const { return firstLine + starts.size() - 1; }
    };
    /// The stored text that holds this line; null past the end, or if the source was not kept.
    std::shared_ptr<const TextChunk> chunkAt(Evidence place);
    /// Without its line end. Empty past the end.
    std::string line(Evidence place);

    Settings settings();
    void saveSettings(const Settings& settings);

    /// Small named state that is saved whole, such as the window's selection. Null if there is none.
    Value document(std::string_view key);
    /// Reads, changes and writes it in one transaction, so that no other program's change is lost.
    /// `change` must not use the case.
    void changeDocument(std::string_view key, const std::function<Value(const Value&)>& change);

private:
    friend class PendingImport;

    std::mutex mutex_;
    std::unique_ptr<Database> database_;
    std::vector<std::pair<SourceId, std::shared_ptr<const TextChunk>>> recentChunks_;
};

} // namespace faultline::store
