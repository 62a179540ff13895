#pragma once

#include "core/ingest/tables/table_preview.h"
#include "core/request/request.h"

#include <filesystem>
#include <memory>

namespace faultline {

/// What to call a case that has no file name: after its first input.
std::string titleOfInputs(std::span<const std::filesystem::path> inputs);

/// An open case: the way in for the command line and the window. It imports, and hands out the requests that
/// features work on. Any thread may ask. Changes come from one thread at a time.
class Workbench {
public:
    enum class Access : std::uint8_t {
        read,
        write,
        create,
        /// As `read`, but without first reading the columns of all logs and sensors to check them. Whoever
        /// then meets an error should try mend().
        glance
    };

    /// A temporary case.
    Workbench();
    /// Records that other readers made, or that are damaged, are derived again, which takes as long as an
    /// import.
    Workbench(const std::filesystem::path& path, Access access, Progress& progress);
    Workbench(const std::filesystem::path& path, Access access);

    /// Whether a path is meant as a case, and not as data to import.
    static bool isCase(const std::filesystem::path& path);
    bool isReadOnly() const;
    /// Checks the whole case, and derives its records again if need be. True if it did.
    bool mend(Progress& progress) { return mend(progress, false); }
    /// Why its records were derived again on opening; empty if they were not.
    const std::string& noteOnOpening() const { return noteOnOpening_; }
    /// The same without a need, as for a new pattern of secrets.
    void deriveAgain(Progress& progress);
    void saveCopy(const std::filesystem::path& path) const;

    /// With `root`, a folder that holds all the inputs, sources are named by their paths below it.
    std::vector<Source> import(std::span<const std::filesystem::path> inputs, const ReadOptions& options,
                               Progress& progress, const std::filesystem::path& root = {});
    /// `answer` is a file with what a server sent: Prometheus's JSON, or lines as LabelledLineWriter gives
    /// them. An excerpt holds only the lines that a search found.
    Source importPulled(const std::filesystem::path& answer, const Pulled& pulled, bool isExcerpt,
                        Progress& progress);
    /// In no order. Unlike ask(), it loads no record.
    std::vector<Source> sources() const;
    std::vector<Source> readAgain(std::span<const Source> sources, const OptionsChange& change,
                                  Progress& progress);
    /// Leaves none of their bytes in the case.
    void remove(std::span<const Source> sources, Progress& progress);
    std::optional<ingest::TablePreview> previewTable(const Source& source) const;

    Settings settings() const;
    /// Saves what differs from `before`, so that no other program's change is lost.
    void saveSettings(const Settings& before, const Settings& after);
    Value document(std::string_view key) const { return *documents_->read(key); }
    Documents& documents() { return *documents_; }

    /// The case as it stands, under these settings' topology. Requests for the same snapshot share their
    /// results.
    Request ask(Scope scope, Settings settings);

    bool hasLogs() const;
    /// It reads no line of the logs.
    std::size_t countTemplates(const Request& request);

private:
    explicit Workbench(std::shared_ptr<store::CaseFile> file);
    bool mend(Progress& progress, bool isQuick);

    std::shared_ptr<store::CaseFile> file_;
    std::shared_ptr<Documents> documents_;
    std::string noteOnOpening_;
    /// Counts the changes to the case's sources.
    std::atomic<std::uint64_t> revision_ = 0;

    /// Guards the latest snapshot, its results, and the revision and settings that it was made with.
    std::mutex mutex_;
    std::shared_ptr<const Snapshot> snapshot_;
    std::shared_ptr<Cache> cache_;
    std::pair<std::uint64_t, Settings> madeWith_;
};

} // namespace faultline
