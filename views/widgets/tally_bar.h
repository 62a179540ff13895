#pragma once

#include "core/present/section.h"

#include <QWidget>

namespace faultline::views {

/// A row of cards, each with one count. A card can be pressed, to narrow a table to what it counts.
class TallyBar : public QWidget {
    Q_OBJECT

public:
    explicit TallyBar(QWidget* parent = nullptr);

    void setTally(const Tally& tally);
    const Fact& count(int card) const;
    void release();

signals:
    /// -1 when none is pressed any more.
    void pressed(int card);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void shareWidth();

    class Card;
    std::vector<Card*> cards_;
};

} // namespace faultline::views
