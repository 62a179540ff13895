#include "views/widgets/tally_bar.h"

#include "core/base/ranges.h"
#include "core/present/jargon.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

class TallyBar::Card : public QAbstractButton {
public:
    Card() {
        setCheckable(true);
        setFixedHeight(48);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    const Fact& fact() const { return fact_; }

    /// The width at which no word is cut.
    int widthNeeded() const {
        const auto widthOf = [](const QFont& font, const std::string& text) {
            return QFontMetrics(font).horizontalAdvance(qs(text));
        };
        return 28 + widthOf(fontOfSize(22, QFont::DemiBold), fact_.value) +
               std::max(13 + widthOf(fontOfSize(12, QFont::DemiBold), fact_.label),
                        widthOf(fontOfSize(11), fact_.detail));
    }

    void setFact(const Fact& fact) {
        if (std::tie(fact.label, fact.value, fact.detail) !=
            std::tie(fact_.label, fact_.value, fact_.detail)) {
            fact_ = fact;
            setAccessibleName(qs(fact.label + ": " + fact.value));
            setToolTip(plainTooltip(
                withMeanings(fact.label + ": " + fact.value + (fact.detail.empty() ? "" : ", " + fact.detail),
                             fact.label)));
            update();
        }
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const auto& theme = colours();
        const bool alarming = (fact_.tone == Tone::bad || fact_.tone == Tone::warning) && fact_.value != "0";
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(isChecked() || hasFocus() ? theme.of(Tone::accent) : theme.rule);
        painter.setBrush(isChecked() ? theme.wash(Tone::accent, 0.12)
                                     : theme.wash(fact_.tone, alarming ? 0.07 : 0));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

        auto area = rect().adjusted(11, 7, -6, -7);
        painter.setFont(fontOfSize(22, QFont::DemiBold));
        painter.setPen(alarming ? theme.of(fact_.tone) : theme.ink);
        painter.drawText(area, Qt::AlignVCenter, qs(fact_.value));
        area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(qs(fact_.value)) + 10);

        const auto line = [&](const QRect& place, int alignment, const std::string& text) {
            painter.drawText(place, alignment,
                             painter.fontMetrics().elidedText(qs(text), Qt::ElideRight, place.width()));
        };
        plots::drawMark(painter, QPointF(area.left() + 4, area.top() + (fact_.detail.empty() ? 17 : 9)), 8,
                        fact_.tone, theme.of(fact_.tone));
        painter.setFont(fontOfSize(12, QFont::DemiBold));
        painter.setPen(theme.ink);
        line(area.adjusted(13, 1, 0, 0), fact_.detail.empty() ? Qt::AlignVCenter : Qt::AlignTop, fact_.label);
        painter.setFont(fontOfSize(11));
        painter.setPen(theme.soft);
        line(area, Qt::AlignBottom, fact_.detail);
    }

private:
    Fact fact_;
};

TallyBar::TallyBar(QWidget* parent) : QWidget(parent) {
    layOutRow(this, {}, {.margins = noMargins, .spacing = 8});
}

void TallyBar::setTally(const Tally& tally) {
    while (cards_.size() < tally.counts.size()) {
        const auto number = static_cast<int>(cards_.size());
        auto* card = cards_.emplace_back(new Card);
        card->setFocusPolicy(Qt::TabFocus);
        layout()->addWidget(card);
        connect(card, &Card::clicked, this, [this, card, number](bool down) {
            release();
            card->setChecked(down);
            emit pressed(down ? number : -1);
        });
    }
    for (std::size_t at = 0; at < cards_.size(); ++at) {
        cards_[at]->setVisible(at < tally.counts.size());
        cards_[at]->setFact(at < tally.counts.size() ? tally.counts[at] : Fact());
    }
    shareWidth();
}

void TallyBar::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    shareWidth();
}

// Equal widths stay still while the counts change, so they are kept wherever the words fit.
void TallyBar::shareWidth() {
    const auto shown = filtered(cards_, [](const Card* card) { return !card->isHidden(); });
    const bool allFit = std::ranges::all_of(shown, [&](const Card* card) {
        return (card->widthNeeded() + layout()->spacing()) * std::ssize(shown) <= width();
    });
    for (auto* card : shown) {
        qobject_cast<QBoxLayout*>(layout())->setStretchFactor(card, allFit ? 1 : card->widthNeeded());
    }
}

const Fact& TallyBar::count(int card) const {
    return cards_.at(static_cast<std::size_t>(card))->fact();
}

void TallyBar::release() {
    for (auto* card : cards_) {
        card->setChecked(false);
    }
}

} // namespace faultline::views
