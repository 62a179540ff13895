#include "core/ingest/read_source.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/command_lines.h"
#include "core/ingest/detect.h"
#include "core/ingest/format.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/joboutput/place_reader.h"
#include "core/ingest/joboutput/recognition.h"
#include "core/ingest/limits.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/sensors/sensor_origin.h"
#include "core/store/sqlite.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

constexpr std::size_t largestSample = std::size_t{16} << 20U;

void giveUp(Source& source, SourceStatus status, std::string_view cause) {
    source.status = status;
    source.warnings.insert(source.warnings.begin(), fmt::format("{}: {}", source.path, cause));
}

/// A table with a column for each sensor of a large cluster has lines of a megabyte.
std::size_t sizeOfSample(PeekStream& text) {
    constexpr int leastLines = 8;
    const auto isTooShort = [](std::string_view head, std::size_t size) {
        return head.size() >= size && head.find_first_of("{[") > 8 &&
               head.find('\0') == std::string_view::npos && std::ranges::count(head, '\n') < leastLines;
    };
    // Detectors take seconds on one huge line, so only what may be a table gets a larger sample.
    const auto start = text.peek(detectedBytes).substr(0, 4096);
    const bool mayBeTable = !hasControlBytes(start) && start.find_first_of(",;\t ") != std::string_view::npos;
    // The second command of a capture may come after a whole log.
    auto size = commandsIn(start).empty() ? detectedBytes : largestSample;
    while (mayBeTable && size < largestSample && isTooShort(text.peek(size), size)) {
        size *= 2;
    }
    return size;
}

/// The sample for the detectors, after any NUL bytes that logrotate's copytruncate left at a log's start.
std::string_view startOf(PeekStream& text) {
    auto size = sizeOfSample(text);
    while (size < maxLineBytes / 2 && text.peek(size).size() >= size &&
           text.peek(size).find_first_not_of('\0') > size / 2) {
        size *= 2;
    }
    const auto head = text.peek(size);
    return head.substr(size > detectedBytes ? std::min(head.find_first_not_of('\0'), head.size() - 1) : 0);
}

Detected detectIn(FileText& content, const Origin& origin, const ReadOptions& options) {
    auto& text = content.text();
    auto detected = detectFormat(startOf(text), options, content.isBinary());
    detected.isJobOutput = detected.format != nullptr && detected.format->isJobOutput;
    if (!detected.isJobOutput && containerInPath(origin.path) && options.format.empty() &&
        !content.isBinary() && !trim(detected.sample.text()).empty()) {
        const auto* tool = detected.format;
        const bool isOfTool = tool != nullptr && !tool->isLog() && !isTableOfAnything(tool->name);
        return isOfTool ? Detected{detected.sample, tool, !tool->hasSections}
                        : Detected{{startOf(text), options}, &jobOutputFormat, true};
    }
    // A section of another file is one command's output.
    if (origin.pathHost || !mayBeJobOutput(detected.format, options) ||
        (content.isBinary() && contains(startOf(text), std::string(1, '\0')))) {
        return detected;
    }
    const auto* before = text.peek(0).data();
    const auto* format = detected.format;
    const auto asJob = recogniseJobOutput(text.peek(largestSample), origin.innerPath(), format, options);
    if (asJob == AsJobOutput::only) {
        return {{startOf(text), options}, &jobOutputFormat, true};
    }
    // Peeking further may have moved the text that the sample points into.
    if (text.peek(0).data() != before) {
        detected = {{startOf(text).substr(0, detected.sample.raw().size()), options, detected.sample.relay()},
                    format};
    }
    detected.isJobOutput = asJob == AsJobOutput::also;
    return detected;
}

std::string_view whyUnread(std::string_view head, bool binary) {
    if (trim(head).empty()) {
        return "the file is empty";
    }
    if (head.starts_with("\xD0\xCF\x11\xE0")) {
        return "it is an Office file of the old kind, or one with a password: save a workbook as .xlsx or "
               "CSV";
    }
    if (head.starts_with("SQLite format 3")) {
        return "it is a case or another database, not a data file: open a case by itself";
    }
    return binary ? "it is not text"
                  : "its format is not one that Faultline knows; `faultline formats` lists them";
}

void dateByPath(Records& records, Time date) {
    for (auto& series : records.measurements) {
        for (auto& reading : series.readings) {
            reading.time = reading.time.value_or(date);
        }
    }
    for (auto& run : records.ncclRuns) {
        run.time = run.time.value_or(date);
    }
}

std::string readWhole(ByteStream& text) {
    std::string whole;
    while (text.appendTo(whole)) {
        if (whole.size() > maxDocumentBytes) {
            throw Damage(Damage::Kind::corrupt, "it is larger than " + formatBytes(maxDocumentBytes));
        }
    }
    return whole;
}

/// These formats can be valid and empty: a healthy or idle cluster has nothing to list and may have no
/// topology, and a bundle's manifest may have no failed command.
bool mayBeEmpty(const Format& format) {
    static constexpr std::array all = {&sacctFormat,      &sacctJsonFormat,     &sacctmgrEventsFormat,
                                       &sinfoFormat,      &slurmTopologyFormat, &slurmTopologyYamlFormat,
                                       &collectionFormat, &kubernetesFormat};
    return std::ranges::count(all, &format) > 0;
}

/// A job's output stays that, though the tool's output in it is of no use.
void addPlaces(Parse& file, PlaceReader& places) {
    if (auto& source = file.source(); !source.usable()) {
        source.format = jobOutputFormat.name;
        source.status = SourceStatus::ok;
        source.warnings.clear();
        source.skippedLines = 0;
        source.needsColumns = false;
        static_cast<RecordBuilder&>(file) = {};
    }
    places.finish(file);
}

/// `places` is null unless the file is a job's output.
Content parseAs(const Format& format, Parse& file, PlaceReader* places) {
    auto& source = file.source();
    auto& lines = file.lines();
    try {
        if (format.parse != nullptr) {
            format.parse(file);
        }
        source.records = countRecords(file.records) + file.sections.size();
        const bool isSoundlyEmpty = source.records == 0 && mayBeEmpty(format) && source.skippedLines == 0 &&
                                    format.detect(file.sample());
        const bool hasData = source.records + file.records.attributes.size() + file.records.fabric.size() > 0;
        if (!hasData && !format.isLog() && !isSoundlyEmpty) {
            giveUp(source, SourceStatus::failed, fmt::format("read as {}, it holds no data", format.title));
        }
    } catch (const store::CaseError&) {
        throw;
    } catch (const Parse::Refused&) {
        source.records = 0;
    } catch (const Error& error) {
        giveUp(source, SourceStatus::failed, error.what());
    }
    lines.skipToEnd();
    source.lines = lines.count();
    if (places != nullptr) {
        addPlaces(file, *places);
    }
    if (source.usable() && source.skippedLines > 0) {
        source.status = SourceStatus::partial;
    }
    if (const auto& damage = lines.damage()) {
        const bool salvaged = source.usable() && source.lines > 0 && damage->kind == Damage::Kind::cut;
        source.provenance.cut = salvaged ? damage->what() : "";
        giveUp(source, salvaged ? SourceStatus::partial : SourceStatus::failed,
               salvaged ? fmt::format("{}; the {} before that were read", damage->what(),
                                      counted(source.lines, "line"))
                        : damage->what());
    }
    return {std::move(file.records), std::move(file.sections)};
}

Content readAs(const Detected& detected, Source& source, const Origin& origin, ByteStream& text,
               LineReader::Keep keep) {
    const auto& format = *detected.format;
    source.format = source.options.patterns.empty() ? format.name : source.options.patterns[0].name;
    auto whole = format.rewrite != nullptr ? readWhole(text) : "";
    if (format.rewrite != nullptr) {
        format.rewrite(whole);
    }
    PieceStream rewritten(std::move(whole));
    std::optional<PlaceReader> places;
    if (detected.isJobOutput) {
        keep = [store = std::move(keep), reader = &places.emplace(source.id, containerInPath(source.path))](
                   LineNumber first, std::string_view lines) {
            if (store) {
                store(first, lines);
            }
            reader->read(first, lines);
        };
    }
    LineReader lines(format.rewrite != nullptr ? rewritten : text, std::move(keep));
    Parse file(source, detected.sample, lines, hostOfPath(origin));
    return parseAs(format, file, places ? &*places : nullptr);
}

/// A pasted terminal names the node in its prompt.
void takeHostFromPrompt(std::string_view head, ReadOptions& options) {
    if (const auto commands = commandsIn(head.substr(0, 4096)); options.host.empty() && !commands.empty()) {
        options.host = commands.front().host;
    }
}

void reportShortfalls(Source& source) {
    for (const auto& shortfall : source.provenance.pulled ? std::span(source.provenance.pulled->shortfalls)
                                                          : std::span<std::string>()) {
        source.status = SourceStatus::partial;
        source.warnings.push_back(fmt::format("{}: this is a partial answer: {}", source.path, shortfall));
    }
}

void reportBlankedSecrets(Source& source, const FileText& content) {
    if (source.usable() || source.kept) {
        source.blankedSecrets += content.blankedSecrets();
    }
    if (source.blankedSecrets > 0) {
        source.warnings.push_back(
            fmt::format("{}: {} blanked", source.path, counted(source.blankedSecrets, "secret")));
    }
}

} // namespace

std::uint64_t countRecords(const Records& records) {
    std::uint64_t count = 0;
    forEachPlainList(records, [&](const auto& list) { count += list.size(); });
    // A series counts as its readings, and a listing of a fabric as its ports. What a file says of its job
    // only adds detail to the records that it comes with, and so does what a check says of the parts.
    count -= records.measurements.size() + records.attributes.size() + records.fabric.size() +
             records.outputs.size() + records.rankPlaces.size() + records.kubernetesNodes.size();
    const bool isInventory = count == 0 && records.measurements.empty() && records.telemetry.empty();
    count += isInventory ? records.attributes.size() : 0;
    for (const auto& listing : records.checks.empty() && records.telemetry.empty()
                                   ? std::span(records.fabric)
                                   : std::span<const FabricListing>()) {
        count += std::max({listing.links.size(), listing.counted.size(), std::size_t{1}});
    }
    for (const auto& series : records.measurements) {
        count += series.readings.size();
    }
    for (const auto* sensors : {&records.telemetry.sensors, &records.telemetry.others}) {
        for (const auto& sensor : *sensors) {
            count += sensor.samples.times.size();
        }
    }
    return count;
}

Content readSource(Source& source, const Origin& origin, FileText& content, Keep keep, const Keeper& keeper) {
    auto& text = content.text();
    const auto detected = detectIn(content, origin, source.options);
    const auto& sample = detected.sample;
    const auto head = sample.raw();
    const auto* format = detected.format;
    const auto* pattern = format == &patternLogFormat ? patternFor(sample) : nullptr;
    source.options.patterns = pattern != nullptr ? std::vector{*pattern} : std::vector<LogPattern>();
    source.simulated = contains(sample.text().substr(0, 512), simulationMark);

    if (format != nullptr && !format->hasSections && !format->isJobOutput) {
        takeHostFromPrompt(head, source.options);
    }

    const bool keepsOnlySections = format != nullptr && format->hasSections && !detected.isJobOutput;
    Content read;
    try {
        if (format == nullptr) {
            giveUp(source, SourceStatus::skipped, whyUnread(head, content.isBinary()));
            if (keep == Keep::always) {
                LineReader lines(text, keeper(detected));
                lines.skipToEnd();
                source.lines = lines.count();
            } else {
                content.skipToEnd();
            }
        } else {
            read = readAs(detected, source, origin, text,
                          keepsOnlySections && keep != Keep::always ? LineReader::Keep() : keeper(detected));
        }
    } catch (const Damage& damage) {
        source.warnings.clear();
        giveUp(source, SourceStatus::failed, damage.what());
    }
    source.kept = keep == Keep::always || (source.usable() && !keepsOnlySections);
    source.hash = content.blankedSecrets() > 0 && (format != nullptr || source.kept) ? content.textHash()
                                                                                     : content.rawHash();
    source.bytes = content.bytes();
    source.provenance.location = source.needsColumns && !source.kept ? origin.location : "";
    reportBlankedSecrets(source, content);
    if (!source.usable()) {
        source.records = source.skippedLines = 0;
        return {};
    }
    reportShortfalls(source);
    if (source.date) {
        dateByPath(read.records, *source.date);
    }
    settleSensors(source, read.records, origin);
    // A column of blanked passwords must not become a level of the topology.
    std::erase_if(read.records.placements,
                  [](const Placement& place) { return place.group.starts_with("**"); });
    return read;
}

std::optional<Time> dateInPath(std::string_view path, const Zone& zone) {
    static const RE2 dated(
        R"((?:^|[^0-9A-Za-z])(20\d\d-\d\d-\d\d|20\d{6})(?:[-_.T ](\d\d)[-:h.]?(\d\d)[-:m.]?(\d\d)?s?Z?)?(?:$|[^0-9A-Za-z]))");
    // A scheduler's job number can look like a date.
    static const RE2 jobNumber(R"((?:^slurm-|\.)\d+(?:_\d+)?\.(?:out|err)|\.[oe]\d+$)");
    std::optional<Time> last;
    for (const auto part : split(path, '/')) {
        std::string day;
        std::string hour;
        std::string minute;
        std::string second;
        if (!RE2::PartialMatch(part, jobNumber) &&
            RE2::PartialMatch(part, dated, &day, &hour, &minute, &second)) {
            const auto clock = fmt::format(" {}:{}:{}", hour, minute, second.empty() ? "00" : second);
            for (const auto& text : {day, day + clock}) {
                if (const auto time = parseTime(text, {zone})) {
                    last = time;
                }
            }
        }
    }
    return last;
}

} // namespace faultline::ingest
