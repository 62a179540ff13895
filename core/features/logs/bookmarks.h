#pragma once

#include "core/cluster/snapshot.h"
#include "core/present/section.h"
#include "core/request/documents.h"

namespace faultline {

inline constexpr std::string_view bookmarksDocument = "bookmarks";

/// A line that the user marked. It goes by its file's content, so it stays when the file is read again or
/// grows, and keeps its own copy of the line, for when the file is superseded.
struct Bookmark {
    std::string hash;
    std::string path;
    LineNumber line = 0;
    std::string text;
    std::string note;
    /// Absent while the case lacks its file.
    std::optional<Evidence> place;
};

std::vector<Bookmark> bookmarksIn(const Value& document, const Snapshot& snapshot);

Value bookmarksWithoutSecrets(const Value& document);
/// Their notes stay.
Value bookmarksWithoutLinesOf(const Value& document, std::span<const Source> removed);

/// Marks a line, or changes its note.
void setBookmark(Documents& documents, const Snapshot& snapshot, Evidence place, const std::string& note);
void removeBookmark(Documents& documents, const Bookmark& bookmark);

Table bookmarkTable(std::vector<Bookmark> bookmarks);
/// Empty if there are none.
std::vector<Section> describe(std::span<const Bookmark> bookmarks);

} // namespace faultline
