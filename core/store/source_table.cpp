#include "core/store/source_table.h"

#include "core/base/json.h"
#include "core/store/reader_version.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace faultline::store {
namespace {

/// Without what it quotes. A table that has no header lists its first row as its columns, and that may be a
/// login.
std::vector<std::string> onlyCauseOf(const Source& unread) {
    static const RE2 columns(R"((?s) They are: .*)");
    static const RE2 quoted(R"((?s)([ (])'.*')");
    if (unread.warnings.empty()) {
        return {};
    }
    const auto& warning = unread.warnings[0];
    const auto start = warning.starts_with(unread.path) ? unread.path.size() : 0;
    auto cause = warning.substr(start);
    RE2::Replace(&cause, columns, "");
    RE2::Replace(&cause, quoted, R"(\1'…')");
    return {warning.substr(0, start) + cause};
}

/// The columns that both formats have.
Source sourceInRow(const Query& row) {
    Source source{.id = row.get<SourceId>(0),
                  .path = row.text(2),
                  .hash = row.text(3),
                  .host = row.text(4),
                  .date = row.maybe<Time>(5),
                  .format = row.text(6),
                  .options = readOptionsFrom(parseJson(row.view(7))),
                  .status = sourceStatusNamed(row.view(8)),
                  .bytes = row.get<std::uint64_t>(9),
                  .lines = row.get<std::uint64_t>(10),
                  .records = row.get<std::uint64_t>(11),
                  .skippedLines = row.get<std::uint64_t>(12),
                  .kept = row.get<bool>(14),
                  .needsColumns = row.get<bool>(15),
                  .simulated = row.get<bool>(16)};
    const auto warnings = parseJson(row.view(13));
    for (const auto& warning : warnings.items()) {
        source.warnings.push_back(warning.text());
    }
    return source;
}

/// Format 4 tells only in a warning that a file's bytes were cut or corrupt.
void recoverDamage(Source& source) {
    static const RE2 cut(R"((.*); the [\d,]+ lines? before that (?:was|were) read)");
    static const RE2 corrupt(
        R"(data is corrupt|cannot be read|is larger than|it unpacks to over|is cut short)");
    if (source.warnings.empty()) {
        return;
    }
    const auto cause = source.warnings[0].substr(std::min(source.path.size() + 2, source.warnings[0].size()));
    if (source.status == SourceStatus::partial) {
        RE2::FullMatch(cause, cut, &source.provenance.cut);
    } else if (source.status == SourceStatus::failed && RE2::PartialMatch(cause, corrupt)) {
        source.kept = false;
    }
}

/// The user is taken to have named the folder that holds all the files of an import.
void guessOuterLength(const std::vector<Source*>& ofImport) {
    std::string_view shared = ofImport[0]->path;
    for (const auto* source : ofImport) {
        shared = {shared.begin(), std::ranges::mismatch(shared, source->path).in1};
    }
    const auto folder = shared.substr(0, shared.rfind('/'));
    const auto outer = folder.rfind('/');
    for (auto* source : ofImport) {
        source->provenance.outerLength = outer == std::string_view::npos ? 0 : outer;
    }
}

} // namespace

void writeSource(Database& database, const Source& source) {
    database.run(
        "UPDATE source SET (path, hash, host, date, format, options, status, bytes, lines, records, "
        "skipped_lines, "
        "warnings, kept, needs_columns, simulated, modified, imported, provenance, blanked_secrets, "
        "reader) = "
        "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        source.path, source.hash, source.host, source.date, source.format, toJson(toValue(source.options)),
        termOf(source.status).key, source.bytes, source.lines, source.records, source.skippedLines,
        toJson(Value::listOf(source.unread() && !source.kept ? onlyCauseOf(source) : source.warnings)),
        source.kept, source.needsColumns, source.simulated, source.modified, source.imported,
        toJson(toValue(source.provenance)), source.blankedSecrets, readerVersion(), source.id);
}

std::vector<Source> readSources(Database& database, Digest& digest) {
    const Digesting digesting(database, &digest);
    std::vector<Source> sources;
    for (auto row = database.query("SELECT * FROM published_source ORDER BY id"); row.step();) {
        auto& source = sources.emplace_back(sourceInRow(row));
        source.modified = row.maybe<Time>(17);
        source.imported = row.get<Time>(18);
        source.provenance = provenanceFrom(parseJson(row.view(19)));
        source.blankedSecrets = row.get<std::uint64_t>(20);
    }
    return sources;
}

std::vector<Source> readFormat4Sources(Database& database) {
    std::vector<Source> sources;
    std::vector<std::int64_t> imports;
    // In format 4 the end of the import is all that is known of when a file was written or came.
    for (auto row = database.query("SELECT s.*, touched FROM source s JOIN import i ON i.id = import_id "
                                   "WHERE published ORDER BY s.id");
         row.step();) {
        auto& source = sources.emplace_back(sourceInRow(row));
        source.modified = source.imported = row.get<Time>(17);
        const auto year = database.integer("SELECT year FROM log WHERE source_id = ?", source.id);
        source.provenance.year = year != 0 ? std::optional(static_cast<int>(year)) : std::nullopt;
        recoverDamage(source);
        imports.push_back(row.integer(1));
    }
    std::map<std::int64_t, std::vector<Source*>> byImport;
    for (std::size_t at = 0; at < sources.size(); ++at) {
        byImport[imports[at]].push_back(&sources[at]);
    }
    for (const auto& [import, ofImport] : byImport) {
        guessOuterLength(ofImport);
    }
    return sources;
}

} // namespace faultline::store
