#include "views/widgets/paper/block_layout.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "views/plots/colours.h"
#include "views/plots/export.h"
#include "views/plots/qt_text.h"

#include <QFontMetricsF>

namespace faultline::views {
namespace {

using plots::Colours;

/// Of a figure on paper, against its size on screen.
constexpr double figureScale = 0.76;

/// The largest type, up to `pixels`, in which the text fits on one line.
Flow::Type typeToFit(const QString& text, int pixels, double room) {
    constexpr int smallest = 7;
    const auto sized = [](int size) { return Flow::Type(size, Colours::light().ink, QFont::DemiBold); };
    while (pixels > smallest && QFontMetricsF(sized(pixels).font).horizontalAdvance(text) > room) {
        --pixels;
    }
    return sized(pixels);
}

} // namespace

void BlockLayout::add(std::span<const Block> blocks) {
    for (const auto& block : blocks) {
        if (!std::holds_alternative<Figure>(block)) {
            beside_.reset();
        }
        std::visit([this](const auto& each) { place(each); }, block);
    }
}

double BlockLayout::roomToStart(std::span<const Block> blocks) const {
    const auto* figure = blocks.empty() ? nullptr : std::get_if<Figure>(blocks.data());
    if (figure != nullptr) {
        return heightOf(*figure) + 6;
    }
    return inSummary_ && (blocks.empty() || std::holds_alternative<Remark>(blocks[0])) ? 40 : 100;
}

double BlockLayout::heightOf(const Figure& figure) const {
    constexpr double roomForHeading = 60;
    return std::min(plots::sizeInReport(figure, inSummary_).height() * figureScale,
                    Flow::bottom - Flow::top - roomForHeading);
}

void BlockLayout::addHeading(const std::string& title) {
    flow_->skip(title.empty() ? 4 : 10);
    if (!title.empty()) {
        flow_->need(70);
        flow_->paragraph(qs(title), {11, Colours::light().soft, QFont::DemiBold});
        flow_->skip(2);
    }
}

void BlockLayout::addSentence(const Remark& remark, const Flow::Type& type) {
    const double size = type.font.pixelSize() * 0.72;
    flow_->skip(4);
    flow_->need(type.lineHeight);
    if (remark.tone != Tone::plain) {
        flow_->mark(flow_->take(0).topLeft() + QPointF(size / 2, type.lineHeight / 2), size, remark.tone);
    }
    flow_->paragraph(qs(remark.text.text()), type, remark.tone == Tone::plain ? 0 : size + 7);
}

void BlockLayout::place(const Remark& remark) {
    addSentence(remark, {11, Colours::light().ink});
}

void BlockLayout::place(const Tally& tally) {
    constexpr double gap = 8;
    constexpr double inset = 11;
    const auto& inks = Colours::light();
    const Flow::Type small(inSummary_ ? 9 : 8, inks.soft);
    const int valuePixels = inSummary_ ? 24 : 20;
    const double width = ((Flow::width + gap) / static_cast<double>(tally.counts.size())) - gap;
    const double room = width - inset - 6;
    const auto detailOf = [&](const Fact& fact) {
        return fact.detail.empty() ? QStringList() : small.wrap(qs(fact.detail), room);
    };
    const double detailTop = 22 + (valuePixels * 1.36);
    const auto lines = maxOf(tally.counts, [&](const Fact& fact) { return detailOf(fact).size(); });
    flow_->skip(gap);
    auto card = flow_->take(detailTop + (static_cast<double>(lines) * small.lineHeight) + 7);
    card.setWidth(width);
    for (const auto& fact : tally.counts) {
        const double indent = fact.tone == Tone::plain ? 0 : 13;
        flow_->card(card, inks.window);
        if (fact.tone != Tone::plain) {
            flow_->mark(card.topLeft() + QPointF(inset + 4, 15), 8, fact.tone);
        }
        flow_->write(card.adjusted(inset + indent, 8, 0, 0), {qs(fact.label)},
                     typeToFit(qs(fact.label), 10, room - indent));
        flow_->write(card.adjusted(inset, 21, 0, 0), {qs(fact.value)},
                     typeToFit(qs(fact.value), valuePixels, room));
        flow_->write(card.adjusted(inset, detailTop, 0, 0), detailOf(fact), small);
        card.translate(width + gap, 0);
    }
    flow_->skip(inSummary_ ? 2 : gap);
}

void BlockLayout::place(const Facts& facts) {
    constexpr double labelWidth = 130;
    const Flow::Type type(10, Colours::light().ink);
    const Flow::Type soft(10, Colours::light().soft);
    if (facts.items.empty()) {
        return;
    }
    addHeading(facts.title);
    QStringList inLine;
    for (const auto& fact : facts.items) {
        if (facts.layout == Facts::Layout::inLine) {
            inLine << qs(fact.label + ": " + fact.value).replace(' ', QChar::Nbsp);
            continue;
        }
        const auto label = soft.wrap(qs(fact.label), labelWidth - 8);
        flow_->need(type.lineHeight * static_cast<double>(label.size()));
        flow_->write(flow_->take(0), label, soft);
        const auto lacking = label.size() - type.wrap(qs(fact.value), Flow::width - labelWidth).size();
        flow_->paragraph(qs(fact.value) + QString(std::max<qsizetype>(lacking, 0), '\n'), type, labelWidth);
        flow_->skip(2);
    }
    if (!inLine.empty()) {
        flow_->paragraph(inLine.join("   ·   "), type);
    }
}

void BlockLayout::place(const Table& table) {
    if (table.rows > 0) {
        addHeading(table.title);
        layOutTable(*flow_, table.shownTo(Audience::people), inSummary_);
        flow_->skip(4);
    }
}

void BlockLayout::place(const Figure& figure) {
    const bool wide = inSummary_ || isWide(figure);
    QRectF area;
    if (!wide && beside_ && beside_->height() >= heightOf(figure)) {
        area = *std::exchange(beside_, std::nullopt);
        area.setHeight(heightOf(figure));
    } else {
        flow_->skip(inSummary_ ? 0 : 6);
        area = flow_->take(heightOf(figure));
        area.setWidth(wide ? Flow::width : Flow::width / 2);
        beside_ = wide ? std::nullopt : std::optional(area.translated(area.width(), 0));
    }
    flow_->put([figure, area](plots::Easel& easel) { easel.draw(figure, area, figureScale); });
}

void BlockLayout::place(const Quote& quote) {
    flow_->skip(3);
    flow_->paragraph(qs(quote.path) + ":" + QString::number(quote.evidence.line) + ": " +
                         qs(printable(shortened(quote.text, 400))),
                     {8, Colours::light().ink, QFont::Normal, true}, 6, Colours::light().window);
}

void BlockLayout::place(const Listing& listing) {
    addHeading(listing.title);
    flow_->paragraph(qs(trim(listing.text)), {8, Colours::light().ink, QFont::Normal, true}, 6,
                     Colours::light().window);
}

} // namespace faultline::views
