#include "core/workbench/workbench.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/log_patterns.h"
#include "core/cluster/case_settings.h"
#include "core/features/logs/bookmarks.h"
#include "core/features/settings.h"
#include "core/ingest/import.h"
#include "core/logstore/loading.h"
#include "core/store/case_file.h"

#include <fmt/format.h>

namespace faultline {
namespace {

store::CaseFile::Access fileAccess(Workbench::Access access) {
    using Access = store::CaseFile::Access;
    return std::array{Access::read, Access::write, Access::create, Access::read}.at(indexOf(access));
}

ReadOptions withUserPatterns(ReadOptions options) {
    append(options.patterns, catalog::userLogPatterns());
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
    : Workbench(path, access, Progress::unwatched()) {}

Workbench::Workbench(const std::filesystem::path& path, Access access, Progress& progress)
    : Workbench(std::make_shared<store::CaseFile>(path, fileAccess(access))) {
    mend(progress, access == Access::glance);
}

Workbench::Workbench(std::shared_ptr<store::CaseFile> file)
    : file_(std::move(file)), documents_(std::make_shared<Documents>(file_)) {}

bool Workbench::mend(Progress& progress, bool isQuick) {
    using Check = store::CaseFile::Check;
    using Condition = store::CaseFile::Condition;
    const auto condition = file_->check(isQuick ? Check::quick : Check::whole);
    if (condition == Condition::sound) {
        return false;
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
    return true;
}

void Workbench::deriveAgain(Progress& progress) {
    file_->rebuild([&](store::CaseFile& fresh) {
        ingest::carryOverSources(*file_, fresh, progress);
        fresh.changeDocument(bookmarksDocument, bookmarksWithoutSecrets);
    });
    ++revision_;
    documents_->forget();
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

Source Workbench::importPulled(const std::filesystem::path& answer, const Pulled& pulled, bool isExcerpt,
                               Progress& progress) {
    auto outcome = ingest::importPulled(*file_, answer, pulled, isExcerpt, progress);
    ++revision_;
    return outcome;
}

std::vector<Source> Workbench::sources() const {
    return file_->sources();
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
    documents_->change(bookmarksDocument,
                       [&](const Value& document) { return bookmarksWithoutLinesOf(document, sources); });
    file_->vacuum();
}

std::optional<ingest::TablePreview> Workbench::previewTable(const Source& source) const {
    return ingest::previewTable(*file_, source);
}

Settings Workbench::settings() const {
    Settings settings;
    for (const auto& [key, value] : file_->settings()) {
        try {
            // A later release may add settings without changing the format.
            if (findSetting(key) != nullptr) {
                setByKey(settings, key, value);
            }
        } catch (const Error& error) {
            file_->refuse(error.what());
        }
    }
    return settings;
}

void Workbench::saveSettings(const Settings& before, const Settings& after) {
    file_->saveSettings(before, after);
}

Request Workbench::ask(Scope scope, Settings settings) {
    const std::scoped_lock lock(mutex_);
    // Results hold sentences with times in them, so another zone needs new ones.
    if (const std::pair key(revision_.load(),
                            settings.only({&setting::topologyPattern, &setting::rackLevel, &setting::aliases,
                                           &setting::displayZone, &setting::scheduler}));
        !snapshot_ || key != madeWith_) {
        // The old results may hold a large log, so they are let go before the new records are read.
        snapshot_ = nullptr;
        cache_ = std::make_shared<Cache>();
        auto [sources, records] = file_->contents();
        snapshot_ =
            std::make_shared<const Snapshot>(std::move(sources), std::move(records), settings,
                                             [file = file_](Evidence place) { return file->chunkAt(place); });
        madeWith_ = key;
    }
    return {.snapshot = snapshot_,
            .scope = std::move(scope),
            .settings = std::move(settings),
            .cache = cache_,
            .documents = documents_};
}

bool Workbench::hasLogs() const {
    return file_->hasLogs();
}

std::size_t Workbench::countTemplates(const Request& request) {
    return faultline::countTemplates(*file_, *request.snapshot);
}

} // namespace faultline
