#include "core/report/writers/markdown.h"

#include "core/base/text.h"
#include "core/report/arrangement.h"
#include "core/report/writers/html.h"
#include "core/report/writers/terminal.h"

#include <fmt/format.h>

namespace faultline::report {
namespace {

/// On one line, and with no character left that could start markup, a link or a mention.
std::string markdownText(std::string_view text) {
    std::string safe;
    for (const char c : printable(text)) {
        if (c == '<' || c == '>' || c == '&') {
            safe += escapeHtml({&c, 1});
            continue;
        }
        safe += contains("\\`*_[]|~#$@", {&c, 1}) || (safe.empty() && contains("-+=", {&c, 1})) ? "\\" : "";
        safe += c;
    }
    return safe;
}

std::string markdownHeading(const std::string& title) {
    return title.empty() ? "" : "### " + markdownText(title) + "\n\n";
}

std::string fenced(std::string_view text) {
    std::string fence = "```";
    while (contains(text, fence)) {
        fence += '`';
    }
    std::string lines;
    for (const auto line : split(trim(text), '\n')) {
        lines += printable(line) + "\n";
    }
    return fence + "\n" + lines + fence + "\n\n";
}

std::string markdownOf(const Remark& remark) {
    std::string text = remark.tone == Tone::plain ? "" : std::string(symbolOf(remark.tone)) + " ";
    for (const auto& span : remark.text.spans()) {
        text += span.isHost ? "**" + markdownText(span.text) + "**" : markdownText(span.text);
    }
    return text + "\n\n";
}

std::string markdownOf(const Facts& facts) {
    std::string text;
    for (const auto& fact : facts.items) {
        text += fmt::format("- {}: {}{}\n", markdownText(fact.label), markdownText(fact.value),
                            fact.detail.empty() ? "" : " (" + markdownText(fact.detail) + ")");
    }
    return text.empty() ? "" : markdownHeading(facts.title) + text + "\n";
}

std::string markdownOf(const Tally& tally) {
    return markdownOf(Facts{"", tally.counts});
}

std::string markdownOf(const Table& whole) {
    const auto table = whole.shownTo(Audience::people);
    std::string head = "|";
    std::string rule = "|";
    std::vector<std::string> rows(table.rows, "|");
    for (const auto& column : table.columns) {
        bool numeric = false;
        for (std::size_t row = 0; row < table.rows; ++row) {
            const auto value = column.cell(row);
            const auto text = value.text(column.decimals);
            numeric = numeric || value.number();
            rows[row] += " " + (value.number() ? text : markdownText(text)) + " |";
        }
        head += " " + markdownText(column.title) + " |";
        rule += numeric ? "--:|" : "---|";
    }
    return rows.empty()
               ? ""
               : fmt::format("{}{}\n{}\n{}\n\n", markdownHeading(table.title), head, rule, join(rows, "\n"));
}

std::string markdownOf(const Figure& /*figure*/) {
    return {};
}

std::string markdownOf(const Quote& quote) {
    return fenced(fmt::format("{}:{}: {}", quote.path, quote.evidence.line, shortened(quote.text, 400)));
}

std::string markdownOf(const Listing& listing) {
    return markdownHeading(listing.title) + fenced(listing.text);
}

/// Empty for a section of figures.
std::string markdownOf(const Section& section) {
    std::string text;
    for (const auto& block : section.blocks) {
        text += std::visit([](const auto& each) { return markdownOf(each); }, block);
    }
    return text.empty() ? "" : "## " + markdownText(section.title) + "\n\n" + text;
}

} // namespace

std::string toMarkdown(const Report& report) {
    auto text = "# " + markdownText(report.title) + "\n\n" + markdownOf(Facts{"", report.about}) +
                (report.simulated ? fmt::format("**{}**\n\n", simulatedNotice) : "");
    const auto arranged = arrange(report);
    for (const auto& part : arranged.summary) {
        text +=
            markdownOf(part.section) + (part.more.empty() ? "" : "*" + markdownText(part.more) + ".*\n\n");
    }
    for (const auto& section : arranged.evidence) {
        text += markdownOf(section);
    }
    return text;
}

} // namespace faultline::report
