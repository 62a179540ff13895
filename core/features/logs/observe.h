#pragma once

#include "core/findings/observed.h"

#include <set>

namespace faultline::logs {

using findings::Context;
using findings::Observed;

/// Faults, the lines that end them, and boots.
void observeKnownLines(const Context& context, Observed& out);
/// Kernel errors that no signature knows, where a node logs very many.
void observeFloods(const Context& context, Observed& out);
/// Lines that come as often as their signature's `repeats` says, such as those of a link that flaps. Gives
/// the rows that its observations stand for.
std::set<LogRow> observeRepeatedLines(const Context& context, Observed& out);

/// dmesg works its dates out from the uptime, and can be hours off. For each such file that another log of
/// its node shows to be wrong, this gives what to add to its times.
std::map<SourceId, Duration> dmesgDrifts(const Context& context, std::vector<findings::Finding>& findings);

/// The lines of faults that have no date, as in plain dmesg, and that stand in another log with one.
std::set<LogRow> undatedCopies(const findings::Signs& signs);

} // namespace faultline::logs
