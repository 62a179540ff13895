#pragma once

#include "core/base/phrase.h"

#include <QColor>
#include <QPointF>

#include <array>

class QPainter;
class QPalette;

namespace faultline::plots {

/// One theme. Healthy is blue and not green, so that it differs from red and amber for every reader.
struct Colours {
    QColor window;
    QColor surface;
    QColor rule;
    QColor ink;
    QColor soft;
    std::array<QColor, 11> tones;

    QColor of(Tone tone) const { return tones.at(static_cast<std::size_t>(tone)); }
    /// The tone, faded into the surface: 0 is the surface and 1 the tone.
    QColor wash(Tone tone, double strength) const;

    /// The colour of a cell of a map or a matrix. Good and unknown cells are faded.
    QColor fill(Tone tone) const {
        return wash(tone, tone == Tone::good ? 0.38 : (tone == Tone::unknown ? 0.18 : 1));
    }

    static const Colours& light();
    static const Colours& dark();
    static const Colours& of(const QPalette& palette);
};

/// Draws the shape that goes with a tone: a cross for bad, a triangle for a warning, and so on.
void drawMark(QPainter& painter, QPointF centre, double size, Tone tone, const QColor& colour);

} // namespace faultline::plots
