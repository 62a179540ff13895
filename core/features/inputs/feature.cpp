#include "core/features/inputs/feature.h"

#include "core/base/text.h"
#include "core/features/inputs/sources.h"
#include "core/features/settings.h"
#include "core/features/verdicts/coverage.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::inputs {
namespace {

Chapter::Content coverageChapter(const Request& request) {
    return {.sections = {verdicts::describe(verdicts::coverageFor(request))}};
}

Value::Record coverageData(const Request& request) {
    return {{"coverage", verdicts::coverageTable(verdicts::coverageFor(request)).records()}};
}

Chapter::Content inputsChapter(const Request& request) {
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

Value::Record inputsData(const Request& request) {
    const auto& chosen = request.settings.chosen();
    return {{"settings", Value::Record(chosen.begin(), chosen.end())},
            {"sources", sourceTable(request.snapshot->sources()).records()}};
}

constexpr std::array chapters = {
    Chapter{"coverage", "What the case covers", {}, coverageChapter, coverageData, false},
    Chapter{"inputs", "Settings and checksums", {}, inputsChapter, inputsData, false}};

} // namespace

constinit const Feature feature{.chapters = chapters};

} // namespace faultline::inputs
