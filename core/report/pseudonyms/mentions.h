#pragma once

#include "core/cluster/snapshot.h"
#include "core/report/pseudonyms/name_rules.h"

// Finds names by their position in a line and by their form. All text here has been through withMarks().
namespace faultline::report {

struct Mention {
    /// A view into the text that was searched.
    std::string_view text;
    NameKind kind = NameKind::word;
    /// If false, a common word here counts as a name only if it is already known as a name of this kind.
    bool isSure = true;
};
using Mentions = std::vector<Mention>;

/// The mentions of every kind, in no order. They may overlap.
Mentions mentionsIn(std::string_view line, const Snapshot& snapshot);
Mentions mentionsAt(const NamePlace& place, std::string_view line, const Snapshot& snapshot);
/// Each word of a path that is not in NameRules::toolWords.
Mentions mentionsInPath(std::string_view path);
/// Each uncommon word, other than field names. A job's record can hold a comment or a whole script.
Mentions mentionsInJobRecord(std::string_view line);

} // namespace faultline::report
