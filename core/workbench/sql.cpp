#include "core/workbench/sql.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/features/feature.h"
#include "core/store/console.h"

namespace faultline {

SqlAnswer runSql(const Request& request, std::string_view sql, std::size_t mostRows) {
    std::vector<store::DerivedTable> derived;
    for (const auto* feature : allFeatures()) {
        for (const auto& table : feature->tables) {
            const auto columns = split(table.columns, ',');
            derived.push_back({std::string(table.name),
                               {columns.begin(), columns.end()},
                               [&] { return table.rows(request); },
                               table.scanned != nullptr ? table.scanned(request) : nullptr});
        }
    }
    auto result =
        store::Console(request.documents->file(), std::move(derived)).run(sql, mostRows, *request.progress);
    std::vector<std::pair<std::string, std::string>> headings;
    headings.reserve(result.columns.size());
    for (const auto& name : result.columns) {
        headings.emplace_back(name, name);
    }
    return {tableOf("Result", headings, std::move(result.rows), asManyDecimalsAsNeeded), result.cut};
}

} // namespace faultline
