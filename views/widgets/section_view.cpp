#include "views/widgets/section_view.h"

#include "core/base/text.h"
#include "core/report/writers/html.h"
#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QEvent>
#include <QScrollBar>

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

QString htmlOf(const Remark& remark) {
    return paragraph(remark.tone == Tone::plain ? coloured(colours().soft, htmlOf(remark.text))
                                                : marked(remark.tone, htmlOf(remark.text)));
}

QString htmlOf(const Facts& facts) {
    QStringList parts;
    for (const auto& fact : facts.items) {
        parts << coloured(colours().soft, escaped(fact.label)) + "&nbsp;" + escaped(fact.value);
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

QString htmlOf(const Listing& listing) {
    return "<p style='margin:8px 0 2px 0; font-weight:600'>" + escaped(listing.title) +
           "</p><p style=\"margin:0; white-space:pre-wrap; font-size:11px; font-family:'" +
           monospaceFont().families().join("','") + "'\">" + escaped(trim(listing.text)) + "</p>";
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
        } else {
            emit quoteClicked({idAt<SourceId>(url.path().section(',', 0, 0).toULongLong()),
                               url.path().section(',', 1).toULongLong()});
        }
    });
}

void SectionView::makeOneLine() {
    setFixedHeight(38);
    setLineWrapMode(QTextEdit::NoWrap);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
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
            html += std::visit([](const auto& each) { return htmlOf(each); }, block);
        }
    }
    if (html != html_) {
        const int position = verticalScrollBar()->value();
        setHtml(html_ = html);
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
