#include "views/widgets/section_view.h"

#include "core/base/text.h"
#include "core/present/jargon.h"
#include "core/present/window_words.h"
#include "core/report/writers/html.h"
#include "views/plots/enlarger.h"
#include "views/plots/qt_text.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

QString escaped(std::string_view text) {
    return qs(text).toHtmlEscaped();
}

QString coloured(const QColor& colour, const QString& html) {
    return "<span style='color:" + colour.name() + "'>" + html + "</span>";
}

QString marked(Tone tone, const QString& html) {
    return tone == Tone::plain ? html
                               : coloured(colours().of(tone), qs(report::symbolOf(tone))) + "&nbsp;" + html;
}

QString link(const QString& target, const QString& html) {
    return "<a style='text-decoration:none; color:" + colours().of(Tone::accent).name() + "' href='" +
           target + "'>" + html + "</a>";
}

QString copyTarget(const QString& text) {
    return "copy:" + text.toUtf8().toHex();
}

QString paragraph(const QString& html) {
    return "<p style='margin:2px 0'>" + html + "</p>";
}

QString htmlOf(const Phrase& phrase) {
    QString html;
    for (const auto& span : phrase.spans()) {
        html += span.isHost ? link("host:" + QByteArray::fromStdString(span.text).toHex(), escaped(span.text))
                            : escaped(span.text);
    }
    return html;
}

QString htmlOf(const Remark& given, bool withCopy) {
    const auto remark = inWindowWords(given);
    if (remark.tone == Tone::plain) {
        return paragraph(coloured(colours().soft, htmlOf(remark.text)));
    }
    const auto copy = link(copyTarget(qs(remark.text.text())), "<span style='font-size:11px'>Copy</span>");
    return paragraph(marked(remark.tone, htmlOf(remark.text)) +
                     (withCopy ? "&nbsp;&nbsp;" + copy : QString()));
}

QString htmlOf(const Facts& facts) {
    QStringList parts;
    for (const auto& fact : facts.items) {
        // In a line, a fact wraps as a whole if it is short.
        const bool keepsTogether =
            facts.layout == Facts::Layout::inLine && fact.label.size() + fact.value.size() < 40;
        const auto shown = [&](const std::string& text) {
            return keepsTogether ? escaped(text).replace(' ', "&nbsp;") : escaped(text);
        };
        parts << coloured(colours().soft, shown(fact.label)) + "&nbsp;" + shown(fact.value);
    }
    return parts.empty()
               ? ""
               : paragraph(parts.join(facts.layout == Facts::Layout::list ? "<br>" : " &nbsp;&nbsp; "));
}

QString htmlOf(const Tally& tally) {
    return htmlOf(Facts{"", tally.counts});
}

QString htmlOf(const Figure& /*figure*/) {
    return {};
}

QString htmlOf(const Table& whole) {
    const auto table = whole.shownTo(Audience::people);
    if (table.rows == 0) {
        return {};
    }
    QString head;
    std::vector<QString> rows(table.rows);
    for (const auto& column : table.columns) {
        bool numeric = false;
        for (std::size_t row = 0; row < table.rows; ++row) {
            const auto value = column.cell(row);
            const auto* term = value.as<Term>();
            const auto* phrase = value.as<Phrase>();
            numeric = numeric || value.number();
            rows[row] += (value.number() ? "<td align=right>" : "<td>") +
                         (phrase != nullptr ? htmlOf(*phrase)
                                            : marked(term != nullptr ? term->tone : Tone::plain,
                                                     escaped(value.text(column.decimals)))) +
                         "</td>";
        }
        head += (numeric ? "<td align=right>" : "<td>") + coloured(colours().soft, escaped(column.title)) +
                "</td>";
    }
    QString html = table.title.empty() ? ""
                                       : "<p style='margin:6px 0 0 0'>" +
                                             coloured(colours().soft, escaped(table.title)) + "</p>";
    html += "<table width='100%' cellspacing=0 cellpadding=2 style='margin:4px 0'><tr bgcolor='" +
            colours().window.name() + "'>" + head + "</tr>";
    for (const auto& row : rows) {
        html += "<tr>" + row + "</tr>";
    }
    return html + "</table>";
}

QString htmlOf(const Quote& quote) {
    const auto name = std::string_view(quote.path).substr(quote.path.find_last_of('/') + 1);
    const auto target = QString("line:%1,%2").arg(indexOf(quote.evidence.source)).arg(quote.evidence.line);
    return "<table width='100%' cellspacing=0 cellpadding=5 style='margin:4px 0' bgcolor='" +
           colours().window.name() + "'><tr><td>" +
           link(target, escaped(name) + ":" + QString::number(quote.evidence.line)) +
           "<br><span style=\"font-size:10px; font-family:'" + monospaceFont().families().join("','") +
           "'\">" + escaped(shortened(trim(quote.text), 220)) + "</span></td></tr></table>";
}

QString copyLink(const QString& text, const QString& label) {
    return "<td align=right style='white-space:nowrap'>" + link(copyTarget(text), label) + "</td>";
}

QString htmlOf(const Listing& listing) {
    static const QRegularExpression endOfCommand("(?<!\\\\)\n");
    static const auto fixedWidth =
        "<td width='100%' style=\"white-space:pre-wrap; font-size:11px; font-family:'" +
        monospaceFont().families().join("','") + "'\">";
    const auto whole = qs(trim(listing.text));
    const auto lines = whole.split(endOfCommand);
    // The lines of JSON and the like are of use only together.
    const bool areCommands = !whole.startsWith('{') && !whole.startsWith('[');
    QString html = "<table width='100%' cellspacing=0 cellpadding=2 style='margin:6px 0 2px 0'><tr><td "
                   "width='100%' style='font-weight:600'>" +
                   escaped(listing.title) + "</td>" +
                   (areCommands && lines.size() == 1 ? "<td></td>" : copyLink(whole + "\n", "Copy all")) +
                   "</tr>";
    for (const auto& line : areCommands ? lines : QStringList{whole}) {
        const bool isCommand = areCommands && !line.trimmed().isEmpty() && !line.trimmed().startsWith('#');
        html += "<tr bgcolor='" + colours().window.name() + "'>" + fixedWidth + line.toHtmlEscaped() +
                "</td>" + (isCommand ? copyLink(line, "Copy") : "<td></td>") + "</tr>";
    }
    return html + "</table>";
}

/// Underlines with dots the terms that meaningOf() explains, and gives each its explanation as a tooltip.
void markJargon(QTextDocument& document) {
    static const QRegularExpression word("(?<![\\w./:=-])(?:[A-Z]{3,4}|[pqz]|busbw)(?![\\w/=-])");
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    for (auto block = document.begin(); block.isValid(); block = block.next()) {
        for (const auto& match : word.globalMatch(block.text())) {
            const auto meaning = meaningOf(match.captured().toStdString());
            cursor.setPosition(block.position() + static_cast<int>(match.capturedStart()));
            cursor.setPosition(block.position() + static_cast<int>(match.capturedEnd()),
                               QTextCursor::KeepAnchor);
            // Quoted lines and commands have a font of their own.
            if (!meaning.empty() && !cursor.charFormat().isAnchor() &&
                !cursor.charFormat().fontFamilies().toStringList().contains("Menlo")) {
                QTextCharFormat explained;
                explained.setUnderlineStyle(QTextCharFormat::DotLine);
                explained.setUnderlineColor(colours().soft);
                explained.setToolTip(plainTooltip(meaning));
                cursor.mergeCharFormat(explained);
            }
        }
    }
    cursor.endEditBlock();
}

} // namespace

SectionView::SectionView(QWidget* parent) : QTextBrowser(parent) {
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(0);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        if (url.scheme() == "host") {
            emit hostClicked(QByteArray::fromHex(url.path().toLatin1()).toStdString());
        } else if (url.scheme() == "copy") {
            copyAndTell(QString::fromUtf8(QByteArray::fromHex(url.path().toLatin1())), this);
        } else {
            emit quoteClicked({idAt<SourceId>(url.path().section(',', 0, 0).toULongLong()),
                               url.path().section(',', 1).toULongLong()});
        }
    });
}

void SectionView::fitToText(int mostLines) {
    mostLines_ = mostLines;
    fitHeight();
}

void SectionView::holdHeight(bool held) {
    held_ = held;
    fitHeight();
}

void SectionView::fitHeight() {
    constexpr int lineHeight = 17;
    if (mostLines_ > 0 && !held_ && !property(plots::Enlarger::squeezedProperty).toBool()) {
        const auto wanted =
            html_.isEmpty() ? 0 : static_cast<int>(std::ceil(document()->size().height())) + 1;
        setFixedHeight(std::min(wanted, (mostLines_ * lineHeight) + 3));
    }
}

void SectionView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    fitHeight();
}

void SectionView::setSections(std::vector<Section> sections) {
    sections_ = std::move(sections);
    present();
}

void SectionView::present() {
    QString html;
    for (const auto& section : sections_) {
        if (!section.title.empty()) {
            html += QString("<p style='margin:%1px 0 3px 0; font-weight:600'>").arg(html.isEmpty() ? 0 : 14) +
                    escaped(section.title) + "</p>";
        }
        for (const auto& block : section.blocks) {
            html +=
                std::visit(Overloaded{[this](const Remark& remark) { return htmlOf(remark, offersCopy_); },
                                      [](const auto& each) { return htmlOf(each); }},
                           block);
        }
    }
    if (html != html_) {
        const int position = verticalScrollBar()->value();
        setHtml(html_ = html);
        markJargon(*document());
        fitHeight();
        verticalScrollBar()->setValue(position);
    }
}

void SectionView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::StyleChange) {
        present();
    }
}

} // namespace faultline::views
