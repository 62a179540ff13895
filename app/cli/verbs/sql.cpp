#include "core/workbench/sql.h"

#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/report/writers/terminal.h"

namespace faultline::cli {

int runSqlVerb(Call& call) {
    bool schema = false;
    call.flag("--schema", schema, "List the tables and their columns, in place of a query");
    Output output(call);
    Inputs inputs(call, "One *.faultline case, or files, folders and archives; and last, the query");
    call.parse();
    const auto sql = schema ? std::string(schemaQuery) : inputs.takeLast();
    if (!inputs.any()) {
        fail("sql needs a case and a query: faultline sql CASE 'SELECT count(*) FROM events'");
    }

    const auto opened = inputs.open(true);
    if (opened.request.scope != Scope()) {
        fail("a query sees the whole case: in place of --since, --until, --nodes or --rack, use WHERE");
    }
    InterruptibleProgress progress;
    auto table = runSql(opened.request.watchedBy(progress), sql, SIZE_MAX).table;
    if (output.isForPeople()) {
        print(report::toTerminal(table));
        return exitDone;
    }
    const auto asLists = [&] {
        Value::List columns;
        std::vector<Value::List> rows(table.rows);
        for (const auto& column : table.columns) {
            columns.emplace_back(column.key);
            for (std::size_t row = 0; row < table.rows; ++row) {
                rows[row].push_back(column.cell(row));
            }
        }
        return Value::Record{{"columns", std::move(columns)}, {"rows", Value::listOf(rows)}};
    };
    output.print({.json = asLists, .csv = [&] { return table; }});
    return exitDone;
}

} // namespace faultline::cli
