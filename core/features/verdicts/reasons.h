#pragma once

#include "core/features/verdicts/verdicts.h"

// A node's verdict in words.
namespace faultline::verdicts {

/// What was seen and when, and what has happened since, in sentences.
findings::Account accountOf(const Verdict& verdict, const Episode& episode);
/// "a pass of dcgmi", "a day's work".
Phrase closerOf(const Episode& episode);
/// Only the date, where the source gives no more.
std::string displayWhen(const When& when);

/// Its strongest reasons or, with none, what its verdict rests on. An overruled verdict starts with the
/// engineer's note.
Phrase summaryOf(const Verdicts& verdicts, const Verdict& verdict);
/// What a node with no reason against it has shown, or lacks, and what else its timeline holds.
Phrase basisOf(const Verdicts& verdicts, const Verdict& verdict);
/// What to do, and the test that returns it to service. Empty for a node with no reason against it.
std::string remedyOf(const Verdict& verdict);
std::string adviceFor(const Episode& episode);
/// reset_gpu, reboot, fix_configuration or replace.
std::string_view remedyKindOf(const Episode& episode);

} // namespace faultline::verdicts
