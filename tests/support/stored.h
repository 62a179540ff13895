#pragma once

#include "tests/support/scratch.h"

// What a case holds and says, as text to compare.
namespace faultline::testing {

/// The file's bytes, each of its blobs unpacked, and the lines of its logs.
std::string everythingIn(const std::filesystem::path& caseFile);

/// The JSON report, every documented view, and the stored text of each source.
std::string allAnswersOf(Workbench& workbench);

} // namespace faultline::testing
