#pragma once

#include "core/cluster/snapshot.h"
#include "core/report/pseudonyms/name_rules.h"

// Finds names by where they stand and how they look. All text here is withMarks().
namespace faultline::report {

struct Mention {
    /// A part of the text that was searched.
    std::string_view text;
    NameKind kind = NameKind::word;
    /// Otherwise a common word here is a name only if it is known as one of this kind.
    bool isSure = true;
};
using Mentions = std::vector<Mention>;

/// Of every kind, in no order. They may overlap.
Mentions mentionsIn(std::string_view line, const Snapshot& snapshot);
Mentions mentionsAt(const NamePlace& place, std::string_view line, const Snapshot& snapshot);
/// Each word that is no tool word.
Mentions mentionsInPath(std::string_view path);
/// Each word that is not common, other than the names of fields. A record can hold a comment or a whole
/// script.
Mentions mentionsInJobRecord(std::string_view line);

} // namespace faultline::report
