#pragma once

#include "core/present/figure.h"
#include "views/plots/colours.h"

#include <QRect>

#include <algorithm>
#include <memory>
#include <span>

class QCPAxis;
class QCPPainter;
class QFontMetrics;

namespace faultline::plots {

/// Draws the body of one kind of figure. It points into the Figure that its Plot holds.
class Drawing {
public:
    struct Look {
        const Colours* colours;
        std::span<const Ref> highlighted;
        /// The handle of the guide that is under the mouse or being dragged.
        std::string_view activeHandle;

        bool highlights(Ref ref) const { return std::ranges::find(highlighted, ref) != highlighted.end(); }
    };

    virtual ~Drawing() = default;
    virtual void draw(QCPPainter& painter, const QRect& area, const Look& look) = 0;
    /// These and the lookups below use the layout of the last draw().
    virtual std::optional<Item> itemAt(QPoint position) const = 0;
    virtual std::optional<QPoint> positionOf(Ref /*ref*/) const { return std::nullopt; }
    virtual std::optional<QPoint> positionOfKey(std::uint32_t /*key*/) const { return std::nullopt; }
    /// The nearest draggable guide within a few pixels; null if there is none.
    virtual const Guide* guideAt(QPoint /*position*/) const { return nullptr; }
    /// The items in a rectangle, for a drawing whose items can be selected by dragging.
    virtual std::vector<Item> itemsIn(const QRect& /*swept*/) const { return {}; }
    /// For a drawing with rows of nodes, the nodes between two heights. Empty if that is all of them.
    virtual std::vector<NodeId> nodesBetween(int /*top*/, int /*bottom*/) const { return {}; }
};

/// The drawing of each kind of figure.
std::unique_ptr<Drawing> drawingOf(const Chart& chart, QCPAxis& x, QCPAxis& y);
std::unique_ptr<Drawing> drawingOf(const Coefficients& coefficients);
std::unique_ptr<Drawing> drawingOf(const Grid& grid);
std::unique_ptr<Drawing> drawingOf(const HeatMap& map, QCPAxis& x);
std::unique_ptr<Drawing> drawingOf(const Lanes& lanes, QCPAxis& x);
std::unique_ptr<Drawing> drawingOf(const CellMap& map);
std::unique_ptr<Drawing> drawingOf(const Matrix& matrix, QCPAxis& x, QCPAxis& y);
std::unique_ptr<Drawing> drawingOf(const Tiers& tiers);
std::unique_ptr<Drawing> drawingOf(const Traces& traces, QCPAxis& x);
std::unique_ptr<Drawing> drawingOf(const Tree& tree);

/// The room that a plot has left for labels, at the left of this axis.
int labelRoom(const QCPAxis& x);
/// The room that the members' names need at the left of a matrix.
int matrixLabelWidth(const Matrix& matrix, const QFontMetrics& metrics);
/// The room that the lanes' scales need at the left of traces.
inline constexpr int tracesScaleWidth = 52;

/// Fills `box` as strongly as the cell's count, and writes the count in it if there is room.
void drawCount(QPainter& painter, const QRect& box, const Cell& cell, const Colours& colours);

} // namespace faultline::plots
