#pragma once

#include "core/cluster/records.h"

namespace faultline::ingest {

/// Two copies of a file that came one after the other, each with all its records.
struct Succession {
    const Records* previous = nullptr;
    const Records* next = nullptr;
    /// Otherwise the two are only known to have had one name.
    bool isSameFile = false;
};

struct Superseded {
    /// The next copy is the previous one with some rows changed, and no new run or export.
    bool isEdit = false;
    /// Records that went only because the next copy lacks them.
    std::size_t struckOut = 0;
};

/// Leaves of `old`, the previous copy or an older one, what still counts beside the next. Results that were
/// overwritten stay, as earlier runs, and so does what has scrolled out of a rolling export. What the next
/// copy repeats, states otherwise or has struck out goes.
Superseded dropSuperseded(Records& old, const Succession& copies);

} // namespace faultline::ingest
