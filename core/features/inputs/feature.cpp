#include "core/features/inputs/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/inputs/sources.h"
#include "core/features/settings.h"
#include "core/features/verdicts/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::inputs {
namespace {

Chapter::Content coverageChapter(const Request& request) {
    return {.sections = {verdicts::describe(verdicts::coverageFor(request))}};
}

Value::Record coverageData(const Request& request) {
    return {{"coverage", verdicts::coverageTable(verdicts::coverageFor(request)).records()}};
}

Table changedSettings(const Settings& settings) {
    std::vector<Value::List> rows;
    for (const auto& [key, value] : settings.chosen()) {
        if (value != findSetting(key)->fallback) {
            rows.push_back({key, value});
        }
    }
    return tableOf("Settings that differ from the defaults", {{"key", "Setting"}, {"value", "Value"}},
                   std::move(rows));
}

Table sourcesWithChecksums(std::vector<Source> sources) {
    auto files = sourceTable(troubledFirst(std::move(sources)));
    for (auto& column : files.columns) {
        column.audience = column.key == "xxh128"
                              ? Audience::everyone
                              : (column.key == "skipped_lines" ? Audience::programs : column.audience);
    }
    return files;
}

Table sourcesByFormat(std::span<const Source> sources) {
    std::map<std::string_view, std::vector<Source>> byFormat;
    for (const auto& source : sources) {
        byFormat[source.format].push_back(source);
    }
    auto rows = mapped(byFormat, [](const auto& entry) {
        const auto& alike = entry.second;
        return Value::List{entry.first.empty() ? "not recognised" : entry.first, summarise(alike),
                           sumOf(alike, &Source::records), alike[0].path};
    });
    std::ranges::stable_sort(rows, std::greater(), [](const Value::List& row) { return row[2].number(); });
    return tableOf("Files by format, the most records first",
                   {{"format", "Read as"}, {"files", "Files"}, {"records", "Records"}, {"path", "Such as"}},
                   std::move(rows), 0);
}

/// It takes a page or so, however many files there are.
Chapter::Content inputsChapter(const Request& request) {
    constexpr std::size_t mostListed = 12;
    constexpr std::size_t mostFormats = 20;
    constexpr std::size_t mostTroubled = 8;
    const auto& sources = request.snapshot->sources();
    const auto settings = changedSettings(request.settings);
    const auto files = sourcesWithChecksums(sources);
    const bool listsAll = sources.size() <= mostListed;
    Section section{
        "Settings and inputs",
        {settings.cutTo(mostFormats),
         Remark{Tone::plain,
                fmt::format("Files: {}. {}Each checksum is xxh128sum's, of the uncompressed content{}.",
                            summarise(sources),
                            listsAll ? "" : "The xlsx and JSON reports list every file with its checksum. ",
                            std::ranges::any_of(sources, &Source::blankedSecrets)
                                ? " with its secrets blanked"
                                : "")}}};
    if (listsAll) {
        section.blocks.emplace_back(files);
    } else {
        auto troubled = sourceTable(troubledFirst(filtered(sources, [](const Source& source) {
            return source.status != SourceStatus::ok || !source.warnings.empty();
        })));
        troubled.title = "Files with a fault or a warning, worst first";
        section.blocks.insert(section.blocks.end(),
                              {sourcesByFormat(sources).cutTo(mostFormats), troubled.cutTo(mostTroubled)});
    }
    return {.sections = {std::move(section)}, .tables = {settings, files}};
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
