#pragma once

#include "core/base/period.h"
#include "core/base/phrase.h"
#include "core/cluster/ids.h"
#include "core/present/one_of.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// Figures as data. views/plots draws them, on screen and for reports.
namespace faultline {

/// What a mark in a figure stands for.
struct Item {
    static constexpr std::uint32_t noKey = UINT32_MAX;

    Ref ref;
    /// Passed to Figure::explain.
    std::uint32_t key = 0;
};

struct Axis {
    enum class Scale : std::uint8_t {
        linear,
        count,
        logCount,
        bytes,
        names,
        /// Seconds since 1970. The plot adds the zone and the start to the label.
        time,
        /// The common logarithm of a number of seconds.
        logSeconds
    };

    /// With its unit.
    std::string label;
    double min = 0;
    double max = 1;
    Scale scale = Scale::linear;
    /// For Scale::names: the labels at 0, 1 and so on.
    std::vector<std::string> names;

    bool operator==(const Axis&) const = default;
};

struct Point {
    double x = 0;
    double y = 0;
    Item item;
    /// Where a bar starts, when bars are stacked.
    double base = 0;
};

struct Series {
    enum class Style : std::uint8_t {
        points,
        bars,
        line,
        /// A tick on the x axis for each point.
        rug,
        /// A faint area between each point's `base` and its `y`.
        band
    };

    Style style = Style::points;
    Tone tone = Tone::plain;
    std::vector<Point> points;
    double barWidth = 1;
};

/// A line across a chart.
struct Guide {
    enum class Along : std::uint8_t { x, y };

    std::string label;
    double at = 0;
    /// The axis on which `at` is measured.
    Along along = Along::x;
    Tone tone = Tone::plain;
    /// Identifies the line in drag signals. A line without a handle cannot be dragged.
    std::string handle;
    bool dashed = false;
    /// The line is shown only for comparison.
    bool faint = false;
};

struct Chart {
    Axis x;
    Axis y;
    /// Later series are drawn over earlier ones.
    std::vector<Series> series;
    std::vector<Guide> guides;
};

struct Cell {
    Tone tone = Tone::unknown;
    Item item;
    /// For a cell that shows a number: the number, and the strength of its colour from 0 to 1.
    std::uint64_t count = 0;
    float strength = 0;
};

/// Labelled rows of cells, such as racks of nodes.
struct CellMap {
    struct Row {
        std::string label;
        Ref ref;
        std::vector<Cell> cells;
    };
    std::vector<Row> rows;
};

/// A symmetric grid, such as of pairs of nodes.
struct Matrix {
    struct Member {
        std::string label;
        Ref ref;
        /// A rule is drawn before it.
        bool startsBlock = false;
    };
    struct Entry {
        std::uint32_t row = 0;
        std::uint32_t column = 0;
        Cell cell;
    };
    std::vector<Member> members;
    /// Each is drawn on both sides of the diagonal, over any earlier entry.
    std::vector<Entry> entries;
};

/// Rows of boxes, each joined to one in a row above.
struct Tree {
    struct Box {
        std::string label;
        std::string note;
        Cell cell;
        /// The parent's row, and its index in that row.
        std::optional<std::pair<std::size_t, std::size_t>> parent;
    };
    struct Row {
        std::string label;
        std::vector<Box> boxes;
    };
    std::vector<Row> rows;
};

/// A network by tiers, with the hosts at the bottom. Blocks make a tree, and lines join single boxes.
struct Tiers {
    /// A host or a switch.
    struct Box {
        std::string label;
        Cell cell;
    };
    /// Boxes of one tier that belong together, such as the hosts of a leaf.
    struct Block {
        /// An index into `tiers`.
        std::uint8_t tier = 0;
        /// A later block, of a higher tier.
        std::optional<std::uint32_t> parent;
        /// Its boxes, which are not none.
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::string label = {};
    };
    /// One cable, or several sound ones between the same two boxes.
    struct Line {
        std::uint32_t lower = 0;
        std::uint32_t upper = 0;
        Tone tone = Tone::good;
        std::uint32_t key = 0;
    };
    /// Their names, from the bottom.
    std::vector<std::string> tiers;
    std::vector<Box> boxes;
    std::vector<Block> blocks;
    std::vector<Line> lines;
    /// The key of a box or a line that is drawn as chosen.
    std::optional<std::uint32_t> chosen;
};

/// A node, or a run of neighbours, in a figure that has time along the x axis.
struct NodeRow {
    /// Shown where there is room.
    std::string label;
    std::vector<NodeId> nodes;
    /// A rule is drawn before it, as between racks.
    bool startsBlock = false;
};

/// Time ranges as bars, in a lane for each row.
struct Lanes {
    struct Bar {
        std::uint32_t row = 0;
        double from = 0;
        double to = 0;
        Tone tone = Tone::plain;
        Item item;
        /// It is drawn large enough to be found among thousands.
        bool prominent = false;
        /// If any bar is marked, the others are faded.
        bool marked = false;
    };
    /// A time range that is shaded across all the lanes.
    struct Band {
        double from = 0;
        double to = 0;
        std::string label;
    };
    Axis x;
    std::vector<NodeRow> rows;
    /// Drawn faintly, under the rest.
    std::vector<Bar> backdrop;
    std::vector<Band> bands;
    std::vector<Bar> bars;
    /// Each is a line from the start of a cause to the start of its effect.
    std::vector<std::pair<Bar, Bar>> links;
    /// The backdrop is what the figure is about, and is drawn more strongly.
    bool backdropMatters = false;
};

/// Counts in labelled rows and columns.
struct Grid {
    /// The label of the columns, with their unit.
    std::string label;
    std::vector<std::string> columns;
    std::vector<std::string> rows;
    /// Row by row.
    std::vector<Cell> cells;
    /// Indexes into `cells`.
    std::vector<std::uint32_t> marked;
};

/// Counts for each row and each interval of the x axis.
struct HeatMap {
    Axis x;
    std::vector<NodeRow> rows;
    std::size_t columns = 0;
    /// Column by column. A cell's index here is its key for Figure::explain.
    std::vector<std::uint32_t> counts;
    /// In the same order. Where cells share a pixel, the most serious shows.
    std::vector<Tone> tones;
};

/// Series on one time axis, each in a lane with its own scale. All values are kept, and reduced to pixels
/// when drawn, so that every zoom level shows every extreme.
struct Traces {
    /// Values at equal steps; NaN is a gap.
    struct Steps {
        /// Where the first step starts.
        double start = 0;
        double step = 1;
        std::vector<double> values;
    };
    struct Lane {
        /// With its unit.
        std::string label;
        Tone tone = Tone::plain;
        Steps line;
        /// The minimum and maximum around the line, at steps that may be finer than the line's.
        Steps low;
        Steps high;
    };
    struct Stretch {
        double from = 0;
        double to = 0;
        Item item;
    };
    struct Content {
        std::vector<Lane> lanes;
        /// Moments, each drawn as a line across all the lanes.
        std::vector<Point> marks;
        /// Time ranges, drawn in a strip under the lanes, which is darker where more of them overlap.
        std::vector<Stretch> stretches;
        std::string stretchLabel;
    };

    /// The Item::key of a value is lane * keysPerLane + step.
    static constexpr std::uint32_t keysPerLane = 1U << 24U;

    Axis x;
    std::shared_ptr<const Content> content;
};

/// A coefficient from -1 to 1 for each pair of some names, drawn as a triangle.
struct Coefficients {
    struct Entry {
        /// The row is the later of the two names.
        std::uint32_t row = 0;
        std::uint32_t column = 0;
        std::optional<double> value;
        /// It could be chance, and is drawn hollow.
        bool doubtful = false;
        bool marked = false;
        Item item;
    };
    std::vector<std::string> names;
    std::vector<Entry> entries;
};

/// The region that the user selected by dragging in a figure.
struct Brush {
    /// The range on the x axis. The two are equal if the whole axis was selected.
    double from = 0;
    double to = 0;
    /// Empty unless the figure has rows of nodes and only some were selected.
    std::vector<NodeId> nodes;
};

struct LegendEntry {
    Tone tone = Tone::plain;
    std::string label;
};

struct Figure {
    std::string title;
    OneOf<Chart, CellMap, Matrix, Tree, HeatMap, Lanes, Grid, Traces, Coefficients, Tiers> body;
    std::vector<LegendEntry> legend;
    /// The tooltip for an item.
    std::function<Phrase(std::uint32_t key)> explain;
    /// Shown in place of the body, when there is nothing to draw.
    std::string absence;
    /// The selected range of the x axis. The rest is dimmed.
    std::optional<std::pair<double, double>> selected;
    /// For a figure that counts in bins of time: the same figure with finer bins, over at least this period.
    /// The window calls it off the GUI thread as the user zooms in.
    std::function<Figure(const Period&)> zoomedTo;
};

/// Something that happened, as a flag on every axis of time.
struct AxisFlag {
    /// Where flags would overlap, that of the earlier kind is drawn.
    enum class Kind : std::uint8_t { note, incident, fault };

    Kind kind = Kind::note;
    Period period;
    Tone tone = Tone::plain;
    std::function<Phrase()> explain;
};

/// Whether it takes the whole width of a report's page, and not half.
inline bool isWide(const Figure& figure) {
    return std::holds_alternative<Tree>(figure.body) || std::holds_alternative<Lanes>(figure.body) ||
           std::holds_alternative<Traces>(figure.body) || std::holds_alternative<Coefficients>(figure.body) ||
           std::holds_alternative<Tiers>(figure.body);
}

} // namespace faultline
