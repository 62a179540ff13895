#pragma once

#include "core/base/progress.h"
#include "core/cluster/scope.h"
#include "core/cluster/snapshot.h"
#include "core/features/bisect/status.h"
#include "core/features/correlation/correlation.h"
#include "core/features/logs/known.h"
#include "core/features/logs/selection.h"
#include "core/features/nccl/diagnosis.h"
#include "core/features/outliers/grade.h"
#include "core/ingest/tables/table_preview.h"
#include "core/logstore/clocks.h"
#include "core/logstore/search.h"
#include "core/workbench/bookmarks.h"
#include "core/workbench/memo.h"
#include "core/workbench/notes.h"

#include <filesystem>
#include <memory>

namespace faultline {
namespace store {
class CaseFile;
}

class HealthAnswers;
class PredictionAnswers;
class TelemetryAnswers;
class VerdictAnswers;

/// What an analysis is a function of.
struct Request {
    std::shared_ptr<const Snapshot> snapshot;
    Scope scope;
    Settings settings;
    /// Only the Logs page and its part of the report follow it.
    LineFilter lines = {};
    /// The times of the evidence that verdicts rest on. Only an explicit request sets them: the scope never
    /// does.
    Scope judged = {};

    /// Whether it asks about just what the verdicts rest on. Such answers are kept apart from a selection's.
    bool isOfAllJudged() const { return scope == judged; }
    Request ofAllJudged() const { return {snapshot, judged, settings, {}, judged}; }
};

/// What to call a case that has no file name: after its first input.
std::string titleOfInputs(std::span<const std::filesystem::path> inputs);

/// An open case: the way in for the command line and the window. It hands out snapshots, and keeps
/// the costly part of each analysis for as long as what that part reads stays the same.
///
/// Any thread may ask questions. Changes come from one thread at a time.
class Workbench {
public:
    enum class Access : std::uint8_t { read, write, create };

    /// A temporary case.
    Workbench();
    /// Records that other readers made, or that are damaged, are derived again, which takes as long as an
    /// import.
    Workbench(const std::filesystem::path& path, Access access, Progress& progress);
    Workbench(const std::filesystem::path& path, Access access);
    ~Workbench();

    /// Whether a path is meant as a case, and not as data to import.
    static bool isCase(const std::filesystem::path& path);
    bool isReadOnly() const;
    /// Why its records were derived again on opening; empty if they were not.
    const std::string& noteOnOpening() const { return noteOnOpening_; }
    /// The same without a need, as for a new pattern of secrets.
    void deriveAgain(Progress& progress);
    void saveCopy(const std::filesystem::path& path) const;

    /// With `root`, a folder that holds all the inputs, sources are named by their paths below it.
    std::vector<Source> import(std::span<const std::filesystem::path> inputs, const ReadOptions& options,
                               Progress& progress, const std::filesystem::path& root = {});
    std::vector<Source> readAgain(std::span<const Source> sources, const OptionsChange& change,
                                  Progress& progress);
    /// Leaves none of their bytes in the case.
    void remove(std::span<const Source> sources, Progress& progress);
    std::optional<ingest::TablePreview> previewTable(const Source& source) const;

    Settings settings() const;
    /// Saves what differs from `before`, so that no other program's change is lost.
    void saveSettings(const Settings& before, const Settings& after);
    Value document(std::string_view key) const;
    void saveDocument(std::string_view key, const Value& content);
    /// In one transaction. `change` must not use the case.
    void changeDocument(std::string_view key, const std::function<Value(const Value&)>& change);

    /// The case as it stands, under these settings' topology.
    Request ask(Scope scope, Settings settings);

    outliers::Fleets fleets(const Request& request);
    outliers::Result outliers(const Request& request);
    nccl::DiagnosisPtr nccl(const Request& request);
    /// The last is the one in progress.
    std::vector<bisect::StatusPtr> bisections(const Request& request);

    /// Whether outages() would answer in a moment. The first time, it reads every line of the logs.
    bool hasOutagesAtHand(const Request& request);
    /// Of the whole case, whatever the scope.
    failures::OutagesPtr outages(const Request& request);
    failures::ReliabilityPtr reliability(const Request& request);
    correlation::CorrelationPtr correlation(const Request& request);
    /// The p-values. They may take seconds, during which the other questions are still answered.
    correlation::SignificancePtr significance(const Request& request, Progress& progress);

    HealthAnswers& health() { return *health_; }
    PredictionAnswers& prediction() { return *prediction_; }
    TelemetryAnswers& telemetry() { return *telemetry_; }
    VerdictAnswers& verdicts() { return *verdicts_; }

    bool hasLogs() const;
    /// All the lines, whatever the scope.
    std::shared_ptr<const Log> log(const Request& request);
    /// It reads no line of them.
    std::size_t countTemplates(const Request& request);
    std::shared_ptr<const logs::Known> knownLines(const Request& request);
    /// Null for an empty query.
    std::shared_ptr<const logs::Hits> search(const std::shared_ptr<const Log>& log, const TextQuery& query,
                                             Progress& progress, const HitsSoFar& soFar = {});
    logs::SelectionPtr selectLines(const logs::Query& query);
    /// All of the above at once, for those who do not watch the search.
    logs::SelectionPtr selectLines(const Request& request, Progress& progress);
    std::vector<Bookmark> bookmarks(const Request& request);
    NotesPtr notes();

    /// For the rest of this layer.
    store::CaseFile& file() { return *file_; }

private:
    explicit Workbench(std::shared_ptr<store::CaseFile> file);
    void mend(Progress& progress);

    using RequestKey = std::tuple<std::shared_ptr<const Snapshot>, Scope, Settings>;

    std::shared_ptr<store::CaseFile> file_;
    std::string noteOnOpening_;
    /// Counts the changes to the case's sources.
    std::atomic<std::uint64_t> revision_ = 0;
    Memo<std::tuple<std::uint64_t, std::string, std::string, std::string>, std::shared_ptr<const Snapshot>>
        snapshot_;
    ScopedMemo<RequestKey, outliers::Fleets> fleets_;
    /// A bisection asks about the whole case, whatever is judged.
    Memo<RequestKey, nccl::DiagnosisPtr> wholeDiagnosis_;
    ScopedMemo<RequestKey, nccl::DiagnosisPtr> diagnosis_;
    std::atomic<std::uint64_t> bisectionRevision_ = 0;
    Memo<std::tuple<RequestKey, std::uint64_t, std::string>, std::vector<bisect::StatusPtr>> bisections_;
    Memo<std::shared_ptr<const Log>, failures::ActivityPtr> activity_;
    Memo<std::tuple<failures::ActivityPtr, Settings>, failures::OutagesPtr> outages_;
    ScopedMemo<std::tuple<failures::OutagesPtr, Scope, double>, failures::ReliabilityPtr> reliability_;
    ScopedMemo<std::tuple<failures::ReliabilityPtr, double>, correlation::CorrelationPtr> correlation_;
    Memo<std::tuple<correlation::CorrelationPtr, double>, correlation::SignificancePtr> significance_;
    Memo<std::pair<std::shared_ptr<const Snapshot>, std::string>, SignaturesPtr> signatures_;
    Memo<std::tuple<std::shared_ptr<const Snapshot>, ClockSettings, SignaturesPtr>,
         std::shared_ptr<const Log>>
        log_;
    Memo<std::pair<std::shared_ptr<const Log>, Scope>, std::shared_ptr<const logs::Known>> known_;
    Memo<std::pair<std::shared_ptr<const Log>, TextQuery>, std::shared_ptr<const logs::Hits>> hits_;
    Memo<logs::Query, std::shared_ptr<const logs::Backdrop>> backdrop_;
    Memo<logs::Query, std::shared_ptr<const logs::Backdrop>> wholeBackdrop_;
    std::atomic<std::uint64_t> bookmarkRevision_ = 0;
    Memo<std::pair<std::shared_ptr<const Snapshot>, std::uint64_t>, std::vector<Bookmark>> bookmarks_;
    std::atomic<std::uint64_t> noteRevision_ = 0;
    Memo<std::uint64_t, NotesPtr> notes_;
    std::unique_ptr<HealthAnswers> health_;
    std::unique_ptr<PredictionAnswers> prediction_;
    std::unique_ptr<TelemetryAnswers> telemetry_;
    std::unique_ptr<VerdictAnswers> verdicts_;
};

} // namespace faultline
