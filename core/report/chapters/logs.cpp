#include "core/features/logs/present/describe.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

Chapter logsChapter(Inquiry& inquiry, const Question& question) {
    Progress unwatched;
    Chapter chapter{
        .sections = logs::describe(inquiry.selectLines(question, unwatched), inquiry.knownLines(question))};
    std::ranges::move(describe(inquiry.bookmarks(question)), std::back_inserter(chapter.sections));
    return chapter;
}

Value::Record logsData(Inquiry& inquiry, const Question& question) {
    Progress unwatched;
    const auto lines = inquiry.selectLines(question, unwatched);
    return {{"logs", Value::Record{{"count", lines->rows.size()},
                                   {"filter", question.lines.describe()},
                                   {"signatures", logs::knownTable(inquiry.knownLines(question)).records()},
                                   {"templates", logs::templateTable(lines, false).records()}}},
            {"bookmarks", bookmarkTable(inquiry.bookmarks(question)).records()}};
}

} // namespace

const Part logsPart{"logs", "Logs and bookmarks", page::logs, logsChapter, logsData};

} // namespace faultline::report
