#include "views/widgets/paper/paper.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "views/plots/colours.h"
#include "views/plots/qt_text.h"
#include "views/widgets/paper/block_layout.h"

#include <QBuffer>
#include <QFontMetricsF>
#include <QPainter>
#include <QPdfWriter>

namespace faultline::views {
namespace {

const plots::Colours& inks() {
    return plots::Colours::light();
}

constexpr double pointsPerPixel = 72.0 / 96;

QString elidedOnPaper(const QString& text, const Flow::Type& type, double room) {
    return QFontMetricsF(type.font).elidedText(text, Qt::ElideRight, room);
}

Flow::Type referenceType(bool isEntry) {
    return isEntry ? Flow::Type(11, inks().ink) : Flow::Type(10, inks().of(Tone::accent));
}

} // namespace

Paper::Paper(const report::Report& report) : Paper(qs(printable(report.title))) {
    const auto arranged = report::arrange(report, [&](Parts summary) {
        Paper trial(title_);
        trial.addOpening(report, summary);
        return trial.pageCount() <= report::summaryPages;
    });
    addOpening(report, arranged.summary);
    if (!arranged.summary.empty() && !arranged.evidence.empty()) {
        flow_.startPage();
    }
    if (arranged.hasContents) {
        addContents(arranged.evidence);
    }
    for (const auto& section : arranged.evidence) {
        BlockLayout layout(flow_, false);
        evidenceMarks_.push_back(addChapterHeading(section.title, layout.roomToStart(section.blocks)));
        layout.add(section.blocks);
    }
}

PdfNavigation::Target Paper::here() const {
    constexpr double margin = 12;
    return {pageCount() - 1, (flow_.y() - margin) * pointsPerPixel};
}

void Paper::addOpening(const report::Report& report, Parts summary) {
    constexpr qsizetype longTitle = 45;
    const Flow::Type large(title_.size() > longTitle ? 19 : 26, inks().ink, QFont::DemiBold);
    flow_.fill({0, 0, Flow::pageSize.width(), 10}, inks().of(Tone::accent));
    flow_.paragraph("FAULTLINE REPORT", {10, inks().soft, QFont::DemiBold});
    flow_.paragraph(elidedOnPaper(title_, large, 2.7 * Flow::width), large);
    BlockLayout(flow_, true).add(std::array{Block(Facts{"", report.about})});
    if (report.simulated) {
        flow_.skip(6);
        flow_.paragraph(qs(report::simulatedNotice), {11, inks().of(Tone::notice), QFont::DemiBold}, 8,
                        inks().wash(Tone::notice, 0.12));
    }
    for (const auto& part : summary) {
        addSummaryPart(part);
    }
}

void Paper::addSummaryPart(const report::Arrangement::Part& part) {
    const Flow::Type heading(13, inks().of(Tone::accent), QFont::DemiBold);
    BlockLayout layout(flow_, true);
    std::span blocks(part.section.blocks);
    flow_.skip(14);
    flow_.need(heading.lineHeight + layout.roomToStart(blocks));
    summaryMarks_.push_back({printable(part.section.title), here()});
    flow_.paragraph(qs(part.section.title), heading);
    if (part.place == SummaryPart::Place::conclusion && !blocks.empty() &&
        std::holds_alternative<Remark>(blocks[0])) {
        layout.addSentence(std::get<Remark>(blocks[0]), {15, inks().ink, QFont::DemiBold});
        blocks = blocks.subspan(1);
    }
    layout.add(blocks);
    if (!part.more.empty()) {
        const auto type = part.rest ? referenceType(false) : Flow::Type(10, inks().soft);
        flow_.skip(3);
        auto line = flow_.take(type.lineHeight);
        const auto text = elidedOnPaper(qs(part.more), type, Flow::width - 80);
        flow_.write(line, {text}, type);
        if (part.rest) {
            line.setWidth(QFontMetricsF(type.font).horizontalAdvance(text));
            references_.push_back({pageCount() - 1, line, *part.rest});
        }
    }
}

void Paper::addContents(std::span<const Section> evidence) {
    const auto type = referenceType(true);
    contentsMark_ = addChapterHeading("The evidence", 100);
    for (std::size_t at = 0; at < evidence.size(); ++at) {
        const auto line = flow_.take(type.lineHeight + 3);
        flow_.write(line, {elidedOnPaper(qs(printable(evidence[at].title)), type, Flow::width - 50)}, type);
        flow_.fill({line.left(), line.bottom() - 2, line.width(), 0.5}, inks().rule);
        references_.push_back({pageCount() - 1, line, at, true});
    }
    flow_.skip(6);
    flow_.paragraph(qs(report::cutTablesNotice), {10, inks().soft});
}

PdfNavigation::Bookmark Paper::addChapterHeading(const std::string& title, double room) {
    const Flow::Type type(16, inks().ink, QFont::DemiBold);
    flow_.skip(20);
    flow_.need(type.lineHeight + 9 + room);
    PdfNavigation::Bookmark mark{printable(title), here()};
    flow_.paragraph(qs(mark.title), type);
    flow_.fill(flow_.take(9).adjusted(0, 2, 0, -5.5), inks().ink);
    return mark;
}

void Paper::paint(plots::Easel& easel, int page) const {
    auto& painter = easel.painter();
    for (const auto& drawing : flow_.page(page)) {
        painter.setRenderHint(QPainter::Antialiasing);
        drawing(easel);
    }
    for (const auto& [onPage, line, section, isEntry] : references_) {
        if (onPage == page) {
            const auto number = QString::number(evidenceMarks_.at(section).target.page + 1);
            const auto style = referenceType(isEntry);
            painter.setFont(style.font);
            painter.setPen(style.colour);
            painter.drawText(QRectF(line.right() - (isEntry ? 80 : 0), line.top(), 80, style.lineHeight),
                             static_cast<int>((isEntry ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter),
                             isEntry ? number : ", page " + number);
        }
    }
    const Flow::Type type(9, inks().soft);
    const QRectF foot(Flow::left, Flow::bottom + 18, Flow::width, type.lineHeight);
    painter.setFont(type.font);
    painter.setPen(type.colour);
    painter.drawText(foot, Qt::AlignLeft, elidedOnPaper(title_, type, foot.width() - 100));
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
    PdfNavigation navigation;
    if (!summaryMarks_.empty()) {
        navigation.bookmarks.push_back(
            {summaryMarks_[0].title, {}, {summaryMarks_.begin() + 1, summaryMarks_.end()}});
    }
    if (contentsMark_) {
        navigation.bookmarks.emplace_back(*contentsMark_).children = evidenceMarks_;
    } else {
        append(navigation.bookmarks, evidenceMarks_);
    }
    for (const auto& [page, line, section, isEntry] : references_) {
        const auto area = line.adjusted(0, 0, isEntry ? 0 : 50, 0);
        navigation.links.push_back({page,
                                    {area.topLeft() * pointsPerPixel, area.size() * pointsPerPixel},
                                    evidenceMarks_.at(section).target});
    }
    return withNavigation(buffer.data().toStdString(), navigation);
}

} // namespace faultline::views
