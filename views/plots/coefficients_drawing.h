#pragma once

#include "views/plots/drawing.h"

namespace faultline::plots {

/// A triangle of coefficients. Each name stands on the diagonal, where it ends its row and heads its column.
class CoefficientsDrawing : public Drawing {
public:
    explicit CoefficientsDrawing(const Coefficients& coefficients) : coefficients_(&coefficients) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    std::optional<QPoint> positionOfKey(std::uint32_t key) const override;

private:
    QRect placeOf(std::size_t row, std::size_t column) const;
    void drawEntry(QCPPainter& painter, const Coefficients::Entry& entry, const Colours& colours) const;

    const Coefficients* coefficients_;
    /// The layout of the last draw().
    QPoint corner_;
    QSize cell_;
};

} // namespace faultline::plots
