#pragma once

#include "core/report/report.h"

namespace faultline::report {

/// A report as people read it: the summary cut to fit its pages, and then the evidence with all that was cut.
struct Arrangement {
    struct Part {
        SummaryPart::Place place = SummaryPart::Place::findings;
        Section section;
        /// Says where the rest is; empty if nothing was cut.
        std::string more = {};
        /// The index in `evidence` of the section that `more` names.
        std::optional<std::size_t> rest = {};
    };

    std::vector<Part> summary;
    std::vector<Section> evidence;
    bool hasContents = false;
};

inline constexpr int summaryPages = 2;
/// Under the contents of a medium that cuts tables.
inline constexpr std::string_view cutTablesNotice = "Where a table is cut short, its title says which rows "
                                                    "are kept. The HTML, xlsx and JSON reports have more.";

/// Whether a medium with pages has room for this summary in `summaryPages`.
using FitsPages = std::function<bool(std::span<const Arrangement::Part>)>;

/// Each part keeps its `mostItems`. While `fits` refuses, the part that takes the most room for its
/// importance loses its last item.
Arrangement arrange(const Report& report, const FitsPages& fits = {});

} // namespace faultline::report
