// The acceptance tests: outliers, NCCL and bisections.
#include "core/features/outliers/present/sections.h"
#include "core/features/outliers/present/tables.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

Chapter outliersChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostSheets = 20;
    const auto result = workbench.outliers(request);
    Chapter chapter{.sections = outliers::describe(result, outliers::Depth::report)};
    if (result.tests.size() > mostSheets) {
        chapter.tables.push_back(outliers::subjectTable(result));
        return chapter;
    }
    for (const auto& test : result.tests) {
        chapter.tables.emplace_back(outliers::subjectTable(test)).title = test->fleet->title();
    }
    return chapter;
}

Value::Record outliersData(Workbench& workbench, const Request& request) {
    return {{"tests", outliers::toValue(workbench.outliers(request))}};
}

Chapter ncclChapter(Workbench& workbench, const Request& request) {
    const auto diagnosis = workbench.nccl(request);
    return {.sections = nccl::describe(diagnosis, gemmLookup(workbench.outliers(request)), true),
            .tables = {nccl::runTable(diagnosis)}};
}

Value::Record ncclData(Workbench& workbench, const Request& request) {
    return {{"nccl", nccl::toValue(workbench.nccl(request), gemmLookup(workbench.outliers(request)))}};
}

Chapter bisectionChapter(Workbench& workbench, const Request& request) {
    Chapter chapter;
    for (const auto& bisection : workbench.bisections(request)) {
        chapter.sections.push_back(bisect::describe(bisection, true));
    }
    return chapter;
}

Value::Record bisectionData(Workbench& workbench, const Request& request) {
    Value::List bisections;
    for (const auto& bisection : workbench.bisections(request)) {
        bisections.emplace_back(bisect::toValue(*bisection));
    }
    return {{"bisections", std::move(bisections)}};
}

} // namespace

const Part outliersPart{"outliers", "Outliers", page::outliers, outliersChapter, outliersData};
const Part ncclPart{"nccl", "NCCL diagnosis", page::nccl, ncclChapter, ncclData};
const Part bisectionPart{"bisection", "Bisections", page::bisection, bisectionChapter, bisectionData};

} // namespace faultline::report
