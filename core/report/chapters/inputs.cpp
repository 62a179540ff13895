// What a reader needs to make the report again.
#include "core/features/verdicts/coverage.h"
#include "core/workbench/sources.h"
#include "core/base/text.h"
#include "core/report/chapters.h"

#include <fmt/format.h>

namespace faultline::report {
namespace {

Chapter coverageChapter(Inquiry& inquiry, const Question& question) {
    return {.sections = {verdicts::describe(verdicts::coverageOf(*inquiry.verdicts().decide(question)))}};
}

Value::Record coverageData(Inquiry& inquiry, const Question& question) {
    return {{"coverage",
             verdicts::coverageTable(verdicts::coverageOf(*inquiry.verdicts().decide(question))).records()}};
}

Chapter inputsChapter(Inquiry& /*inquiry*/, const Question& question) {
    constexpr std::size_t mostListed = 1000;
    const auto& sources = question.snapshot->sources();
    Facts chosen{"Settings that differ from the defaults", {}, Facts::Layout::list};
    for (const auto& [key, value] : question.settings.chosen()) {
        if (value != findSetting(key)->fallback) {
            chosen.items.push_back({key, shortened(value, 2000)});
        }
    }
    auto files = sourceTable(troubledFirst(sources));
    for (auto& column : files.columns) {
        column.audience = column.key == "xxh128"
                              ? Audience::everyone
                              : (column.key == "skipped_lines" ? Audience::programs : column.audience);
    }
    Section section{
        "Settings and inputs",
        {std::move(chosen),
         Remark{Tone::plain,
                fmt::format(
                    "Files: {}. Each checksum is xxh128sum's, of the uncompressed content{}.{}",
                    summarise(sources),
                    std::ranges::any_of(sources, &Source::blankedSecrets) ? " with its secrets blanked" : "",
                    sources.size() > mostListed ? " The xlsx and JSON reports list them all." : "")},
         files.slice(0, mostListed)}};
    return {.sections = {std::move(section)}, .tables = {std::move(files)}};
}

Value::Record inputsData(Inquiry& /*inquiry*/, const Question& question) {
    const auto& chosen = question.settings.chosen();
    return {{"settings", Value::Record(chosen.begin(), chosen.end())},
            {"sources", sourceTable(question.snapshot->sources()).records()}};
}

} // namespace

const Part coveragePart{"coverage", "What the case covers", {}, coverageChapter, coverageData, false};
const Part inputsPart{"inputs", "Settings and checksums", {}, inputsChapter, inputsData, false};

} // namespace faultline::report
