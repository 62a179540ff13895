#pragma once

#include "core/features/telemetry/feature.h"
#include "core/present/control.h"

// What each tab of the Telemetry page shows.
namespace faultline::telemetry {

struct SheetRequest {
    enum class View : std::uint8_t { series, matrix, distributions, workload, events, failures, peers };

    View view = View::series;
    /// By name. Whatever is empty, or not to be had, is chosen for the user.
    std::string member;
    std::string metric;
    std::vector<std::string> lanes;
    std::pair<std::string, std::string> pair;
    /// The view of peers draws it over the others.
    Ref focus = {};

    bool operator==(const SheetRequest&) const = default;
};

struct Sheet {
    FramePtr frame;
    /// With what was chosen filled in.
    SheetRequest shown;
    /// Those that the view offers a choice of.
    std::vector<std::string> metrics;
    /// None if the frame has an absence.
    std::vector<Figure> figures;
    Table table;
    std::vector<Control> controls;
    /// The names of each cell of the matrix, by its key.
    std::vector<std::pair<std::string, std::string>> cells;
};

Sheet sheetFor(const Request& request, const SheetRequest& wanted);

} // namespace faultline::telemetry
