#include "core/report/pseudonyms/name_rules.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"
#include "core/report/pseudonyms/name_text.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::report {
namespace {

NameKind nameKindOf(std::string_view key) {
    using enum NameKind;
    static const std::map<std::string_view, NameKind> kinds = {
        {"user", user},       {"account", account},       {"job", job},
        {"machine", machine}, {"filesystem", fileSystem}, {"path", path},
        {"command", command}, {"encoded", encoded}};
    const auto found = kinds.find(key);
    if (found == kinds.end()) {
        fail("a name is a user, account, job, machine, filesystem, path, command or encoded, not '{}'", key);
    }
    return found->second;
}

std::shared_ptr<const RE2> compiledPlace(std::string pattern) {
    // Expands {name} to a pattern for a name, which may start with a Windows domain.
    RE2::GlobalReplace(&pattern, R"(\{name\})", R"((?:[A-Z]+\\\\)?[\\w\\xC3-\\xE1][\\w.\\x01\\x80-\\xE1-]*)");
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    auto regex = std::make_shared<const RE2>(pattern, options);
    if (!regex->ok()) {
        fail("a place's regex is faulty: {}", regex->error());
    }
    return regex;
}

NamePlace namePlaceOf(const Value& entry) {
    catalog::refuseUnknownKeys(entry, "regex names sure unless example finds");
    NamePlace place{.regex = compiledPlace(entry["regex"].text()),
                    .unless = entry["unless"].isNull() ? nullptr : compiledPlace(entry["unless"].text()),
                    .isSure = entry["sure"].as<bool>() != nullptr && *entry["sure"].as<bool>(),
                    .example = entry["example"].text(),
                    .finds = entry["finds"].text()};
    const auto names = entry["names"].text();
    std::ranges::transform(words(names), std::back_inserter(place.kinds), nameKindOf);
    if (place.kinds.empty() || std::ssize(place.kinds) != place.regex->NumberOfCapturingGroups()) {
        fail("`names` must have a word for each group of '{}'", entry["regex"].text());
    }
    return place;
}

void addWords(NameRules::Words& list, std::string_view text) {
    for (const auto word : words(text)) {
        list.insert(lower(word));
    }
}

void addNameRules(NameRules& rules, const Value& document) {
    std::string keys = "columns place";
    for (const auto& [key, list] : {std::pair{"no_names", &rules.noNames},
                                    {"job_formats", &rules.jobFormats},
                                    {"system_folders", &rules.systemFolders},
                                    {"library_folders", &rules.libraryFolders},
                                    {"top_domains", &rules.topDomains},
                                    {"other_top_domains", &rules.otherTopDomains},
                                    {"second_domains", &rules.secondDomains},
                                    {"public_domains", &rules.publicDomains},
                                    {"public_hosts", &rules.publicHosts},
                                    {"version_words", &rules.versionWords},
                                    {"tool_words", &rules.toolWords},
                                    {"tool_commands", &rules.toolCommands},
                                    {"vendor_words", &rules.vendorWords}}) {
        addWords(*list, document[key].text());
        keys.append(" ").append(key);
    }
    catalog::refuseUnknownKeys(document, keys);
    for (const auto& [kind, headings] : document["columns"].fields()) {
        const auto text = headings.text();
        for (const auto heading : words(text)) {
            rules.columns[lower(heading)] = nameKindOf(kind);
        }
    }
    std::ranges::transform(document["place"].items(), std::back_inserter(rules.places), namePlaceOf);
}

/// "rack12" and "10h00m" are as plain as "rack" and "10". "m1759" may be a project.
bool isListedOrNumber(std::string_view word, const NameRules::Words& list) {
    const auto lowerCase = lower(word);
    if (list.contains(lowerCase)) {
        return true;
    }
    const bool startsWithNumber = isNumeral(word[0]);
    if (startsWithNumber && lowerCase.find_first_not_of("0123456789abcdefx\x01") == std::string::npos) {
        return true;
    }
    for (std::size_t at = 0, end = 0; at < word.size(); at = end) {
        end = std::max(endOfRun(word, at), at + 1);
        const auto run = std::string_view(lowerCase).substr(at, end - at);
        const bool isUnit = startsWithNumber && run.size() <= 2;
        const bool isPlain = isUnit || (run.size() == 1 ? word.size() <= 3 : list.contains(run));
        if (!isNumeral(run[0]) && !isPlain) {
            return false;
        }
    }
    return true;
}

} // namespace

std::optional<NameKind> NameRules::kindUnder(std::string_view heading) const {
    for (const auto word : wordsIn(heading)) {
        if (const auto found = columns.find(lower(word)); found != columns.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

bool NameRules::hasOnlyToolWords(std::string_view text) const {
    return std::ranges::all_of(wordsIn(text), [&](auto word) { return isListedOrNumber(word, toolWords); });
}

bool NameRules::hasOnlyCommonWords(std::string_view text) const {
    return std::ranges::all_of(wordsIn(text), [&](auto word) { return isListedOrNumber(word, commonWords); });
}

bool NameRules::isDistinctive(std::string_view name, NameKind kind) const {
    const auto lowerCase = lower(name);
    // A short hexadecimal name could also be part of a PCI address or a dump.
    const bool isHex = name.size() <= 4 && name.size() != 3 &&
                       lowerCase.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (name.size() < 2 || isHex || commonWords.contains(lowerCase) || kind == NameKind::address) {
        return false;
    }
    if (!hasOnlyCommonWords(name)) {
        return true;
    }
    if (isNumeral(name[0]) || !isInWord(name, 0) || contains(name, " ") || kind == NameKind::word) {
        return false;
    }
    // A number makes the user "user5" distinctive. A job "gpu0" or "all_reduce" has only tool words.
    return kind == NameKind::job ? !hasOnlyToolWords(name) : name.size() > 3;
}

const NameRules& nameRules() {
    static const auto all = [] {
        NameRules rules;
        addNameRules(rules, catalog::parseToml(catalog::resource("pseudonyms.toml"), "pseudonyms.toml"));
        if (const auto own = catalog::userFolder() / "pseudonyms.toml"; exists(own)) {
            const auto document = catalog::parseToml(readFile(own), own.string());
            try {
                addNameRules(rules, document);
            } catch (const Error& error) {
                fail("{}: {}", own.string(), error.what());
            }
        }
        for (const auto& command : rules.toolCommands) {
            for (const auto word : wordsIn(command)) {
                rules.toolWords.emplace(word);
            }
        }
        rules.commonWords = rules.toolWords;
        for (const auto line : split(catalog::resource("common-words.txt"), '\n')) {
            addWords(rules.commonWords, line.starts_with('#') ? "" : line);
        }
        return rules;
    }();
    return all;
}

} // namespace faultline::report
