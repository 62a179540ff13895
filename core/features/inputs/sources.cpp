#include "core/features/inputs/sources.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace faultline {

std::vector<std::string> notesOn(const Source& source) {
    std::vector<std::string> notes;
    for (const auto& warning : source.warnings) {
        const auto rest = std::string_view(warning).substr(
            warning.starts_with(source.path + ":") ? source.path.size() + 1 : 0);
        notes.push_back(rest.starts_with(' ') ? std::string(trim(rest)) : "line " + std::string(rest));
    }
    if (source.superseded) {
        notes.emplace_back("an earlier copy, kept as history");
    }
    return notes;
}

std::vector<Source> troubledFirst(std::vector<Source> sources) {
    std::ranges::stable_sort(sources, {}, [](const Source& source) {
        using enum SourceStatus;
        return std::tuple(source.status != failed, !source.needsColumns, source.status != partial,
                          source.status != skipped, source.status == duplicate, source.warnings.empty());
    });
    return sources;
}

std::string briefly(const Source& source) {
    if (source.needsColumns) {
        return "needs its columns assigned";
    }
    if (!source.usable()) {
        return source.warnings.empty() ? std::string(termOf(source.status).label) : notesOn(source).front();
    }
    return (source.superseded ? "earlier copy · " : "") + source.format + " · " +
           counted(source.records, "record") +
           (source.skippedLines > 0 ? " · " + counted(source.skippedLines, "line") + " skipped" : "");
}

Table sourceTable(std::vector<Source> sources) {
    const auto list = std::make_shared<const std::vector<Source>>(std::move(sources));
    const auto of = [list](auto describe) {
        return [list, describe](std::size_t row) -> Value { return describe((*list)[row]); };
    };
    using S = const Source&;
    return {
        "Sources",
        list->size(),
        {{"path", "File", of([](S s) { return s.path; })},
         {"format", "Read as", of([](S s) { return textOrNull(s.format); })},
         {"status", "Status", of([](S s) { return termOf(s.status); })},
         {"records", "Records", of([](S s) { return s.records; })},
         {"skipped_lines", "Skipped lines", of([](S s) { return s.skippedLines; })},
         {"warnings", "Warnings", of([](S s) { return Value::listOf(s.warnings); }), 0, Audience::programs},
         {"notes", "Notes", of([](S s) { return Value::listOf(notesOn(s)); }), 0, Audience::people},
         {"date", "Dated", of([](S s) { return s.date; }), 0, Audience::programs},
         {"bytes", "Bytes", of([](S s) { return s.bytes; }), 0, Audience::programs},
         {"xxh128", "XXH128", of([](S s) { return textOrNull(s.hash); }), 0, Audience::programs},
         {"blanked_secrets", "Blanked secrets", of([](S s) { return s.blankedSecrets; }), 0,
          Audience::programs},
         {"superseded", "Superseded", of([](S s) { return s.superseded; }), 0, Audience::programs},
         {"simulated", "Simulated", of([](S s) { return s.simulated; }), 0, Audience::programs},
         {"pulled", "Pulled",
          of([](S s) { return s.provenance.pulled ? toValue(*s.provenance.pulled) : Value(); }), 0,
          Audience::programs}}};
}

Table sourceText(const std::shared_ptr<const Snapshot>& snapshot, SourceId source) {
    const auto& file = snapshot->source(source);
    return {std::string(file.name()),
            file.kept ? file.lines : 0,
            {{"line", "Line", [](std::size_t row) { return row + 1; }},
             {"text", "Text",
              [snapshot, source](std::size_t row) { return snapshot->lineAt({source, row + 1}); }}}};
}

std::string summarise(std::span<const Source> sources) {
    std::map<SourceStatus, std::size_t> counts;
    for (const auto& source : sources) {
        ++counts[source.status];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts) {
        parts.push_back(formatNumber(static_cast<double>(count), 0).append(" ").append(termOf(status).label));
    }
    const auto blanked = std::transform_reduce(sources.begin(), sources.end(), std::uint64_t{0}, std::plus(),
                                               std::mem_fn(&Source::blankedSecrets));
    if (blanked > 0) {
        parts.push_back(counted(blanked, "secret") + " blanked");
    }
    return parts.empty() ? "no files" : join(parts, ", ");
}

std::string sizeOf(const Snapshot& snapshot) {
    const auto racks = snapshot.topology().racks().size();
    return counted(snapshot.nodeCount(), "node") + (racks > 0 ? " in " + counted(racks, "rack") : "");
}

} // namespace faultline
