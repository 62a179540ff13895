#include "core/present/table.h"

#include "core/base/ranges.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

namespace faultline {

struct Table::Ranking {
    std::string title;
    /// The rows, those to keep first.
    std::vector<std::size_t> order;
    /// How many there were before any cut.
    std::size_t total = 0;
    /// The title does not say which rows are kept.
    bool keepsFirst = false;
};

Table Table::shownTo(Audience audience) const {
    Table shown = *this;
    std::erase_if(shown.columns, [&](const Column& column) {
        return column.audience != Audience::everyone && column.audience != audience;
    });
    return shown;
}

Table Table::slice(std::size_t first, std::size_t count) const {
    std::vector<std::size_t> chosen(std::min(count, rows - std::min(first, rows)));
    std::iota(chosen.begin(), chosen.end(), first);
    return pick(std::move(chosen));
}

Table Table::pick(std::vector<std::size_t> chosen) const {
    const auto order = std::make_shared<const std::vector<std::size_t>>(std::move(chosen));
    Table part = *this;
    part.rows = order->size();
    part.ranking = nullptr;
    for (auto& column : part.columns) {
        column.cell = [order, cell = column.cell](std::size_t row) { return cell((*order)[row]); };
    }
    if (ref) {
        part.ref = [order, whole = ref](std::size_t row) { return whole((*order)[row]); };
    }
    return part;
}

Table Table::ranked(std::string titleWhenCut, std::vector<std::size_t> order) const {
    Table table = *this;
    const auto total = order.size();
    table.ranking =
        std::make_shared<const Ranking>(Ranking{std::move(titleWhenCut), std::move(order), total});
    return table;
}

Table Table::rankedFromEnd(std::string titleWhenCut) const {
    return ranked(std::move(titleWhenCut), sortedIndexes(rows, std::greater(), std::identity()));
}

Table Table::cutTo(std::size_t most) const {
    if (rows <= most) {
        return *this;
    }
    auto kept =
        ranking ? *ranking : Ranking{title, sortedIndexes(most, std::less(), std::identity()), rows, true};
    kept.order.resize(std::min(most, kept.order.size()));
    auto chosen = kept.order;
    std::ranges::sort(chosen);
    for (auto& row : kept.order) {
        row = static_cast<std::size_t>(std::ranges::lower_bound(chosen, row) - chosen.begin());
    }
    auto part = pick(std::move(chosen));
    const auto share = fmt::format("{} of {}", Value(part.rows).text(0), Value(kept.total).text(0));
    if (kept.title.empty()) {
        part.title = "The first " + share;
    } else if (part.rows == kept.total) {
        part.title = kept.title;
    } else {
        part.title = fmt::format("{} ({}{})", kept.title, kept.keepsFirst ? "the first " : "", share);
    }
    part.ranking = std::make_shared<const Ranking>(std::move(kept));
    return part;
}

Value Table::record(std::size_t row) const {
    Value::Record fields;
    fields.reserve(columns.size());
    for (const auto& column : columns) {
        if (column.audience != Audience::people) {
            fields.emplace_back(column.key, column.cell(row));
        }
    }
    return fields;
}

Value Table::records() const {
    return mapped(std::views::iota(std::size_t{0}, rows), [&](std::size_t row) { return record(row); });
}

std::string sparkline(std::span<const std::uint32_t> counts) {
    static constexpr std::array bars = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const std::uint64_t most = counts.empty() ? 1 : std::max(std::ranges::max(counts), 1U);
    std::string text;
    for (const std::uint64_t count : counts) {
        text += bars.at(((count * (bars.size() - 1)) + most - 1) / most);
    }
    return text;
}

Table stacked(std::string title, std::vector<Table> parts) {
    Table whole{std::move(title), 0, parts.empty() ? std::vector<Column>() : parts[0].columns};
    std::vector<std::size_t> ends;
    ends.reserve(parts.size());
    for (const auto& part : parts) {
        ends.push_back(whole.rows += part.rows);
    }
    const auto shared = std::make_shared<const std::vector<Table>>(std::move(parts));
    for (std::size_t column = 0; column < whole.columns.size(); ++column) {
        whole.columns[column].cell = [shared, ends, column](std::size_t row) {
            const auto end = std::ranges::upper_bound(ends, row);
            const auto& part = (*shared)[static_cast<std::size_t>(end - ends.begin())];
            return part.columns.at(column).cell(row - (*end - part.rows));
        };
    }
    return whole;
}

Table tableOf(std::string title, const std::vector<std::pair<std::string, std::string>>& headings,
              std::vector<Value::List> rows, int decimals) {
    Table table{std::move(title), rows.size()};
    const auto cells = std::make_shared<const std::vector<Value::List>>(std::move(rows));
    for (const auto& [key, heading] : headings) {
        const auto column = table.columns.size();
        table.columns.push_back(
            {key, heading, [cells, column](std::size_t row) { return (*cells)[row].at(column); }, decimals});
    }
    return table;
}

} // namespace faultline
