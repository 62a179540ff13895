#include "core/report/writers/terminal.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::report {
namespace {

std::string factsInLine(std::span<const Fact> facts) {
    std::vector<std::string> parts;
    for (const auto& fact : facts) {
        parts.push_back(fmt::format("{}: {}{}", fact.label, fact.value,
                                    fact.detail.empty() ? "" : " (" + fact.detail + ")"));
    }
    return printable(join(parts, "   ")) + "\n";
}

std::string factsAsText(const Facts& facts) {
    if (facts.items.empty() || facts.layout == Facts::Layout::inLine) {
        return facts.items.empty() ? "" : factsInLine(facts.items);
    }
    std::string text;
    for (const auto& fact : facts.items) {
        text += factsInLine({&fact, 1});
    }
    return text;
}

std::string listingAsText(const Listing& listing) {
    auto text = "\n# " + printable(listing.title) + "\n";
    for (const auto line : split(trim(listing.text), '\n')) {
        text += printable(line) + "\n";
    }
    return text;
}

} // namespace

std::string toTerminal(const Table& table) {
    const auto shown = table.shownTo(Audience::people);
    std::vector<std::string> lines(shown.rows + 1);
    for (const auto& column : shown.columns) {
        std::vector<std::string> cells{column.title};
        bool numeric = false;
        bool textual = false;
        for (std::size_t row = 0; row < shown.rows; ++row) {
            const auto value = column.cell(row);
            (value.number() || value.isNull() ? numeric : textual) = true;
            cells.push_back(printable(value.text(column.decimals)));
        }
        const auto width = characterCount(std::ranges::max(cells, {}, characterCount));
        for (std::size_t row = 0; row < cells.size(); ++row) {
            const std::string padding(width - characterCount(cells[row]), ' ');
            lines[row] += (numeric && !textual ? padding + cells[row] : cells[row] + padding) + "  ";
        }
    }
    std::string text;
    for (const auto& line : lines) {
        text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
    }
    return text;
}

std::string toTerminal(std::span<const Section> sections) {
    std::string text;
    for (const auto& section : sections) {
        text += fmt::format("{}== {} ==\n", text.empty() || text.ends_with("\n\n") ? "" : "\n",
                            printable(section.title));
        for (const auto& block : section.blocks) {
            text +=
                std::visit(Overloaded{
                               [](const Remark& remark) { return printable(remark.text.text()) + "\n"; },
                               [](const Tally& tally) { return factsInLine(tally.counts); },
                               [](const Facts& facts) { return factsAsText(facts); },
                               [&](const Table& table) {
                                   return table.rows == 0
                                              ? ""
                                              : fmt::format("{}{}\n{}\n", text.ends_with("\n\n") ? "" : "\n",
                                                            printable(table.title), toTerminal(table));
                               },
                               [](const Listing& listing) { return listingAsText(listing); },
                               [](const Figure&) { return std::string(); },
                               [](const Quote& quote) {
                                   return printable(fmt::format("{}:{}: {}", quote.path, quote.evidence.line,
                                                                shortened(quote.text, 300))) +
                                          "\n";
                               },
                           },
                           block);
        }
    }
    return text;
}

} // namespace faultline::report
