#include "core/report/writers/html.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/report/arrangement.h"

#include <fmt/format.h>

namespace faultline::report {
namespace {

std::string_view classOf(Tone tone) {
    return std::array<std::string_view, 7>{"plain", "good", "notice", "warning", "bad", "unknown", "accent"}
        .at(indexOf(tone));
}

std::string marked(Tone tone, const std::string& html) {
    return tone == Tone::plain
               ? html
               : fmt::format(R"(<span class="mark {}">{}</span>{})", classOf(tone), symbolOf(tone), html);
}

std::string htmlOf(const Phrase& phrase) {
    std::string html;
    for (const auto& span : phrase.spans()) {
        html += span.isHost ? "<b>" + escapeHtml(span.text) + "</b>" : escapeHtml(span.text);
    }
    return html;
}

std::string htmlOf(const Remark& remark) {
    return "<p>" + marked(remark.tone, htmlOf(remark.text)) + "</p>\n";
}

std::string htmlOf(const Tally& tally) {
    std::string html = R"(<div class="tally">)";
    for (const auto& fact : tally.counts) {
        html += fmt::format("<div><span>{}</span><strong>{}</strong><small>{}</small></div>",
                            marked(fact.tone, escapeHtml(fact.label)), escapeHtml(fact.value),
                            escapeHtml(fact.detail));
    }
    return html + "</div>\n";
}

std::string heading(const std::string& title) {
    return title.empty() ? "" : "<h3>" + escapeHtml(title) + "</h3>";
}

std::string htmlOf(const Facts& facts) {
    std::string html;
    for (const auto& fact : facts.items) {
        html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", marked(fact.tone, escapeHtml(fact.label)),
                            escapeHtml(fact.value));
    }
    return html.empty() ? ""
                        : fmt::format("{}<dl class=\"{}\">{}</dl>\n", heading(facts.title),
                                      facts.layout == Facts::Layout::list ? "list" : "inline", html);
}

/// A time, of 23 characters, stays on one line. A bound such as "<0.001" lines up with the numbers.
std::string_view styleOfCell(const Value& value, std::string_view text) {
    if (value.number() || (text.starts_with('<') && parseNumber(text.substr(1)))) {
        return R"( class="number")";
    }
    if (text.size() > 44) {
        return R"( class="long")";
    }
    return text.size() > 23 ? R"( class="wraps")" : "";
}

std::string htmlOf(const Table& whole) {
    constexpr std::size_t longestCell = 2000;
    const auto table = whole.shownTo(Audience::people);
    if (table.rows == 0) {
        return {};
    }
    std::vector<bool> numeric(table.columns.size());
    std::string body;
    for (std::size_t row = 0; row < table.rows; ++row) {
        body += "<tr>";
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const auto value = table.columns[column].cell(row);
            const auto* term = value.as<Term>();
            const auto text = value.text(table.columns[column].decimals);
            numeric[column] = numeric[column] || value.number();
            body += fmt::format(
                "<td{}>{}</td>", styleOfCell(value, text),
                marked(term != nullptr ? term->tone : Tone::plain, escapeHtml(shortened(text, longestCell))));
        }
        body += "</tr>\n";
    }
    std::string head;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        head += fmt::format(R"(<th{} title="{}">{}</th>)", numeric[column] ? R"( class="number")" : "",
                            escapeHtml(table.columns[column].help), escapeHtml(table.columns[column].title));
    }
    return fmt::format(
        "{}<div class=\"scroll\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n",
        heading(table.title), head, body);
}

std::string htmlOf(const Quote& quote) {
    return fmt::format("<pre><small>{}:{}</small>\n{}</pre>\n", escapeHtml(quote.path), quote.evidence.line,
                       escapeHtml(shortened(quote.text, 400)));
}

std::string htmlOf(const Listing& listing) {
    return heading(listing.title) + "<pre>" + escapeHtml(trim(listing.text)) + "</pre>\n";
}

std::string base64(std::string_view bytes) {
    static constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const auto group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t byte = 0; byte < 3; ++byte) {
            bits = (bits << 8U) | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
        }
        for (std::size_t digit = 0; digit < 4; ++digit) {
            text += digit <= group.size() ? alphabet[(bits >> (18 - (6 * digit))) & 0x3FU] : '=';
        }
    }
    return text;
}

std::string htmlOf(const Figure& figure, const FigurePainter& painter, bool inSummary) {
    return painter ? fmt::format("<img{} alt=\"{}\" src=\"data:image/png;base64,{}\">",
                                 inSummary || isWide(figure) ? " class=wide" : "", escapeHtml(figure.title),
                                 base64(painter(figure, inSummary)))
                   : "";
}

std::string htmlOf(const Section& section, const FigurePainter& painter, bool inSummary) {
    std::string html;
    for (const auto& block : section.blocks) {
        html +=
            std::visit(Overloaded{[&](const Figure& figure) { return htmlOf(figure, painter, inSummary); },
                                  [](const auto& other) { return htmlOf(other); }},
                       block);
    }
    // Without a painter, a section of figures has nothing to show.
    return html.empty() && inSummary ? "" : fmt::format("<h2>{}</h2>\n{}", escapeHtml(section.title), html);
}

std::string summaryAsHtml(std::span<const Arrangement::Part> parts, const FigurePainter& painter) {
    std::string html;
    for (const auto& part : parts) {
        const auto more = part.rest
                              ? fmt::format(R"(<a href="#s{}">{}</a>)", *part.rest, escapeHtml(part.more))
                              : escapeHtml(part.more);
        html += fmt::format("<section{}>{}{}</section>\n",
                            part.place == SummaryPart::Place::conclusion ? " class=conclusion" : "",
                            htmlOf(part.section, painter, true),
                            more.empty() ? "" : "<p class=more>" + more + "</p>");
    }
    return html.empty() ? "" : "<div class=summary>\n" + html + "</div>\n";
}

} // namespace

std::string escapeHtml(std::string_view text) {
    std::string html;
    html.reserve(text.size());
    for (const char c : text) {
        switch (c) {
        case '&': html += "&amp;"; break;
        case '<': html += "&lt;"; break;
        case '>': html += "&gt;"; break;
        case '"': html += "&quot;"; break;
        case '\'': html += "&#39;"; break;
        default: html += c;
        }
    }
    return html;
}

std::string_view symbolOf(Tone tone) {
    return std::array<std::string_view, 7>{"", "●", "◆", "▲", "✖", "○", "■"}.at(indexOf(tone));
}

std::string toHtml(const Report& report, const FigurePainter& painter) {
    const auto arranged = arrange(report);
    auto body = summaryAsHtml(arranged.summary, painter);
    std::string contents;
    std::string evidence;
    for (std::size_t number = 0; number < arranged.evidence.size(); ++number) {
        const auto& section = arranged.evidence[number];
        contents += fmt::format("<li><a href=\"#s{}\">{}</a></li>\n", number, escapeHtml(section.title));
        evidence +=
            fmt::format("<section id=\"s{}\">{}</section>\n", number, htmlOf(section, painter, false));
    }
    if (arranged.hasContents) {
        body += fmt::format("<nav id=contents><h2>The evidence</h2>\n<ol>\n{}</ol></nav>\n", contents);
        evidence += "<a class=back href=\"#contents\">Contents</a>\n";
    }
    return fmt::format(
        R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style></head><body>
<header><small>Faultline report</small><h1>{0}</h1>
{2}{3}</header>
{4}{5}</body></html>
)",
        escapeHtml(report.title), catalog::resource("report.css"), htmlOf(Facts{"", report.about}),
        report.simulated ? fmt::format("<p class=simulated>{}</p>", simulatedNotice) : "", body, evidence);
}

} // namespace faultline::report
