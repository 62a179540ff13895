#pragma once

#include "core/present/figure.h"
#include "views/plots/colours.h"

#include <QRect>

#include <algorithm>
#include <span>

class QCPPainter;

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
    /// The items in a rectangle, for a drawing whose items can be selected by dragging.
    virtual std::vector<Item> itemsIn(const QRect& /*swept*/) const { return {}; }
    /// For a drawing with rows of nodes, the nodes between two heights. Empty if that is all of them.
    virtual std::vector<NodeId> nodesBetween(int /*top*/, int /*bottom*/) const { return {}; }
};

} // namespace faultline::plots
