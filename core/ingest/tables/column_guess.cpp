#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace {

constexpr std::size_t profiledRows = 500;

/// What the first cells of a column look like.
struct Profile {
    std::size_t filled = 0;
    std::size_t numbers = 0;
    std::size_t wholeNumbers = 0;
    std::size_t times = 0;
    std::size_t outcomes = 0;
    std::set<std::string_view> distinct;

    bool numeric() const { return numbers * 2 > filled; }
    bool repeats() const { return distinct.size() < filled; }
};

Profile profileOf(const TableReader& table, std::size_t column) {
    const bool mayBeTime =
        plainName(table.columns()[column]) == "time" || roleOfHeading(table.columns()[column]) == "time";
    Profile profile;
    for (const auto& row : table.sample()) {
        const auto cell = row.cell(column);
        if (isMissing(cell) || namesSummaryRow(row.cell(0))) {
            continue;
        }
        profile.numbers += parseQuantity(cell, DecimalMark::unknown) ? 1 : 0;
        profile.wholeNumbers += allDigits(cell) || isUnknownPlace(cell) ? 1 : 0;
        profile.outcomes += !isDigit(cell[0]) && parseOutcome(cell) ? 1 : 0;
        profile.times += mayBeTime && readsAsTime(cell) ? 1 : 0;
        profile.distinct.insert(cell);
        if (++profile.filled == profiledRows) {
            break;
        }
    }
    return profile;
}

/// "value", a fixed role, a level's name, or empty for a column that is left out.
std::string roleOfColumn(const std::string& heading, const Profile& profile) {
    const auto role = roleOfHeading(heading);
    const auto parts = splitHeading(heading);
    if (profile.times * 2 > profile.filled) {
        return "time";
    }
    if (role == "gpu" && !profile.numeric() && profile.distinct.size() <= 3 && profile.filled > 3 &&
        contains(*profile.distinct.begin(), " ")) {
        return "sku"; // "NVIDIA H100", not an index
    }
    if (!role.empty()) {
        return role == "time" || profile.filled == 0 ? "" : std::string(role);
    }
    if (parts.gpu || (profile.outcomes * 2 > profile.filled && contains(lower(heading), "thermal"))) {
        return profile.numbers > 0 || profile.filled == 0 || profile.outcomes > 0 ? "value" : "";
    }
    const bool isCount = profile.wholeNumbers == profile.numbers && parts.unit.empty();
    if (namesPlace(heading) || (namesTopologyLevel(heading) && (!profile.numeric() || isCount))) {
        return plainName(heading);
    }
    return profile.numeric() && !namesBookkeeping(heading) ? "value" : "";
}

std::vector<std::string> columnsWith(const ColumnGuess& guess, std::string_view role) {
    return mapped(filtered(guess.map, [&](const auto& each) { return each.role == role; }),
                  [](const auto& each) { return each.column; });
}

std::string doubtAbout(const ColumnGuess& guess, const Profile& node, bool hasLevels) {
    if (columnsWith(guess, "node").empty()) {
        return "no column is clearly the node";
    }
    for (const std::string_view role : {"node", "gpu", "time", "metric"}) {
        if (const auto rivals = columnsWith(guess, role); rivals.size() > 1) {
            return fmt::format("more than one column could be the {} ({})", role, join(rivals, ", "));
        }
    }
    const bool hasPlaceholder = std::ranges::any_of(node.distinct, isUnknownPlace);
    if (node.numeric() && (hasPlaceholder || (hasLevels && node.repeats()))) {
        return fmt::format("the column '{}' holds numbers that may not tell the nodes apart",
                           columnsWith(guess, "node")[0]);
    }
    return {};
}

/// Finds a column such as a message size, which differs between one node's rows and has the same values for
/// every node. Taking such rows for repeats would average different tests.
std::string hiddenDimension(const TableReader& table, const ColumnGuess& guess) {
    const auto& columns = table.columns();
    std::vector<bool> isKey(columns.size());
    for (const auto& [role, name] : guess.map) {
        for (const auto part : role == "value" ? std::vector<std::string_view>() : split(name, '+')) {
            if (const auto found = std::ranges::find(columns, part); found != columns.end()) {
                isKey[static_cast<std::size_t>(found - columns.begin())] = true;
            }
        }
    }
    std::map<std::string, std::vector<const TableReader::Row*>> alike;
    for (const auto& row : table.sample()) {
        std::string key;
        for (std::size_t column = 0; column < columns.size(); ++column) {
            key.append(isKey[column] ? row.cell(column) : "").append(isKey[column] ? "\n" : "");
        }
        alike[key].push_back(&row);
    }
    for (std::size_t column = 0;
         column < columns.size() && alike.size() > 1 && alike.size() < table.sample().size(); ++column) {
        std::set<std::string_view> all;
        std::size_t most = 0;
        for (const auto& [key, rows] : alike) {
            std::set<std::string_view> own;
            std::ranges::transform(rows, std::inserter(own, own.end()),
                                   [&](const auto* row) { return row->cell(column); });
            most = std::max(most, own.size());
            all.merge(own);
        }
        const auto parts = splitHeading(columns[column]);
        const bool measures = parts.gpu || directionOf(parts.metric, parts.unit);
        if (most > 1 && all.size() == most && !measures && !namesRepeat(columns[column])) {
            return columns[column];
        }
    }
    return {};
}

/// A column of times of day belongs with the column of dates.
void joinClockToDate(const TableReader& table, ColumnGuess& guess) {
    const auto date = std::ranges::find(guess.map, "time", &Assignment::role);
    const auto clock = std::ranges::find(guess.unused, "time", plainName);
    if (date != guess.map.end() && clock != guess.unused.end()) {
        const auto column =
            static_cast<std::size_t>(std::ranges::find(table.columns(), *clock) - table.columns().begin());
        if (parseTime("2000-01-01 " + std::string(table.sample().front().cell(column)))) {
            date->column += "+" + *clock;
            guess.unused.erase(clock);
        }
    }
}

} // namespace

ColumnGuess guessColumns(const TableReader& table) {
    ColumnGuess guess;
    std::vector<std::string> groupings;
    Profile node;
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        const auto& heading = table.columns()[column];
        auto profile = profileOf(table, column);
        if (auto role = roleOfColumn(heading, profile); !role.empty()) {
            if (role == "node") {
                node = std::move(profile);
            }
            guess.map.push_back({std::move(role), heading});
        } else if (profile.filled > 0) {
            const bool groups =
                profile.repeats() && !namesBookkeeping(heading) && isLevelRole(plainName(heading));
            (groups ? groupings : guess.unused).push_back(heading);
        }
    }
    const auto values = columnsWith(guess, "value");
    const bool hasLevels =
        std::ranges::any_of(guess.map, [](const auto& given) { return isLevelRole(given.role); });
    // In a table of topology, every column that groups the nodes is a level, whatever its name.
    for (const auto& heading : groupings) {
        if (hasLevels && values.empty()) {
            guess.map.push_back({plainName(heading), heading});
        } else {
            guess.unused.push_back(heading);
        }
    }
    joinClockToDate(table, guess);
    guess.doubt = doubtAbout(guess, node, hasLevels);
    if (!guess.doubt.empty()) {
        // A preview must not offer the very guess that is in doubt.
        std::erase_if(guess.map, [](const Assignment& given) { return given.role == "node"; });
    } else if (const auto dimension = values.empty() ? "" : hiddenDimension(table, guess);
               !dimension.empty()) {
        guess.doubt = fmt::format(
            "a node's rows differ in '{}', which may name a GPU (role gpu) or a test (role metric)",
            dimension);
    }
    if (guess.doubt.empty() && values.empty() && !hasLevels) {
        guess.doubt = "no column holds numbers, and none is clearly a level of the topology";
    }
    if (guess.doubt.empty() && !values.empty() &&
        guess.unused.size() > std::max<std::size_t>(5, values.size() / 2)) {
        guess.doubt = "so many of its columns are not measurements that it may be a table of something else";
    }
    return guess;
}

bool isLevelRole(std::string_view role) {
    return std::ranges::count(words("node gpu value time end cause metric unit sku uuid serial bus"), role) ==
           0;
}

bool isUnknownPlace(std::string_view cell) {
    return isMissing(cell) || cell == "-1" || cell == "-1.0";
}

std::optional<bool> parseOutcome(std::string_view cell) {
    const auto word = lower(cell);
    if (word == "pass" || word == "passed" || word == "ok" || word == "success") {
        return true;
    }
    return word == "fail" || word == "failed" || word == "failure" ? std::optional(false) : std::nullopt;
}

} // namespace faultline::ingest
