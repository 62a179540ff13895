// What a reader needs to make the report again.
#include "core/base/text.h"
#include "core/features/verdicts/coverage.h"
#include "core/report/chapters.h"
#include "core/workbench/sources.h"

#include <fmt/format.h>

namespace faultline::report {
namespace {

Chapter coverageChapter(Workbench& workbench, const Request& request) {
    return {.sections = {verdicts::describe(verdicts::coverageOf(*workbench.verdicts().decide(request)))}};
}

Value::Record coverageData(Workbench& workbench, const Request& request) {
    return {{"coverage",
             verdicts::coverageTable(verdicts::coverageOf(*workbench.verdicts().decide(request))).records()}};
}

Chapter inputsChapter(Workbench& /*inquiry*/, const Request& request) {
    constexpr std::size_t mostListed = 1000;
    const auto& sources = request.snapshot->sources();
    Facts chosen{"Settings that differ from the defaults", {}, Facts::Layout::list};
    for (const auto& [key, value] : request.settings.chosen()) {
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

Value::Record inputsData(Workbench& /*inquiry*/, const Request& request) {
    const auto& chosen = request.settings.chosen();
    return {{"settings", Value::Record(chosen.begin(), chosen.end())},
            {"sources", sourceTable(request.snapshot->sources()).records()}};
}

} // namespace

const Part coveragePart{"coverage", "What the case covers", {}, coverageChapter, coverageData, false};
const Part inputsPart{"inputs", "Settings and checksums", {}, inputsChapter, inputsData, false};

} // namespace faultline::report
