#include "core/features/logs/present/describe.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

Chapter logsChapter(Workbench& workbench, const Request& request) {
    Progress unwatched;
    Chapter chapter{
        .sections = logs::describe(workbench.selectLines(request, unwatched), workbench.knownLines(request))};
    std::ranges::move(describe(workbench.bookmarks(request)), std::back_inserter(chapter.sections));
    return chapter;
}

Value::Record logsData(Workbench& workbench, const Request& request) {
    Progress unwatched;
    const auto lines = workbench.selectLines(request, unwatched);
    return {{"logs", Value::Record{{"count", lines->rows.size()},
                                   {"filter", request.lines.describe()},
                                   {"signatures", logs::knownTable(workbench.knownLines(request)).records()},
                                   {"templates", logs::templateTable(lines, false).records()}}},
            {"bookmarks", bookmarkTable(workbench.bookmarks(request)).records()}};
}

} // namespace

const Part logsPart{"logs", "Logs and bookmarks", page::logs, logsChapter, logsData};

} // namespace faultline::report
