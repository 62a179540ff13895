#include "core/ingest/source_text.h"

#include "core/base/text.h"
#include "core/ingest/file_text.h"

#include <utility>

namespace faultline::ingest {
namespace {

/// Passes on one file of an archive or a workbook.
class OneFile : public FileVisitor {
public:
    OneFile(std::string path, std::function<void(ByteStream&)> use)
        : path_(std::move(path)), use_(std::move(use)) {}

    void visit(const Origin& origin, ByteStream& content) override {
        if (origin.path == path_ && use_) {
            std::exchange(use_, {})(content);
        }
    }
    void reject(const Origin& /*origin*/, SourceStatus /*status*/, std::string_view /*cause*/) override {}

private:
    std::string path_;
    std::function<void(ByteStream&)> use_;
};

/// `path` may continue inside an archive.
void visitFileAt(const std::filesystem::path& path, const std::function<void(ByteStream&)>& use) {
    std::error_code ignored;
    auto outer = path;
    while (outer.has_relative_path() && !std::filesystem::exists(outer, ignored)) {
        outer = outer.parent_path();
    }
    if (std::filesystem::is_regular_file(outer, ignored)) {
        OneFile visitor(toUtf8(path.generic_string()), use);
        Progress progress;
        walk(std::array{outer}, {}, visitor, progress);
    }
}

} // namespace

std::string identityAt(std::string_view location) {
    return location.empty() ? std::string(pipeIdentity) : hashOf(location);
}

Origin originOf(const Source& source) {
    const auto& provenance = source.provenance;
    return {.path = source.path,
            .outerLength = std::min(provenance.outerLength, source.path.size()),
            .modified = source.modified,
            .pathHost = provenance.pathHost,
            .context = {.time = provenance.collected ? source.date : std::nullopt},
            .location = provenance.location};
}

PieceStream storedText(store::CaseFile& file, const Source& source) {
    return PieceStream(
        [&file, next = Evidence{source.id, 1}, last = source.lines, cut = source.provenance.cut]() mutable {
            if (next.line > last) {
                return cut.empty() ? std::string() : throw Damage(Damage::Kind::cut, cut);
            }
            const auto chunk = file.chunkAt(next);
            if (!chunk || chunk->rawLine(next.line).data() != chunk->text().data()) {
                file.refuseDamaged();
            }
            next.line = std::min(chunk->endLine(), last + 1);
            const auto end = chunk->rawLine(next.line - 1);
            return std::string(chunk->text().data(), end.data() + end.size());
        });
}

void withContentOf(store::CaseFile& file, const Source& source, const std::function<void(ByteStream&)>& use) {
    if (source.kept) {
        auto text = storedText(file, source);
        use(text);
        return;
    }
    bool isThere = false;
    for (const auto& path : {source.provenance.location, source.path}) {
        bool isUnchanged = false;
        // Checking the hash also stops a stranger's case from importing some other file of this machine.
        visitFileAt(path, [&](ByteStream& content) {
            FileText text(content);
            text.text().skipToEnd();
            isThere = true;
            isUnchanged = text.rawHash() == source.hash || text.textHash() == source.hash;
        });
        if (isUnchanged) {
            visitFileAt(path, use);
            return;
        }
    }
    fail("{}: a file that was not read is not kept in the case, and {}: import it again", source.path,
         isThere ? "this one has changed since" : "this one is no longer where it was");
}

} // namespace faultline::ingest
