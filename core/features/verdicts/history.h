#pragma once

#include "core/features/verdicts/verdicts.h"
#include "core/present/section.h"

// When each fault opened, when it closed, and by what.
namespace faultline::verdicts {

/// By time. Warnings that were too slight to count are left out.
std::vector<const Episode*> faultHistoryOf(const Verdict& verdict);
/// Of these nodes, one after another.
Table historyTable(const VerdictsPtr& verdicts, std::span<const Verdict* const> nodes);
/// Of all that are listed.
Table historyTable(const VerdictsPtr& verdicts);
/// The same for one node, in a narrow space.
Facts historyFacts(const Verdict& verdict);

} // namespace faultline::verdicts
