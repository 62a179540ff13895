#pragma once

#include "core/store/case_file.h"

// The lines that a later copy of a file shares with an earlier one.
namespace faultline::ingest {

/// A later copy holds every line of an earlier one from `from` on, in their order.
struct Continuation {
    LineNumber from = 1;
    /// Where those lines are in the later copy.
    std::vector<EarlierLines> lines;
    /// They are the later copy's first lines, with no others between them.
    bool isStart = false;
};

/// Finds whether `later` continues `earlier`: a log that has grown, a later export of a journal's last week,
/// or several nodes' joined logs that have each grown. journalctl's heading, which varies, is ignored.
std::optional<Continuation> findContinuation(store::CaseFile& file, const Source& earlier,
                                             const Source& later);

/// Records in the provenance of `later` which of its lines were imported earlier, and with which copy.
void takeOverLines(const Source& earlier, const Continuation& continuation, Source& later);

/// The lines of an edited table that also appear anywhere in its earlier copy.
std::vector<EarlierLines> uneditedLines(store::CaseFile& file, const Source& earlier, const Source& later);

/// Whether the stored text holds the first line of `text`, not counting journalctl's heading.
bool hasFirstLineOf(store::CaseFile& file, const Source& source, std::string_view text);

/// Rebuilds the last copy from another folder that `source` replaced. Its text is the first lines of
/// `source`.
std::optional<Source> copyFromElsewhere(const Source& source);

} // namespace faultline::ingest
