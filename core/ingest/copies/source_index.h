#pragma once

#include "core/cluster/source.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace faultline::ingest {

/// The sources of a case as an import is leaving them. Pointers to them last as long as the index.
class SourceIndex {
public:
    Source& add(Source source);
    void drop(const Source& source) { dropped_.insert(source.id); }
    bool holds(const Source& source) const { return !dropped_.contains(source.id); }

    /// The usable one of the same content, host and date, or the log that has grown from such a one.
    /// Two nodes' dumps may be identical, and so may two days' runs.
    Source* twinOf(const Source& source, const std::string& hash) const;
    /// The usable one that is this very file with this content, whatever node or date it was then given.
    Source* earlierReadingOf(const Source& source, const std::string& hash) const;
    /// Skipped, failed or duplicate.
    std::vector<Source*> unusedAt(const Source& source) const;
    std::vector<Source*> duplicatesOf(const Source& source) const;

    /// The usable copies of its file that came just before and just after it; null if there is none.
    Source* copyBefore(const Source& source) const;
    Source* copyAfter(const Source& source) const;
    /// The last usable one with this identity or path; null if there is none.
    Source* lastAt(const std::string& place) const;
    /// Earlier ones that start with the same lines, the last few.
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
