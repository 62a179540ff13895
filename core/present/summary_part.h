#pragma once

#include "core/present/section.h"

namespace faultline {

/// A section for the first two pages of a report, which are a manager's. It holds all that it has to say, the
/// most important first: the report keeps as much as fits, and moves the rest to the evidence.
struct SummaryPart {
    /// In the order of the pages. Parts of one place are in the order of their features.
    enum class Place : std::uint8_t {
        conclusion,
        availability,
        decisions,
        timeline,
        changes,
        notes,
        findings,
        limits
    };

    Place place = Place::findings;
    Section section;
    /// The title of a section of the evidence that says it all. Without one, the report adds this section
    /// again in full if it had to be cut.
    std::string wholeIn = {};
    /// How many sentences and rows it may have, however much room there is.
    std::size_t mostItems = 6;
};

} // namespace faultline
