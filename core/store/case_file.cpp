#include "core/store/case_file.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/store/reader_version.h"
#include "core/store/record_tables.h"
#include "core/store/source_table.h"

#include <fstream>
#include <random>
#include <utility>

namespace faultline::store {
namespace {

/// Debian's SQLite would take a relative name that starts with "file:" for a URI.
std::string plainName(const std::filesystem::path& path) {
    return std::filesystem::absolute(path).string();
}

/// A new case gets its name only once it is whole, so that a kill leaves none that cannot be opened.
std::unique_ptr<Database> openDatabase(const std::filesystem::path& path, bool create) {
    if (std::error_code ignored; create && !std::filesystem::exists(path, ignored)) {
        auto draft = path;
        draft += fmt::format(".{:08x}.tmp", std::random_device()());
        try {
            Database empty(plainName(draft), path.string(), true);
            empty.execute("PRAGMA journal_mode = MEMORY");
            createCase(empty);
        } catch (const CaseError&) {
            std::filesystem::remove(draft, ignored);
            throw;
        }
        // Unlike a rename, this spares a case that another program has just made. Where the file system has
        // no links, the case is made in place.
        std::filesystem::create_hard_link(draft, path, ignored);
        std::filesystem::remove(draft, ignored);
    }
    return std::make_unique<Database>(plainName(path), path.string(), create);
}

/// SQLite notices a missing page, but fills one that is cut with zeros.
void checkLength(Database& database, const std::filesystem::path& path) {
    const auto needed = database.integer("PRAGMA page_count") * database.integer("PRAGMA page_size");
    if (std::error_code ignored; std::cmp_less(std::filesystem::file_size(path, ignored), needed)) {
        database.refuse("the case is cut short: restore it from a copy");
    }
}

/// An import's open batch may yet be rolled back, and must not take the user's own change with it.
void endBatch(Database& database) {
    if (database.inTransaction()) {
        database.execute("COMMIT");
    }
}

/// It changes when another connection commits.
std::int64_t versionOf(Database& database) {
    return database.integer("PRAGMA data_version");
}

std::string_view tableOfEntries(SealedPart part) {
    return part == SealedPart::settings ? "setting" : "document";
}

using Entries = std::map<std::string, std::string, std::less<>>;

Entries entriesIn(Database& database, SealedPart part, Digest& digest) {
    const Digesting digesting(database, &digest);
    Entries entries;
    for (auto row = database.query(fmt::format("SELECT * FROM {}", tableOfEntries(part))); row.step();) {
        entries.emplace(row.view(0), row.view(1));
    }
    return entries;
}

Value documentIn(const Entries& documents, std::string_view key) {
    const auto found = documents.find(key);
    return found == documents.end() ? Value() : parseJson(found->second);
}

void sealWhole(Database& database) {
    Transaction transaction(database);
    for (const auto part : {SealedPart::sources, SealedPart::records, SealedPart::packedRecords}) {
        setSeal(database, part, 0);
    }
    addToSeals(database, publishedSources);
    transaction.commit();
}

/// Damaged bytes may make a row that does not parse, before its seal is looked at.
template <typename Read>
auto readOrRefuse(Database& database, std::string_view damage, Read read) {
    try {
        if (auto found = read()) {
            return std::move(*found);
        }
    } catch (const CaseError&) {
        throw;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): refused below.
    }
    database.refuseDamaged(damage);
}

} // namespace

CaseFile::CaseFile()
    : database_(std::make_unique<Database>("", "the temporary case", true)), isTemporary_(true) {
    createCase(*database_);
}

CaseFile::CaseFile(const std::filesystem::path& path, Access access)
    : database_(openDatabase(path, access == Access::create)),
      readOnly_(access == Access::read || (access == Access::write && database_->isReadOnly())) {
    if (formatOf(*database_) == 0) {
        if (access != Access::create) {
            database_->refuse("not a Faultline case: the file is empty");
        }
        createCase(*database_);
    }
    if (readOnly_) {
        database_->execute("PRAGMA query_only = ON");
    }
    const Transaction reading(*database_, Transaction::Purpose::read);
    inspect();
    checkLength(*database_, path);
}

void CaseFile::inspect() {
    const Transaction reading(*database_, Transaction::Purpose::read);
    format_ = formatOf(*database_);
    checkLayout(*database_, format_);
    recent_ = {};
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

CaseFile::Condition CaseFile::check(Check depth) {
    const std::scoped_lock lock(mutex_);
    const Transaction reading(*database_, Transaction::Purpose::read);
    inspect();
    if (format_ != currentFormat) {
        return Condition::ofOtherReaders;
    }
    readEntries(SealedPart::settings);
    readEntries(SealedPart::documents);
    auto sources = checkedSources();
    if (database_->integer("SELECT count(*) FROM published_source WHERE reader <> ?", readerVersion()) > 0) {
        return Condition::ofOtherReaders;
    }
    if (!recordLayoutFits(*database_)) {
        return sources.empty() ? Condition::ofOtherReaders : Condition::damaged;
    }
    try {
        if (depth == Check::whole && digestOfPackedRecords(*database_, publishedSources) !=
                                         sealOf(*database_, SealedPart::packedRecords)) {
            return Condition::damaged;
        }
        checked_ = {versionOf(*database_), Contents{std::move(sources), checkedRecords()}};
    } catch (const CaseDamage&) {
        return Condition::damaged;
    }
    return Condition::sound;
}

void CaseFile::rebuild(const std::function<void(CaseFile& fresh)>& fill) {
    // No lock is held while the sources are read, which may take minutes.
    while (true) {
        const auto version = versionOf(*database_);
        try {
            inspect();
            CaseFile fresh;
            for (const auto part : {SealedPart::settings, SealedPart::documents}) {
                fresh.changeEntries(part, [&](Entries& entries) { entries = readEntries(part); });
            }
            // Another program that has the case open must not take a new source or import for one that it
            // knows.
            fresh.database_->run("INSERT INTO sqlite_sequence VALUES ('source', ?), ('import', ?)",
                                 database_->integer("SELECT max(id) FROM source"),
                                 database_->integer("SELECT max(id) FROM import"));
            copyAdditions(*database_, *fresh.database_);
            fill(fresh);
            if (adopt(fresh, version)) {
                return;
            }
        } catch (const CaseError&) {
            if (versionOf(*database_) == version) {
                throw;
            }
        }
    }
}

bool CaseFile::adopt(CaseFile& fresh, std::int64_t version) {
    if (readOnly_) {
        if (versionOf(*database_) != version) {
            return false;
        }
        fresh.database_->rename(database_->name());
        database_ = std::move(fresh.database_);
        database_->execute("PRAGMA query_only = ON");
        isTemporary_ = true;
    } else {
        sealWhole(*fresh.database_);
        const ExclusiveLock lock(*database_);
        if (versionOf(*database_) != version) {
            return false;
        }
        fresh.database_->copyTo(*database_);
    }
    format_ = currentFormat;
    checked_.reset();
    recent_ = {};
    return true;
}

void CaseFile::saveCopy(const std::filesystem::path& path) {
    const std::scoped_lock lock(mutex_);
    endBatch(*database_);
    replaceFile(path, [&](const std::filesystem::path& draft) {
        Database copy(plainName(draft), path.string(), true);
        database_->copyTo(copy);
        if (isTemporary_) {
            sealWhole(copy);
        }
    });
}

void CaseFile::vacuum() {
    const std::scoped_lock lock(mutex_);
    endBatch(*database_);
    database_->execute("VACUUM");
}

std::vector<Source> CaseFile::checkedSources() {
    if (format_ != currentFormat) {
        return readOrRefuse(*database_, "its list of sources is damaged",
                            [&] { return std::optional(readFormat4Sources(*database_)); });
    }
    auto sources = readOrRefuse(*database_, "its list of sources is damaged", [&] {
        Digest digest = 0;
        auto read = readSources(*database_, digest);
        const bool fits = isTemporary_ || digest + digestOfText(*database_, publishedSources) ==
                                              sealOf(*database_, SealedPart::sources);
        return fits ? std::optional(std::move(read)) : std::nullopt;
    });
    for (auto& source : sources) {
        if (const auto full = fullWarnings_.find(source.id); full != fullWarnings_.end()) {
            source.warnings = full->second;
        }
    }
    return sources;
}

Records CaseFile::checkedRecords() {
    return readOrRefuse(*database_, "its records are damaged", [&] {
        Digest digest = 0;
        auto read = readRecords(*database_, isTemporary_ ? nullptr : &digest);
        const bool fits = isTemporary_ || digest == sealOf(*database_, SealedPart::records);
        return fits ? std::optional(std::move(read)) : std::nullopt;
    });
}

CaseFile::Contents CaseFile::contents() {
    const std::scoped_lock lock(mutex_);
    const Transaction reading(*database_, Transaction::Purpose::read);
    if (auto checked = std::exchange(checked_, {}); checked && checked->first == versionOf(*database_)) {
        return std::move(checked->second);
    }
    return {checkedSources(), checkedRecords()};
}

std::vector<Source> CaseFile::sources() {
    const std::scoped_lock lock(mutex_);
    const Transaction reading(*database_, Transaction::Purpose::read);
    return checkedSources();
}

std::vector<std::pair<Time, Time>> CaseFile::datedSpans() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::pair<Time, Time>> spans;
    for (auto row = database_->query(
             "SELECT earliest, latest FROM log JOIN source ON id = source_id "
             "WHERE year = 0 OR json_extract(options, '$.year') IS NOT NULL "
             "UNION SELECT min(start_time), max(start_time) FROM job GROUP BY source_id "
             "UNION SELECT min(start_time), max(start_time) FROM downtime GROUP BY source_id "
             "UNION SELECT min(first_time), max(last_time) FROM sensor GROUP BY source_id "
             "UNION SELECT date, date FROM source");
         row.step();) {
        if (!row.isNull(0)) {
            spans.emplace_back(row.get<Time>(0), row.get<Time>(1));
        }
    }
    return spans;
}

CaseFile::Entries CaseFile::readEntries(SealedPart part) {
    const Transaction reading(*database_, Transaction::Purpose::read);
    Digest digest = 0;
    auto entries = entriesIn(*database_, part, digest);
    if (format_ == currentFormat && digest != sealOf(*database_, part)) {
        database_->refuseDamaged(part == SealedPart::settings
                                     ? "its settings are damaged"
                                     : "its notes, bookmarks or bisections are damaged");
    }
    return entries;
}

void CaseFile::changeEntries(SealedPart part, const std::function<void(Entries&)>& change) {
    endBatch(*database_);
    Transaction transaction(*database_, readOnly_ ? Transaction::Purpose::read : Transaction::Purpose::write);
    const auto before = readEntries(part);
    auto after = before;
    change(after);
    if (after != before) {
        database_->run(fmt::format("DELETE FROM {}", tableOfEntries(part)));
        for (const auto& [key, text] : after) {
            database_->run(fmt::format("INSERT INTO {} VALUES (?, ?)", tableOfEntries(part)), key, text);
        }
        Digest digest = 0;
        entriesIn(*database_, part, digest);
        setSeal(*database_, part, digest);
    }
    transaction.commit();
}

Settings::Values CaseFile::settings() {
    const std::scoped_lock lock(mutex_);
    const auto entries = readEntries(SealedPart::settings);
    return {entries.begin(), entries.end()};
}

void CaseFile::refuse(std::string_view cause) const {
    database_->refuse(cause);
}

void CaseFile::saveSettings(const Settings& before, const Settings& after) {
    const std::scoped_lock lock(mutex_);
    changeEntries(SealedPart::settings, [&](Entries& entries) {
        for (const auto& [key, value] : before.chosen()) {
            if (!after.chosen().contains(key)) {
                entries.erase(key);
            }
        }
        for (const auto& [key, value] : after.chosen()) {
            if (const auto was = before.chosen().find(key);
                was == before.chosen().end() || was->second != value) {
                entries[key] = value;
            }
        }
    });
}

Value CaseFile::document(std::string_view key) {
    const std::scoped_lock lock(mutex_);
    return documentIn(readEntries(SealedPart::documents), key);
}

void CaseFile::changeDocument(std::string_view key, const std::function<Value(const Value&)>& change) {
    const std::scoped_lock lock(mutex_);
    changeEntries(SealedPart::documents, [&](Entries& entries) {
        const auto before = documentIn(entries, key);
        if (auto after = toJson(change(before)); after != toJson(before)) {
            entries[std::string(key)] = std::move(after);
        }
    });
}

} // namespace faultline::store
