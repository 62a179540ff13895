#pragma once

#include "core/cluster/records.h"

namespace faultline::ingest {

/// The records of two consecutive copies of a file, including any that are superseded.
struct Succession {
    const Records* previous = nullptr;
    const Records* next = nullptr;
    /// False if the two are only known to have had the same path.
    bool isSameFile = false;
};

struct Superseded {
    /// The next copy is the previous one with some rows changed, and not a new run or export.
    bool isEdit = false;
    /// How many records were dropped only because the next copy lacks them.
    std::size_t struckOut = 0;
};

/// Drops from `old`, which is the previous copy or an older one, the records that the next copy repeats,
/// changes or has deleted. Overwritten results stay, as earlier runs, and so do records that a rolling export
/// has passed.
Superseded dropSuperseded(Records& old, const Succession& copies);

} // namespace faultline::ingest
