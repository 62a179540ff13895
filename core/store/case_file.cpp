#include "core/store/case_file.h"

#include "core/model/files.h"
#include "core/model/json.h"
#include "core/model/text.h"
#include "core/store/record_tables.h"
#include "core/store/text_chunk.h"

#include <fstream>

namespace faultline::store {
namespace {

constexpr std::size_t cachedChunks = 16;

std::unique_ptr<Database> temporaryDatabase(std::string name) {
    return std::make_unique<Database>("", std::move(name), true);
}

/// Debian's SQLite would take a relative name that starts with "file:" for a URI.
std::string plainName(const std::filesystem::path& path) {
    return std::filesystem::absolute(path).string();
}

Value readDocument(Database& database, std::string_view key) {
    auto row = database.query("SELECT json FROM document WHERE key = ?", key);
    return row.step() ? parseJson(row.view(0)) : Value();
}

} // namespace

CaseFile::CaseFile() : database_(temporaryDatabase("the temporary case")) {
    migrate(*database_, migrations());
}

CaseFile::CaseFile(const std::filesystem::path& path, Access access, Migrations steps)
    : database_(std::make_unique<Database>(plainName(path), path.string(), access == Access::create)) {
    const auto version = formatVersion(*database_, steps);
    if (version == 0 && access != Access::create) {
        database_->refuse("not a Faultline case: the file is empty");
    }
    const bool onlyRead = access == Access::read || (access == Access::write && database_->isReadOnly());
    if (version < steps.size()) {
        if (onlyRead) {
            auto copy = temporaryDatabase(path.string());
            database_->copyTo(*copy);
            database_ = std::move(copy);
        }
        migrate(*database_, steps);
    }
    if (onlyRead) {
        database_->execute("PRAGMA query_only = ON");
    }
}

bool CaseFile::resembles(const std::filesystem::path& path) {
    if (equalsIgnoringCase(path.extension().string(), caseExtension)) {
        return true;
    }
    std::error_code ignored;
    std::string header(72, '\0');
    // Reading from a pipe would take its first bytes away.
    if (std::filesystem::is_regular_file(path, ignored)) {
        std::ifstream(path, std::ios::binary)
            .read(header.data(), static_cast<std::streamsize>(header.size()));
    }
    return header.starts_with("SQLite format 3") && header.ends_with("FLTN");
}

bool CaseFile::isReadOnly() {
    const std::scoped_lock lock(mutex_);
    return database_->integer("PRAGMA query_only") != 0;
}

void CaseFile::saveCopy(const std::filesystem::path& path) {
    const std::scoped_lock lock(mutex_);
    replaceFile(path, [&](const std::filesystem::path& draft) {
        Database copy(plainName(draft), path.string(), true);
        database_->copyTo(copy);
    });
}

CaseFile::Contents CaseFile::contents() {
    const std::scoped_lock lock(mutex_);
    const Transaction reading(*database_, Transaction::Purpose::read);
    return {readSources(*database_), readRecords(*database_)};
}

std::vector<Source> CaseFile::sources() {
    const std::scoped_lock lock(mutex_);
    return readSources(*database_);
}

void CaseFile::removeSource(SourceId source) {
    const std::scoped_lock lock(mutex_);
    database_->run("DELETE FROM source WHERE id = ?1 OR (status = 'duplicate' AND "
                   "hash = (SELECT hash FROM source WHERE id = ?1 AND status <> 'duplicate'))",
                   source);
}

std::shared_ptr<const CaseFile::TextChunk> CaseFile::chunkAt(Evidence place) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [source, chunk] : recentChunks_) {
        if (source == place.source && place.line >= chunk->firstLine && place.line < chunk->endLine()) {
            return chunk;
        }
    }
    auto row =
        database_->query("SELECT first_line, zstd FROM text_chunk WHERE source_id = ? AND first_line <= ? "
                         "ORDER BY first_line DESC LIMIT 1",
                         place.source, place.line);
    if (!row.step()) {
        return nullptr;
    }
    auto text = unpackText(row.view(1));
    if (!text) {
        database_->refuse("the stored text of a source is damaged: restore the case from a copy");
    }
    auto chunk = std::make_shared<TextChunk>(TextChunk{row.get<LineNumber>(0), std::move(*text), {0}});
    while (chunk->starts.back() < chunk->text.size()) {
        chunk->starts.push_back(
            std::min(chunk->text.find('\n', chunk->starts.back()), chunk->text.size() - 1) + 1);
    }
    if (place.line >= chunk->endLine()) {
        return nullptr;
    }
    recentChunks_.emplace(recentChunks_.begin(), place.source, chunk);
    recentChunks_.resize(std::min(recentChunks_.size(), cachedChunks));
    return chunk;
}

std::string CaseFile::line(Evidence place) {
    const auto chunk = chunkAt(place);
    if (!chunk) {
        return {};
    }
    const auto at = place.line - chunk->firstLine;
    auto text =
        std::string_view(chunk->text).substr(chunk->starts[at], chunk->starts[at + 1] - chunk->starts[at]);
    for (const char ending : {'\n', '\r'}) {
        text.remove_suffix(text.ends_with(ending) ? 1 : 0);
    }
    return toUtf8(text);
}

Settings CaseFile::settings() {
    const std::scoped_lock lock(mutex_);
    Settings settings;
    for (auto row = database_->query("SELECT key, value FROM setting"); row.step();) {
        try {
            // A later release may add settings without changing the format.
            if (findSetting(row.view(0)) != nullptr) {
                settings.set(row.view(0), row.view(1));
            }
        } catch (const Error& error) {
            database_->refuse(error.what());
        }
    }
    return settings;
}

void CaseFile::saveSettings(const Settings& settings) {
    const std::scoped_lock lock(mutex_);
    Transaction transaction(*database_);
    std::vector<std::string> known;
    for (auto row = database_->query("SELECT key FROM setting"); row.step();) {
        if (findSetting(row.view(0)) != nullptr) {
            known.push_back(row.text(0));
        }
    }
    for (const auto& key : known) {
        database_->run("DELETE FROM setting WHERE key = ?", key);
    }
    for (const auto& [key, value] : settings.chosen()) {
        database_->run("INSERT INTO setting VALUES (?, ?)", key, value);
    }
    transaction.commit();
}

Value CaseFile::document(std::string_view key) {
    const std::scoped_lock lock(mutex_);
    return readDocument(*database_, key);
}

void CaseFile::changeDocument(std::string_view key, const std::function<Value(const Value&)>& change) {
    const std::scoped_lock lock(mutex_);
    Transaction transaction(*database_, database_->isReadOnly() ? Transaction::Purpose::read
                                                                : Transaction::Purpose::write);
    const auto before = readDocument(*database_, key);
    if (const auto after = toJson(change(before)); after != toJson(before)) {
        database_->run("REPLACE INTO document VALUES (?, ?)", key, after);
    }
    transaction.commit();
}

} // namespace faultline::store
