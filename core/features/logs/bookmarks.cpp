#include "core/features/logs/bookmarks.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/secrets.h"

#include <algorithm>

namespace faultline {
namespace {

constexpr std::size_t longestKeptText = 2000;

Bookmark bookmarkFrom(const Value& entry) {
    return {entry["hash"].text(), entry["path"].text(),
            static_cast<LineNumber>(std::max(entry["line"].number().value_or(0), 0.0)), entry["text"].text(),
            entry["note"].text()};
}

Value entryOf(const Bookmark& bookmark) {
    return Value::Record{{"hash", bookmark.hash},
                         {"path", bookmark.path},
                         {"line", bookmark.line},
                         {"text", bookmark.text},
                         {"note", bookmark.note}};
}

bool isEntryOf(const Bookmark& bookmark, const Value& entry) {
    const auto other = bookmarkFrom(entry);
    return other.hash == bookmark.hash && other.path == bookmark.path && other.line == bookmark.line;
}

const EarlierCopy* markedCopyIn(const Source& source, const Bookmark& bookmark) {
    const auto copy = std::ranges::find(source.provenance.earlierCopies, bookmark.hash, &EarlierCopy::hash);
    return copy == source.provenance.earlierCopies.end() ? nullptr : &*copy;
}

/// Whether `source` has the marked line under its number, as the marked file or as one that has grown from
/// it.
bool hasLineOf(const Source& source, const Bookmark& bookmark) {
    const auto* copy = markedCopyIn(source, bookmark);
    return source.kept &&
           bookmark.line <=
               (source.hash == bookmark.hash ? source.lines : (copy != nullptr ? copy->lines : 0));
}

std::optional<Evidence> placeOf(const Bookmark& bookmark, const Snapshot& snapshot) {
    std::optional<Evidence> found;
    for (const auto& source : snapshot.sources()) {
        // Two nodes' dumps may be identical, so among files of the same content the path decides.
        if (hasLineOf(source, bookmark) && (!found || source.path == bookmark.path)) {
            found = {source.id, bookmark.line};
        }
    }
    // Its line has moved in a later copy, or its file got another hash when secrets were blanked in it.
    for (const auto& source : snapshot.sources()) {
        const bool hasMoved = markedCopyIn(source, bookmark) != nullptr;
        const auto last = hasMoved ? source.lines : (source.path == bookmark.path ? bookmark.line : 0);
        for (auto line = hasMoved ? 1 : bookmark.line;
             !found && source.kept && !bookmark.text.empty() && line <= last; ++line) {
            if (shortened(snapshot.lineAt({source.id, line}), longestKeptText) == bookmark.text) {
                found = {source.id, line};
            }
        }
    }
    return found;
}

Value withTexts(const Value& document, const std::function<std::string(const Bookmark&)>& textOf) {
    auto entries = document.items();
    for (auto& entry : entries) {
        auto bookmark = bookmarkFrom(entry);
        bookmark.text = textOf(bookmark);
        entry = entryOf(bookmark);
    }
    return entries.empty() ? document : Value(std::move(entries));
}

} // namespace

std::vector<Bookmark> bookmarksIn(const Value& document, const Snapshot& snapshot) {
    std::vector<Bookmark> bookmarks;
    for (const auto& entry : document.items()) {
        auto& bookmark = bookmarks.emplace_back(bookmarkFrom(entry));
        bookmark.place = placeOf(bookmark, snapshot);
        if (bookmark.place && bookmark.text.empty()) {
            bookmark.text = shortened(snapshot.lineAt(*bookmark.place), longestKeptText);
        }
    }
    return bookmarks;
}

Value bookmarksWithoutSecrets(const Value& document) {
    return withTexts(document,
                     [](const Bookmark& bookmark) { return catalog::withoutSecrets(bookmark.text); });
}

Value bookmarksWithoutLinesOf(const Value& document, std::span<const Source> removed) {
    return withTexts(document, [&](const Bookmark& bookmark) {
        const auto holds = [&](const Source& source) {
            return source.path == bookmark.path || source.hash == bookmark.hash ||
                   markedCopyIn(source, bookmark) != nullptr;
        };
        return std::ranges::any_of(removed, holds) ? "" : bookmark.text;
    });
}

void setBookmark(Documents& documents, const Snapshot& snapshot, Evidence place, const std::string& note) {
    const auto quote = snapshot.quote(place);
    const Bookmark marked{snapshot.source(place.source).hash, quote.path, place.line,
                          shortened(quote.text, longestKeptText), note};
    // Placing bookmarks may read their lines from the case, which is locked during a change.
    const auto placed = bookmarksIn(*documents.read(bookmarksDocument), snapshot);
    const auto earlier = std::ranges::find(placed, std::optional(place), &Bookmark::place);
    const auto& replaced = earlier != placed.end() ? *earlier : marked;
    documents.change(bookmarksDocument, [&](const Value& document) {
        auto entries = document.items();
        const auto same =
            std::ranges::find_if(entries, [&](const Value& entry) { return isEntryOf(replaced, entry); });
        (same != entries.end() ? *same : entries.emplace_back()) = entryOf(marked);
        return entries;
    });
}

void removeBookmark(Documents& documents, const Bookmark& bookmark) {
    documents.change(bookmarksDocument, [&](const Value& document) {
        auto entries = document.items();
        std::erase_if(entries, [&](const Value& entry) { return isEntryOf(bookmark, entry); });
        return entries;
    });
}

Table bookmarkTable(std::vector<Bookmark> bookmarks) {
    auto rows = mapped(bookmarks, [&](auto& bookmark) {
        return Value::List{std::move(bookmark.note), std::move(bookmark.path), bookmark.line,
                           std::move(bookmark.text)};
    });
    return tableOf("Bookmarks", {{"note", "Note"}, {"source", "Source"}, {"line", "Line"}, {"text", "Text"}},
                   std::move(rows));
}

std::vector<Section> describe(std::span<const Bookmark> bookmarks) {
    Section section{"Bookmarks"};
    for (const auto& bookmark : bookmarks) {
        if (!bookmark.note.empty()) {
            section.blocks.emplace_back(Remark{Tone::plain, bookmark.note});
        }
        section.blocks.emplace_back(
            Quote{bookmark.place.value_or(Evidence{{}, bookmark.line}), bookmark.path, bookmark.text});
    }
    return bookmarks.empty() ? std::vector<Section>() : std::vector{section};
}

} // namespace faultline
