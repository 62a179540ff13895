#pragma once

#include "core/store/case_file.h"

// The lines that a later copy of a file shares with an earlier one.
namespace faultline::ingest {

/// A later copy holds every line of an earlier one from `from` on, in their order.
struct Continuation {
    LineNumber from = 1;
    /// Where it holds them.
    std::vector<EarlierLines> lines;
    /// They are its first lines, with none between them.
    bool isStart = false;
};

/// As where a log has grown, each copy is the last week of a journal, or several nodes' logs that stand one
/// after another have each grown. journalctl's heading, which changes with each export, is passed over.
std::optional<Continuation> findContinuation(store::CaseFile& file, const Source& earlier,
                                             const Source& later);

/// Notes in `later` which of its lines came earlier, and with which copy.
void takeOverLines(const Source& earlier, const Continuation& continuation, Source& later);

/// The lines of an edited table that stand, anywhere, in its earlier copy.
std::vector<EarlierLines> uneditedLines(store::CaseFile& file, const Source& earlier, const Source& later);

/// Whether the stored text has the first line of `text` that is no heading of journalctl's.
bool hasFirstLineOf(store::CaseFile& file, const Source& source, std::string_view text);

/// The last copy in another folder that `source` has taken the place of, as it was. Its text is the first
/// lines of that of `source`.
std::optional<Source> copyFromElsewhere(const Source& source);

} // namespace faultline::ingest
