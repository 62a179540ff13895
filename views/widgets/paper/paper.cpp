#include "views/widgets/paper/paper.h"

#include "core/base/text.h"
#include "core/report/writers/terminal.h"
#include "views/plots/colours.h"
#include "views/plots/export.h"
#include "views/plots/qt_text.h"

#include <QBuffer>
#include <QFontMetricsF>
#include <QPainter>
#include <QPdfWriter>

namespace faultline::views {
namespace {

const plots::Colours& inks() {
    return plots::Colours::light();
}

} // namespace

Paper::Paper(const report::Report& report) : title_(qs(report.title)) {
    flow_.paragraph("FAULTLINE REPORT", {10, inks().soft, QFont::DemiBold});
    flow_.paragraph(title_, {24, inks().ink, QFont::DemiBold});
    add(Facts{"", report.about});
    if (report.simulated) {
        flow_.skip(4);
        flow_.paragraph(qs(report::simulatedNotice), {12, inks().of(Tone::notice), QFont::DemiBold}, 8,
                        inks().wash(Tone::notice, 0.12));
    }
    for (const auto& section : report.sections) {
        // The summary has the first page to itself, and no heading stands alone at the foot of one.
        const bool followsSummary = &section == report.sections.data() + 1 &&
                                    report.sections[0].title == "Summary" && pageCount() == 1;
        flow_.skip(20);
        flow_.need(
            followsSummary
                ? Flow::bottom
                : (!section.blocks.empty() && std::holds_alternative<Figure>(section.blocks[0]) ? 340 : 130));
        flow_.paragraph(qs(section.title), {16, inks().ink, QFont::DemiBold});
        flow_.fill(flow_.take(9).adjusted(0, 2, 0, -5.5), inks().ink);
        beside_.reset();
        for (const auto& block : section.blocks) {
            if (!std::holds_alternative<Figure>(block)) {
                beside_.reset();
            }
            std::visit([this](const auto& each) { add(each); }, block);
        }
    }
}

void Paper::addHeading(const std::string& title) {
    flow_.skip(title.empty() ? 4 : 10);
    if (!title.empty()) {
        flow_.need(70);
        flow_.paragraph(qs(title), {11, inks().soft, QFont::DemiBold});
        flow_.skip(2);
    }
}

void Paper::add(const Remark& remark) {
    const Flow::Type type(11, inks().ink);
    flow_.skip(4);
    flow_.need(type.lineHeight);
    if (remark.tone != Tone::plain) {
        flow_.mark(flow_.take(0).topLeft() + QPointF(4, type.lineHeight / 2), 8, remark.tone);
    }
    flow_.paragraph(qs(remark.text.text()), type, remark.tone == Tone::plain ? 0 : 15);
}

void Paper::add(const Tally& tally) {
    constexpr double gap = 8;
    flow_.skip(gap);
    const bool detailed =
        std::ranges::any_of(tally.counts, [](const Fact& fact) { return !fact.detail.empty(); });
    auto card = flow_.take(detailed ? 76 : 54);
    card.setWidth(((card.width() + gap) / static_cast<double>(tally.counts.size())) - gap);
    for (const auto& fact : tally.counts) {
        flow_.fill(card, inks().window);
        flow_.mark(card.topLeft() + QPointF(14, 13), 8, fact.tone);
        const Flow::Type small(8, inks().soft);
        flow_.write(card.adjusted(23, 6, 0, 0), {qs(fact.label)}, {10, inks().ink, QFont::DemiBold});
        flow_.write(card.adjusted(10, 20, 0, 0), {qs(fact.value)}, {20, inks().ink, QFont::DemiBold});
        flow_.write(card.adjusted(10, 49, 0, 0), small.wrap(qs(fact.detail), card.width() - 16).mid(0, 2),
                    small);
        card.translate(card.width() + gap, 0);
    }
    flow_.skip(gap);
}

void Paper::add(const Facts& facts) {
    constexpr double labelWidth = 130;
    const Flow::Type type(10, inks().ink);
    const Flow::Type soft(10, inks().soft);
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
        flow_.need(type.lineHeight * static_cast<double>(label.size()));
        flow_.write(flow_.take(0), label, soft);
        const auto lacking = label.size() - type.wrap(qs(fact.value), Flow::width - labelWidth).size();
        flow_.paragraph(qs(fact.value) + QString(std::max<qsizetype>(lacking, 0), '\n'), type, labelWidth);
        flow_.skip(2);
    }
    if (!inLine.empty()) {
        flow_.paragraph(inLine.join("   ·   "), type);
    }
}

void Paper::add(const Table& table) {
    if (table.rows > 0) {
        addHeading(table.title);
        layOutTable(flow_, table.shownTo(Audience::people));
        flow_.skip(4);
    }
}

void Paper::add(const Figure& figure) {
    constexpr double scale = 0.76;
    const bool wide = isWide(figure);
    QRectF place;
    if (!wide && beside_) {
        place = *std::exchange(beside_, std::nullopt);
    } else {
        flow_.skip(6);
        place = flow_.take(std::min(plots::sizeInReport(figure).height() * scale, Flow::bottom - Flow::top));
        place.setWidth(wide ? Flow::width : Flow::width / 2);
        beside_ = wide ? std::nullopt : std::optional(place.translated(place.width(), 0));
    }
    flow_.put([figure, place](plots::Easel& easel) { easel.draw(figure, place, scale); });
}

void Paper::add(const Quote& quote) {
    flow_.skip(3);
    flow_.paragraph(qs(quote.path) + ":" + QString::number(quote.evidence.line) + ": " +
                        qs(printable(shortened(quote.text, 400))),
                    {8, inks().ink, QFont::Normal, true}, 6, inks().window);
}

void Paper::add(const Listing& listing) {
    addHeading(listing.title);
    flow_.paragraph(qs(trim(listing.text)), {8, inks().ink, QFont::Normal, true}, 6, inks().window);
}

void Paper::paint(plots::Easel& easel, int page) const {
    auto& painter = easel.painter();
    for (const auto& drawing : flow_.page(page)) {
        painter.setRenderHint(QPainter::Antialiasing);
        drawing(easel);
    }
    const Flow::Type type(9, inks().soft);
    const QRectF foot(Flow::left, Flow::bottom + 18, Flow::width, type.lineHeight);
    painter.setFont(type.font);
    painter.setPen(type.colour);
    painter.drawText(foot, Qt::AlignLeft,
                     QFontMetricsF(type.font).elidedText(title_, Qt::ElideRight, foot.width() - 100));
    painter.drawText(foot, Qt::AlignRight, QString("Page %1 of %2").arg(page + 1).arg(pageCount()));
}

QImage Paper::image(int page, double scale) const {
    QImage image((Flow::pageSize * scale).toSize(), QImage::Format_RGB32);
    image.fill(Qt::white);
    {
        plots::Easel easel(image);
        easel.painter().scale(scale, scale);
        paint(easel, page);
    }
    return image;
}

std::string Paper::toPdf() const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    {
        QPdfWriter writer(&buffer);
        writer.setTitle(title_);
        writer.setCreator("Faultline");
        writer.setResolution(96);
        writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, QMarginsF()});
        plots::Easel easel(writer);
        for (int page = 0; page < pageCount(); ++page) {
            if (page > 0) {
                writer.newPage();
            }
            paint(easel, page);
        }
    }
    return buffer.data().toStdString();
}

} // namespace faultline::views
