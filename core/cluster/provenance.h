#pragma once

#include "core/base/time.h"
#include "core/base/value.h"
#include "core/cluster/ids.h"
#include "core/cluster/pulled.h"

#include <optional>
#include <string>
#include <vector>

namespace faultline {

/// The identity of standard input and other pipes, of which no two are the same file.
inline constexpr std::string_view pipeIdentity = "-";

/// A copy of a growing file that was imported earlier, and whose lines a later copy has taken over.
struct EarlierCopy {
    std::string path;
    std::string identity;
    std::string hash;
    std::uint64_t bytes = 0;
    /// How many of the later copy's first lines it consisted of; 0 if its lines are elsewhere in that copy.
    LineNumber lines = 0;
    std::optional<Time> date;
    std::optional<Time> modified;
    Time imported;
};

/// Some lines of a source that the case already held in an earlier copy.
struct EarlierLines {
    LineNumber first = 0;
    LineNumber last = 0;
    Time imported;
};

/// What an import knew about a file besides its text, so that the stored text can be parsed as the file was.
struct Provenance {
    /// A hash of where the file lay, the same however its path was spelt. Empty in a case of format 4.
    std::string identity;
    /// How a source that has no identity spelt the path of this file, if otherwise.
    std::string formerPath;
    /// The absolute path. Set only for a table whose columns are unassigned, since its text is not stored.
    std::string location;
    /// The length of the folders in its path above the input that the user named.
    std::size_t outerLength = 0;
    /// For a section of another file: the node that the enclosing file's path names.
    std::optional<std::string> pathHost;
    /// The source's date is that of the bundle or bug report in which it came.
    bool collected = false;
    /// Why its bytes ended early; empty if they did not.
    std::string cut;
    /// The year that was chosen for its first line, if that has none.
    std::optional<int> year;
    /// A hash of its first lines, by which a log is recognised under another name.
    std::string opening;
    /// Oldest first.
    std::vector<EarlierCopy> earlierCopies;
    /// In order of line number.
    std::vector<EarlierLines> earlierLines;
    /// Set for the answer of a server.
    std::optional<Pulled> pulled;
};

Value toValue(const Provenance& provenance);
Provenance provenanceFrom(const Value& value);

} // namespace faultline
