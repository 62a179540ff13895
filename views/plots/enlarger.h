#pragma once

#include <QPointer>
#include <QWidget>

class QToolButton;

namespace faultline::plots {

/// Lets one card of a window, such as a plot or a table, take the room of all that is around it.
class Enlarger : public QObject {
    Q_OBJECT

public:
    /// The property of a row of controls that stays above an enlarged card.
    static constexpr const char* staysProperty = "staysWhenEnlarged";
    /// True for a widget that has given up its room, and must not ask for more.
    static constexpr const char* squeezedProperty = "squeezed";

    /// A card will fill `room`.
    explicit Enlarger(QWidget* room);

    /// Null if none is enlarged.
    QWidget* card() const { return card_; }
    /// Enlarges it or, if one is enlarged already, gives the others their room back.
    void toggle(QWidget* card);
    void restore();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void squeezeAllBut(QWidget* kept);

    QWidget* room_;
    QPointer<QWidget> card_;
    std::vector<std::function<void()>> undo_;
};

/// The button in a card's corner. It shows only where the card can be enlarged.
QToolButton* enlargeButton(QWidget* card);

} // namespace faultline::plots
