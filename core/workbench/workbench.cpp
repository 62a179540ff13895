#include "core/workbench/workbench.h"

#include "core/catalog/log_patterns.h"
#include "core/ingest/import.h"
#include "core/workbench/bisections.h"
#include "core/workbench/health_answers.h"
#include "core/logstore/loading.h"
#include "core/workbench/prediction_answers.h"
#include "core/workbench/telemetry_answers.h"
#include "core/workbench/verdict_answers.h"
#include "core/base/text.h"
#include "core/store/case_file.h"

namespace faultline {
namespace {

store::CaseFile::Access fileAccess(Inquiry::Access access) {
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

Inquiry::Inquiry() : Inquiry(std::make_shared<store::CaseFile>()) {}

Inquiry::Inquiry(const std::filesystem::path& path, Access access)
    : Inquiry(std::make_shared<store::CaseFile>(path, fileAccess(access))) {
    Progress unwatched;
    mend(unwatched);
}

Inquiry::Inquiry(const std::filesystem::path& path, Access access, Progress& progress)
    : Inquiry(std::make_shared<store::CaseFile>(path, fileAccess(access))) {
    mend(progress);
}

Inquiry::Inquiry(std::shared_ptr<store::CaseFile> file)
    : file_(std::move(file)), health_(std::make_unique<HealthAnswers>(*this)),
      prediction_(std::make_unique<PredictionAnswers>(*this)),
      telemetry_(std::make_unique<TelemetryAnswers>(*this)),
      verdicts_(std::make_unique<VerdictAnswers>(*this)) {}

Inquiry::~Inquiry() = default;

void Inquiry::mend(Progress& progress) {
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

void Inquiry::deriveAgain(Progress& progress) {
    file_->rebuild([&](store::CaseFile& fresh) {
        ingest::carryOverSources(*file_, fresh, progress);
        fresh.changeDocument(bookmarksDocument, bookmarksWithoutSecrets);
    });
    ++revision_;
    ++bookmarkRevision_;
}

bool Inquiry::isCase(const std::filesystem::path& path) {
    return store::CaseFile::resembles(path);
}
bool Inquiry::isReadOnly() const {
    return file_->isReadOnly();
}
void Inquiry::saveCopy(const std::filesystem::path& path) const {
    file_->saveCopy(path);
}

std::vector<Source> Inquiry::import(std::span<const std::filesystem::path> inputs, const ReadOptions& options,
                                    Progress& progress, const std::filesystem::path& root) {
    auto outcome = ingest::importFiles(*file_, inputs, withUserPatterns(options), progress, root);
    ++revision_;
    return outcome;
}

std::vector<Source> Inquiry::readAgain(std::span<const Source> sources, const OptionsChange& change,
                                       Progress& progress) {
    auto outcome = ingest::readAgain(*file_, sources, change, progress);
    ++revision_;
    return outcome;
}

void Inquiry::remove(std::span<const Source> sources, Progress& progress) {
    ingest::removeSources(*file_, sources, progress);
    ++revision_;
    changeDocument(bookmarksDocument,
                   [&](const Value& document) { return bookmarksWithoutLinesOf(document, sources); });
    file_->vacuum();
}

std::optional<ingest::TablePreview> Inquiry::previewTable(const Source& source) const {
    return ingest::previewTable(*file_, source);
}

Settings Inquiry::settings() const {
    return file_->settings();
}
void Inquiry::saveSettings(const Settings& before, const Settings& after) {
    file_->saveSettings(before, after);
}
Value Inquiry::document(std::string_view key) const {
    return file_->document(key);
}
void Inquiry::saveDocument(std::string_view key, const Value& content) {
    changeDocument(key, [&](const Value&) { return content; });
}

void Inquiry::changeDocument(std::string_view key, const std::function<Value(const Value&)>& change) {
    file_->changeDocument(key, change);
    bisectionRevision_ += key == bisectionsDocument ? 1 : 0;
    noteRevision_ += key == notesDocument ? 1 : 0;
    bookmarkRevision_ += key == bookmarksDocument ? 1 : 0;
}

Question Inquiry::ask(Scope scope, Settings settings) {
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

outliers::Fleets Inquiry::fleets(const Question& question) {
    const auto settings = outliers::fleetSettings(question.settings);
    return fleets_[question.isOfAllJudged()].get({question.snapshot, question.scope, settings}, [&] {
        return outliers::formFleets(question.snapshot, question.scope, settings);
    });
}

outliers::Result Inquiry::outliers(const Question& question) {
    return outliers::gradeAll(question.snapshot, fleets(question), question.settings);
}

nccl::Diagnosed Inquiry::nccl(const Question& question) {
    const auto settings = nccl::judgingSettings(question.settings);
    return (question.scope == Scope() ? wholeDiagnosis_ : diagnosis_[question.isOfAllJudged()])
        .get({question.snapshot, question.scope, settings}, [&] {
            return std::make_shared<const nccl::Diagnosis>(
                nccl::diagnose(question.snapshot, question.scope, settings));
        });
}

std::vector<bisect::Bisected> Inquiry::bisections(const Question& question) {
    const QuestionKey key{question.snapshot, {}, nccl::judgingSettings(question.settings)};
    return bisections_.get({key, bisectionRevision_, question.settings.text(setting::bisectCommand)},
                           [&] { return bisectionsOf(*this, question); });
}

bool Inquiry::hasLogs() const {
    return file_->hasLogs();
}

std::shared_ptr<const Log> Inquiry::log(const Question& question) {
    const auto settings = logSettings(question.settings);
    return log_.get({question.snapshot, {}, settings}, [&] {
        return std::make_shared<const Log>(loadLog(*file_, question.snapshot, settings));
    });
}

std::size_t Inquiry::countTemplates(const Question& question) {
    return mineTemplates(*file_, *question.snapshot).size();
}

std::shared_ptr<const logs::Known> Inquiry::knownLines(const Question& question) {
    const auto lines = log(question);
    return known_.get({lines, question.scope}, [&] {
        return std::make_shared<const logs::Known>(logs::findKnown(lines, question.scope));
    });
}

std::shared_ptr<const logs::Hits> Inquiry::search(const std::shared_ptr<const Log>& log,
                                                  const TextQuery& query, Progress& progress,
                                                  const HitsSoFar& soFar) {
    return hits_.get({log, query}, [&] {
        return query.text.empty()
                   ? nullptr
                   : std::make_shared<const logs::Hits>(searchLog(*file_, *log, query, progress, soFar));
    });
}

logs::Selected Inquiry::selectLines(const logs::Query& query) {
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

logs::Selected Inquiry::selectLines(const Question& question, Progress& progress) {
    const auto lines = log(question);
    return selectLines(
        {lines, question.scope, question.lines, search(lines, question.lines.query, progress)});
}

Notes Inquiry::notes() {
    return notes_.get(noteRevision_, [&] {
        auto notes = std::make_shared<std::vector<Note>>();
        std::ranges::transform(document(notesDocument).items(), std::back_inserter(*notes), noteFrom);
        return notes;
    });
}

std::vector<Bookmark> Inquiry::bookmarks(const Question& question) {
    return bookmarks_.get({question.snapshot, bookmarkRevision_},
                          [&] { return bookmarksIn(document(bookmarksDocument), *question.snapshot); });
}

} // namespace faultline
