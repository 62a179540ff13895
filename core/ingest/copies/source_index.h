#pragma once

#include "core/cluster/source.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace faultline::ingest {

/// A case's sources, with the changes of the import in progress. Pointers stay valid as long as the index.
class SourceIndex {
public:
    Source& add(Source source);
    void drop(const Source& source) { dropped_.insert(source.id); }
    bool holds(const Source& source) const { return !dropped_.contains(source.id); }

    /// The usable source with the same content, host and date, or a log that has grown from it. The content
    /// alone is not enough: two nodes' dumps may be identical, and so may two days' runs.
    Source* twinOf(const Source& source, const std::string& hash) const;
    /// The usable source that is this same file with this content, whatever node or date it was given.
    Source* earlierReadingOf(const Source& source, const std::string& hash) const;
    /// The skipped, failed or duplicate sources of the same file.
    std::vector<Source*> unusedAt(const Source& source) const;
    std::vector<Source*> duplicatesOf(const Source& source) const;

    /// The usable copies of its file that were imported just before and just after it; null if there is none.
    Source* copyBefore(const Source& source) const;
    Source* copyAfter(const Source& source) const;
    /// The last usable source with this identity or path; null if there is none.
    Source* lastAt(const std::string& place) const;
    /// The last few earlier sources that start with the same lines.
    std::vector<Source*> openingLike(const Source& source) const;

private:
    using Map = std::unordered_map<std::string, std::vector<Source*>>;
    std::vector<Source*> find(const Map& map, const std::string& key) const;
    std::vector<Source*> at(const Source& source) const;
    std::vector<Source*> usableAt(const Source& source) const;

    std::deque<Source> sources_;
    std::unordered_set<SourceId> dropped_;
    Map byContent_;
    Map duplicates_;
    /// By path and by identity.
    Map byPlace_;
    Map byOpening_;
};

} // namespace faultline::ingest
