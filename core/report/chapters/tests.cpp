// The acceptance tests: outliers, NCCL and bisections.
#include "core/features/outliers/present/sections.h"
#include "core/features/outliers/present/tables.h"
#include "core/report/chapters.h"

namespace faultline::report {
namespace {

Chapter outliersChapter(Inquiry& inquiry, const Question& question) {
    constexpr std::size_t mostSheets = 20;
    const auto result = inquiry.outliers(question);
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

Value::Record outliersData(Inquiry& inquiry, const Question& question) {
    return {{"tests", outliers::toValue(inquiry.outliers(question))}};
}

Chapter ncclChapter(Inquiry& inquiry, const Question& question) {
    const auto diagnosis = inquiry.nccl(question);
    return {.sections = nccl::describe(diagnosis, gemmLookup(inquiry.outliers(question)), true),
            .tables = {nccl::runTable(diagnosis)}};
}

Value::Record ncclData(Inquiry& inquiry, const Question& question) {
    return {{"nccl", nccl::toValue(inquiry.nccl(question), gemmLookup(inquiry.outliers(question)))}};
}

Chapter bisectionChapter(Inquiry& inquiry, const Question& question) {
    Chapter chapter;
    for (const auto& bisection : inquiry.bisections(question)) {
        chapter.sections.push_back(bisect::describe(bisection, true));
    }
    return chapter;
}

Value::Record bisectionData(Inquiry& inquiry, const Question& question) {
    Value::List bisections;
    for (const auto& bisection : inquiry.bisections(question)) {
        bisections.emplace_back(bisect::toValue(*bisection));
    }
    return {{"bisections", std::move(bisections)}};
}

} // namespace

const Part outliersPart{"outliers", "Outliers", page::outliers, outliersChapter, outliersData};
const Part ncclPart{"nccl", "NCCL diagnosis", page::nccl, ncclChapter, ncclData};
const Part bisectionPart{"bisection", "Bisections", page::bisection, bisectionChapter, bisectionData};

} // namespace faultline::report
