#include "core/workbench/workbench.h"

#include "core/base/text.h"
#include "core/catalog/log_patterns.h"
#include "core/catalog/signatures.h"
#include "core/ingest/import.h"
#include "core/logstore/loading.h"
#include "core/store/case_file.h"
#include "core/workbench/bisections.h"
#include "core/workbench/health_answers.h"
#include "core/workbench/prediction_answers.h"
#include "core/workbench/telemetry_answers.h"
#include "core/workbench/verdict_answers.h"

namespace faultline {
namespace {

store::CaseFile::Access fileAccess(Workbench::Access access) {
    using Access = store::CaseFile::Access;
    return std::array{Access::read, Access::write, Access::create}.at(indexOf(access));
}

ReadOptions withUserPatterns(ReadOptions options) {
    std::ranges::move(catalog::userLogPatterns(), std::back_inserter(options.patterns));
    return options;
}

} // namespace

std::string titleOfInputs(std::span<const std::filesystem::path> inputs) {
    if (inputs.empty() || inputs[0] == "-") {
        return "Standard input";
    }
    const auto name = toUtf8(
        (std::filesystem::absolute(inputs[0]) / "").lexically_normal().parent_path().filename().string());
    return inputs.size() == 1 ? name : fmt::format("{} and {} more", name, inputs.size() - 1);
}

Workbench::Workbench() : Workbench(std::make_shared<store::CaseFile>()) {}

Workbench::Workbench(const std::filesystem::path& path, Access access)
    : Workbench(std::make_shared<store::CaseFile>(path, fileAccess(access))) {
    Progress unwatched;
    mend(unwatched);
}

Workbench::Workbench(const std::filesystem::path& path, Access access, Progress& progress)
    : Workbench(std::make_shared<store::CaseFile>(path, fileAccess(access))) {
    mend(progress);
}

Workbench::Workbench(std::shared_ptr<store::CaseFile> file)
    : file_(std::move(file)), health_(std::make_unique<HealthAnswers>(*this)),
      prediction_(std::make_unique<PredictionAnswers>(*this)),
      telemetry_(std::make_unique<TelemetryAnswers>(*this)),
      verdicts_(std::make_unique<VerdictAnswers>(*this)) {}

Workbench::~Workbench() = default;

void Workbench::mend(Progress& progress) {
    using Condition = store::CaseFile::Condition;
    const auto condition = file_->check();
    if (condition == Condition::sound) {
        return;
    }
    deriveAgain(progress);
    noteOnOpening_ =
        fmt::format("{}, so they were derived again from the sources that it holds{}",
                    condition == Condition::damaged ? "its records were damaged"
                                                    : "its records were from another version of Faultline",
                    isReadOnly() ? ". The file is unchanged: `faultline upgrade` saves that work" : "");
    const auto unread = std::ranges::count_if(
        file_->sources(), [](const Source& source) { return !source.kept && source.unread(); });
    if (condition == Condition::ofOtherReaders && unread > 0) {
        noteOnOpening_ +=
            fmt::format(". It does not hold the {} that could not be read then: import such files again",
                        counted(static_cast<std::size_t>(unread), "file"));
    }
}

void Workbench::deriveAgain(Progress& progress) {
    file_->rebuild([&](store::CaseFile& fresh) {
        ingest::carryOverSources(*file_, fresh, progress);
        fresh.changeDocument(bookmarksDocument, bookmarksWithoutSecrets);
    });
    ++revision_;
    ++bookmarkRevision_;
}

bool Workbench::isCase(const std::filesystem::path& path) {
    return store::CaseFile::resembles(path);
}
bool Workbench::isReadOnly() const {
    return file_->isReadOnly();
}
void Workbench::saveCopy(const std::filesystem::path& path) const {
    file_->saveCopy(path);
}

std::vector<Source> Workbench::import(std::span<const std::filesystem::path> inputs,
                                      const ReadOptions& options, Progress& progress,
                                      const std::filesystem::path& root) {
    auto outcome = ingest::importFiles(*file_, inputs, withUserPatterns(options), progress, root);
    ++revision_;
    return outcome;
}

std::vector<Source> Workbench::readAgain(std::span<const Source> sources, const OptionsChange& change,
                                         Progress& progress) {
    auto outcome = ingest::readAgain(*file_, sources, change, progress);
    ++revision_;
    return outcome;
}

void Workbench::remove(std::span<const Source> sources, Progress& progress) {
    ingest::removeSources(*file_, sources, progress);
    ++revision_;
    changeDocument(bookmarksDocument,
                   [&](const Value& document) { return bookmarksWithoutLinesOf(document, sources); });
    file_->vacuum();
}

std::optional<ingest::TablePreview> Workbench::previewTable(const Source& source) const {
    return ingest::previewTable(*file_, source);
}

Settings Workbench::settings() const {
    return file_->settings();
}
void Workbench::saveSettings(const Settings& before, const Settings& after) {
    file_->saveSettings(before, after);
}
Value Workbench::document(std::string_view key) const {
    return file_->document(key);
}
void Workbench::saveDocument(std::string_view key, const Value& content) {
    changeDocument(key, [&](const Value&) { return content; });
}

void Workbench::changeDocument(std::string_view key, const std::function<Value(const Value&)>& change) {
    file_->changeDocument(key, change);
    bisectionRevision_ += key == bisectionsDocument ? 1 : 0;
    noteRevision_ += key == notesDocument ? 1 : 0;
    bookmarkRevision_ += key == bookmarksDocument ? 1 : 0;
}

Request Workbench::ask(Scope scope, Settings settings) {
    auto snapshot = snapshot_.get({revision_, settings.text(setting::topologyPattern),
                                   settings.text(setting::rackLevel), settings.text(setting::aliases)},
                                  [&] {
                                      // Nothing may ask for them again, and they hold the old log.
                                      reliability_.ofSelection.forget();
                                      correlation_.ofSelection.forget();
                                      auto [sources, records] = file_->contents();
                                      return std::make_shared<const Snapshot>(
                                          std::move(sources), std::move(records), settings,
                                          [file = file_](Evidence place) { return file->chunkAt(place); });
                                  });
    return {std::move(snapshot), std::move(scope), std::move(settings)};
}

outliers::Fleets Workbench::fleets(const Request& request) {
    const auto settings = outliers::fleetSettings(request.settings);
    return fleets_[request.isOfAllJudged()].get({request.snapshot, request.scope, settings}, [&] {
        return outliers::formFleets(request.snapshot, request.scope, settings);
    });
}

outliers::Result Workbench::outliers(const Request& request) {
    return outliers::gradeAll(request.snapshot, fleets(request), request.settings);
}

nccl::DiagnosisPtr Workbench::nccl(const Request& request) {
    const auto settings = nccl::judgingSettings(request.settings);
    return (request.scope == Scope() ? wholeDiagnosis_ : diagnosis_[request.isOfAllJudged()])
        .get({request.snapshot, request.scope, settings}, [&] {
            return std::make_shared<const nccl::Diagnosis>(
                nccl::diagnose(request.snapshot, request.scope, settings));
        });
}

std::vector<bisect::StatusPtr> Workbench::bisections(const Request& request) {
    const RequestKey key{request.snapshot, {}, nccl::judgingSettings(request.settings)};
    return bisections_.get({key, bisectionRevision_, request.settings.text(setting::bisectCommand)},
                           [&] { return bisectionsOf(*this, request); });
}

bool Workbench::hasLogs() const {
    return file_->hasLogs();
}

std::shared_ptr<const Log> Workbench::log(const Request& request) {
    // Reading the signatures takes too long to do for each request, or for a case without logs.
    const auto signatures =
        signatures_.get({request.snapshot, request.settings.text(setting::signatures)}, [&] {
            return request.snapshot->records().logs.empty()
                       ? nullptr
                       : std::make_shared<const std::vector<Signature>>(
                             catalog::availableSignatures(request.settings));
        });
    const ClockSettings clocks(request.settings);
    return log_.get({request.snapshot, clocks, signatures}, [&] {
        return std::make_shared<const Log>(loadLog(*file_, request.snapshot, clocks, signatures));
    });
}

std::size_t Workbench::countTemplates(const Request& request) {
    return mineTemplates(*file_, *request.snapshot).size();
}

std::shared_ptr<const logs::Known> Workbench::knownLines(const Request& request) {
    const auto lines = log(request);
    return known_.get({lines, request.scope}, [&] {
        return std::make_shared<const logs::Known>(logs::findKnown(lines, request.scope));
    });
}

std::shared_ptr<const logs::Hits> Workbench::search(const std::shared_ptr<const Log>& log,
                                                    const TextQuery& query, Progress& progress,
                                                    const HitsSoFar& soFar) {
    return hits_.get({log, query}, [&] {
        return query.text.empty()
                   ? nullptr
                   : std::make_shared<const logs::Hits>(searchLog(*file_, *log, query, progress, soFar));
    });
}

logs::SelectionPtr Workbench::selectLines(const logs::Query& query) {
    const auto recall = [](auto& memo, const logs::Query& key) {
        return memo.get(key, [&] { return std::make_shared<const logs::Backdrop>(logs::backdropOf(key)); });
    };
    const auto own = logs::backdropQuery(query);
    auto unscoped = own;
    unscoped.scope = {};
    const auto everyNode = recall(wholeBackdrop_, unscoped);
    auto backdrop = own == unscoped ? everyNode : (own == query ? nullptr : recall(backdrop_, own));
    return std::make_shared<const logs::Selection>(logs::select(query, std::move(backdrop), *everyNode));
}

logs::SelectionPtr Workbench::selectLines(const Request& request, Progress& progress) {
    const auto lines = log(request);
    return selectLines({lines, request.scope, request.lines, search(lines, request.lines.query, progress)});
}

NotesPtr Workbench::notes() {
    return notes_.get(noteRevision_, [&] {
        auto notes = std::make_shared<std::vector<Note>>();
        std::ranges::transform(document(notesDocument).items(), std::back_inserter(*notes), noteFrom);
        return notes;
    });
}

std::vector<Bookmark> Workbench::bookmarks(const Request& request) {
    return bookmarks_.get({request.snapshot, bookmarkRevision_},
                          [&] { return bookmarksIn(document(bookmarksDocument), *request.snapshot); });
}

} // namespace faultline
