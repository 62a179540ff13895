#include "core/report/pseudonyms/name_survey.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/report/pseudonyms/addresses.h"
#include "core/report/pseudonyms/name_columns.h"
#include "core/report/pseudonyms/name_text.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

namespace faultline::report {
namespace {

void keepName(NameSurvey& survey, const std::string& key, const NameSurvey::Name& name) {
    auto& kept = survey.names.try_emplace(key, name).first->second;
    // Of two spellings, the one in lower case is kept.
    if (std::tie(name.kind, kept.spelling) < std::tie(kept.kind, name.spelling)) {
        kept.kind = name.kind;
        kept.spelling = name.spelling;
    }
    kept.isDistinctive = kept.isDistinctive || name.isDistinctive;
}

void addMentions(NameSurvey& survey, const Mentions& mentions) {
    for (const auto& mention : mentions) {
        survey.add(mention.text, mention.kind, mention.isSure);
    }
}

/// A hash of the line without its numbers, times and addresses. The digits of "user5" and "run-5" count.
std::uint64_t hashWithoutNumbers(std::string_view line) {
    enum Class : std::uint8_t { other, digit, hexLetter, letter, joiner };
    static constexpr auto classes = [] {
        std::array<Class, 256> table{};
        for (std::size_t code = 0; code < table.size(); ++code) {
            const auto c = static_cast<char>(code);
            const auto isOneOf = [c](std::string_view all) { return all.find(c) != std::string_view::npos; };
            if (isDigit(c)) {
                table.at(code) = digit;
            } else if (isOneOf("-._")) {
                table.at(code) = joiner;
            } else if (isLetter(c) || c == '/') {
                table.at(code) = isOneOf("abcdefABCDEFxTZ") ? hexLetter : letter;
            }
        }
        return table;
    }();
    const auto classAt = [&](std::size_t at) {
        return at < line.size() ? classes[static_cast<unsigned char>(line[at])] : other;
    };
    // FNV-1a
    std::uint64_t hash = 0xcbf29ce484222325;
    for (std::size_t at = 0; at < line.size();) {
        auto end = at + 1;
        bool isNumber = classAt(at) == digit;
        for (; classAt(at) != other && classAt(end) != other; ++end) {
            isNumber = isNumber && classAt(end) != letter;
        }
        for (const char c : isNumber ? "0" : line.substr(at, end - at)) {
            hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
        }
        at = end;
    }
    return hash;
}

/// Some lines of one source: a thread's task.
struct LineRange {
    const Source* source = nullptr;
    LineNumber first = 1;
    LineNumber end = 1;
};

/// One thread's share of a survey.
class LineSurveyor {
public:
    explicit LineSurveyor(const Snapshot& snapshot) : snapshot_(&snapshot), seen_(std::size_t{1} << 20U) {}

    void read(const LineRange& range) {
        const auto& source = *range.source;
        const NameColumns columns(*snapshot_, source);
        const bool isJobRecord = nameRules().jobFormats.contains(source.format);
        if (isJobRecord) {
            survey.jobRecords.insert(source.path);
        }
        if (isJobRecord || !columns.empty()) {
            survey.listings.insert(source.path);
        }
        std::shared_ptr<const TextChunk> chunk;
        for (auto number = range.first; number < range.end; ++number) {
            if (const Evidence place{source.id, number}; !chunk || !chunk->holds(place)) {
                chunk = snapshot_->textAt(place);
                if (!chunk || !chunk->holds(place)) {
                    return;
                }
            }
            const auto raw = withoutLineEnd(chunk->rawLine(number));
            const auto converted = isAscii(raw) ? std::string() : toUtf8(raw);
            const auto line = converted.empty() ? raw : std::string_view(converted);
            addMentions(survey, columns.mentionsIn(line, number));
            readLine(line, isJobRecord);
        }
    }

    NameSurvey survey;

private:
    void readLine(std::string_view line, bool isJobRecord) {
        // Most lines differ from an earlier one only in their numbers, of which only addresses are names.
        const auto hash = hashWithoutNumbers(line) + (isJobRecord ? 1 : 0);
        if (std::exchange(seen_[(hash >> 20U) % seen_.size()], hash) == hash) {
            for (const auto address : addressesIn(line)) {
                survey.add(address, NameKind::address);
            }
            return;
        }
        addMentions(survey, mentionsIn(line, *snapshot_));
        if (isJobRecord) {
            addMentions(survey, mentionsInJobRecord(line));
        }
    }

    const Snapshot* snapshot_;
    std::vector<std::uint64_t> seen_;
};

NameSurvey surveyLines(const Snapshot& snapshot) {
    constexpr std::uint64_t linesInTask = 250'000;
    std::vector<LineRange> ranges;
    for (const auto& source : snapshot.sources()) {
        for (std::uint64_t first = 1; source.kept && first <= source.lines; first += linesInTask) {
            ranges.push_back(
                {&source, static_cast<LineNumber>(first), static_cast<LineNumber>(first + linesInTask)});
        }
    }
    NameSurvey survey;
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    parallelFor(std::min(coreCount(), ranges.size()), [&](std::size_t) {
        LineSurveyor surveyor(snapshot);
        for (auto at = next++; at < ranges.size(); at = next++) {
            surveyor.read(ranges[at]);
        }
        const std::scoped_lock lock(mutex);
        survey.merge(surveyor.survey);
    });
    return survey;
}

/// Adds the folders above the imported ones as one name, since all their words may be common: /mnt/data/logs.
void addOuterFolders(NameSurvey& survey, std::span<const Source> sources) {
    const auto parentOf = [](std::string_view path) { return path.substr(0, path.rfind('/')); };
    std::map<std::string_view, std::string_view> sharedByTop;
    for (const auto& source : sources) {
        if (const std::string_view path = source.path; path.starts_with('/')) {
            auto& shared =
                sharedByTop.try_emplace(path.substr(0, path.find('/', 1)), parentOf(path)).first->second;
            while (!path.starts_with(shared) || !path.substr(shared.size()).starts_with('/')) {
                shared = parentOf(shared);
            }
        }
    }
    for (const auto& [top, shared] : sharedByTop) {
        const auto folder = parentOf(shared);
        if (std::ranges::count(folder, '/') > 1 && !nameRules().systemFolders.contains(folder)) {
            keepName(survey, lower(folder), {std::string(folder), NameKind::folder, true});
        }
    }
}

/// Topology groups may hold names, since any column of a table, such as the owner, can be made a level.
void addGroups(NameSurvey& survey, const Snapshot& snapshot) {
    const auto& topology = snapshot.topology();
    for (const auto& group : topology.groups()) {
        survey.addText(group.name, snapshot);
        if (const auto kind = nameRules().kindUnder(topology.levels()[group.level])) {
            survey.add(std::string_view(group.name).substr(0, group.name.find('@')), *kind);
        }
    }
}

NameSurvey surveyCase(const Snapshot& snapshot) {
    auto survey = surveyLines(snapshot);
    for (const auto& job : snapshot.records().jobs) {
        survey.add(job.user, NameKind::user);
        survey.add(job.name, NameKind::job);
    }
    for (const auto& host : snapshot.records().hosts) {
        survey.addText(host, snapshot);
    }
    addGroups(survey, snapshot);
    addOuterFolders(survey, snapshot.sources());
    for (const auto& source : snapshot.sources()) {
        survey.addPath(source.path, snapshot);
        for (const auto& warning : source.warnings) {
            survey.addText(warning, snapshot);
        }
    }
    return survey;
}

} // namespace

void NameSurvey::add(std::string_view name, NameKind kind, bool isSure) {
    constexpr std::size_t longestName = 1000;
    // sacct ends a name that it cut short with a plus.
    name = trim(name.substr(0, name.find_last_not_of('+') + 1));
    const auto key = lower(name);
    if (const auto known = names.find(key);
        known != names.end() && known->second.kind == kind && known->second.spelling == name) {
        return;
    }
    const auto& rules = nameRules();
    const bool isNumber =
        kind != NameKind::address &&
        (key.starts_with("0x") || key.find_first_not_of("0123456789.-") == std::string::npos);
    if (isNumber || kind == NameKind::encoded || name.size() > longestName || wordsIn(name).empty() ||
        (kind != NameKind::word && rules.noNames.contains(key))) {
        return;
    }
    // The words of a path in a message mostly appear in other messages too, so they are never distinctive.
    const bool isDistinctive = kind != NameKind::word && rules.isDistinctive(name, kind);
    if (isSure || (isDistinctive && !rules.hasOnlyCommonWords(name))) {
        keepName(*this, key, {std::string(name), kind, isDistinctive});
    }
    // The "acme" of "hpc.acme.org" names the site as well as the whole does.
    if (const auto labels = split(name, '.'); kind == NameKind::domain && isSure && labels.size() > 1) {
        const auto owner =
            labels.end()[labels.size() > 2 && rules.secondDomains.contains(labels.end()[-2]) ? -3 : -2];
        if (owner.size() > 3 && rules.isDistinctive(owner, NameKind::word)) {
            keepName(*this, lower(owner), {std::string(owner), NameKind::word, true});
        }
    }
}

void NameSurvey::addText(std::string_view text, const Snapshot& snapshot) {
    for (const auto line : split(text, '\n')) {
        addMentions(*this, mentionsIn(line, snapshot));
    }
}

void NameSurvey::addPath(std::string_view path, const Snapshot& snapshot) {
    addText(path, snapshot);
    for (const auto& [word, kind, isSure] : mentionsInPath(path)) {
        keepName(*this, lower(word), {std::string(word), kind, nameRules().isDistinctive(word, kind)});
    }
    const auto addPart = [&](std::string_view part) {
        // A single common word could be part of any sentence, so only parts with several words are added.
        if (const auto all = wordsIn(part); all.size() > 1 && !nameRules().hasOnlyToolWords(part)) {
            const auto start = part.find(all.front());
            part = part.substr(start, part.rfind(all.back()) + all.back().size() - start);
            keepName(*this, lower(part), {std::string(part), NameKind::path, true});
        }
    };
    for (const auto part : split(path, '/')) {
        const auto start = static_cast<std::size_t>(part.data() - path.data());
        addPart(path.substr(start));
        addPart(path.substr(0, start));
        addPart(contains(part, " ") && nameRules().hasOnlyCommonWords(part) ? "" : part);
    }
}

void NameSurvey::merge(const NameSurvey& other) {
    for (const auto& [key, name] : other.names) {
        keepName(*this, key, name);
    }
    listings.insert(other.listings.begin(), other.listings.end());
    jobRecords.insert(other.jobRecords.begin(), other.jobRecords.end());
}

std::shared_ptr<const NameSurvey> surveyNames(const std::shared_ptr<const Snapshot>& snapshot) {
    // Cached, since a report, its key and each preview need it. The weak pointer lets a closed case go.
    static std::mutex mutex;
    static std::weak_ptr<const Snapshot> surveyed;
    static std::shared_ptr<const NameSurvey> survey;
    const std::scoped_lock lock(mutex);
    if (surveyed.lock() != snapshot) {
        survey = std::make_shared<const NameSurvey>(surveyCase(*snapshot));
        surveyed = snapshot;
    }
    return survey;
}

} // namespace faultline::report
