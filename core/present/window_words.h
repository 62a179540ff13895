// Messages name the command line's options, and cases store them so. The window has controls instead.
#pragma once

#include "core/base/phrase.h"
#include "core/cluster/source.h"

namespace faultline {

/// A message of Faultline's, naming the window's controls in place of options and verbs. Only whole clauses
/// of Faultline's own, at the end of the message, are replaced: a path or a cell that it quotes stays as it
/// is.
std::string inWindowWords(std::string_view message);

/// A remark that the engineer wrote stays as it is.
Remark inWindowWords(const Remark& remark);

/// With its warnings reworded. It is only for showing.
Source withWindowWords(Source source);

} // namespace faultline
