// The text of a plan is two letters for each condition, its column and its test, and then two for any order.
#include "core/store/scan_plan.h"

#include "core/base/text.h"

#include <sqlite3.h>

namespace faultline::store {
namespace {

/// In place of a test's letter.
constexpr char listLetter = 'z';

char letterOf(std::size_t number) {
    return static_cast<char>('A' + number);
}
std::size_t numberOfLetter(char letter) {
    return static_cast<std::size_t>(letter - 'A');
}

bool holdsTimes(const DerivedTable& described, std::size_t column) {
    return described.columns.at(column).ends_with("COLLATE moment");
}

/// SQLite tests each row again, so `>` may pass as `>=`.
std::optional<TableScan::Test> testOf(unsigned char operation) {
    using enum TableScan::Test;
    switch (operation) {
    case SQLITE_INDEX_CONSTRAINT_EQ: return equal;
    case SQLITE_INDEX_CONSTRAINT_GT:
    case SQLITE_INDEX_CONSTRAINT_GE: return atLeast;
    case SQLITE_INDEX_CONSTRAINT_LT:
    case SQLITE_INDEX_CONSTRAINT_LE: return atMost;
    case SQLITE_INDEX_CONSTRAINT_LIKE: return like;
    case SQLITE_INDEX_CONSTRAINT_GLOB: return glob;
    case SQLITE_INDEX_CONSTRAINT_REGEXP: return regexp;
    default: return std::nullopt;
    }
}

Value conditionValue(sqlite3_value* value, bool isTime) {
    if (sqlite3_value_type(value) == SQLITE_INTEGER) {
        return sqlite3_value_int64(value);
    }
    if (sqlite3_value_type(value) != SQLITE_TEXT) {
        return {};
    }
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_value_text(value));
    const std::string text(bytes, static_cast<std::size_t>(sqlite3_value_bytes(value)));
    return isTime ? Value(parseTime(text)) : Value(text);
}

std::vector<Value> listValues(sqlite3_value* list, bool isTime) {
    std::vector<Value> values;
    sqlite3_value* value = nullptr;
    int code = sqlite3_vtab_in_first(list, &value);
    for (; code == SQLITE_OK && value != nullptr; code = sqlite3_vtab_in_next(list, &value)) {
        // Nothing equals NULL.
        if (sqlite3_value_type(value) != SQLITE_NULL) {
            values.push_back(conditionValue(value, isTime));
        }
    }
    if (code != SQLITE_OK && code != SQLITE_DONE) {
        fail("SQL: {}", sqlite3_errstr(code));
    }
    return values;
}

} // namespace

void choosePlan(const DerivedTable& described, const ScannedTable& table, sqlite3_index_info& plan) {
    std::string text;
    double share = 1;
    for (int at = 0; at < plan.nConstraint; ++at) {
        const auto& condition = plan.aConstraint[at];
        const auto column = static_cast<std::size_t>(condition.iColumn);
        const auto test = testOf(condition.op);
        if (condition.usable == 0 || condition.iColumn < 0 || !test ||
            table.shareLeftBy(column, *test) >= 1 ||
            !equalsIgnoringCase(sqlite3_vtab_collation(&plan, at),
                                holdsTimes(described, column) ? "moment" : "BINARY")) {
            continue;
        }
        share *= table.shareLeftBy(column, *test);
        // All the values of an IN come at once, and not in a scan each.
        const bool isList = sqlite3_vtab_in(&plan, at, 1) != 0;
        text += {letterOf(column), isList ? listLetter : letterOf(indexOf(*test))};
        plan.aConstraintUsage[at].argvIndex = static_cast<int>(text.size() / 2);
    }
    if (const auto* order = plan.aOrderBy; plan.nOrderBy == 1 && order->iColumn >= 0 &&
                                           table.canOrderBy(static_cast<std::size_t>(order->iColumn))) {
        text += {letterOf(static_cast<std::size_t>(order->iColumn)), letterOf(order->desc)};
        plan.orderByConsumed = 1;
    }
    plan.idxStr = sqlite3_mprintf("%s", text.c_str());
    plan.needToFreeIdxStr = 1;
    if (plan.idxStr == nullptr) {
        throw std::bad_alloc();
    }
    // Calling a whole scan dear makes SQLite scan once, and index the other side of a join.
    constexpr double rows = 1e6;
    plan.estimatedRows = static_cast<sqlite3_int64>(rows * share) + 1;
    plan.estimatedCost = (10 * rows * share) + 1000;
}

TableScan scanOf(const DerivedTable& described, std::string_view plan,
                 std::span<sqlite3_value* const> values) {
    TableScan scan;
    for (auto* value : values) {
        const auto column = numberOfLetter(plan.at(0));
        const bool isTime = holdsTimes(described, column);
        if (plan.at(1) == listLetter) {
            scan.conditions.push_back({column, TableScan::Test::equal, listValues(value, isTime)});
        } else {
            scan.conditions.push_back(
                {column, idAt<TableScan::Test>(numberOfLetter(plan.at(1))), {conditionValue(value, isTime)}});
        }
        plan.remove_prefix(2);
    }
    if (!plan.empty()) {
        scan.order = {numberOfLetter(plan.at(0)), numberOfLetter(plan.at(1)) != 0};
    }
    return scan;
}

} // namespace faultline::store
