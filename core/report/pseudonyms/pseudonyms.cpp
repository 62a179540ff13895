#include "core/report/pseudonyms/pseudonyms.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/secrets.h"
#include "core/cluster/hostlist.h"
#include "core/logstore/templates/shape.h"
#include "core/report/pseudonyms/name_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::report {
namespace {

std::string stemOf(NameKind kind) {
    static constexpr std::array stems = {"host",       "person",  "account", "jobname", "machine",
                                         "filesystem", "domain",  "address", "folder",  "name",
                                         "encoded",    "command", "path"};
    return stems.at(static_cast<std::size_t>(kind));
}

/// The key of `lengths_`: a name's first run of letters or digits, or else its first byte.
std::string firstRunOf(std::string_view text) {
    return lower(text.substr(0, std::max<std::size_t>(endOfRun(text, 0), 1)));
}

/// The length of the name or hostlist that starts the text.
std::size_t lengthOfHostlist(std::string_view text) {
    constexpr std::string_view joiners = "-_.";
    std::size_t end = 0;
    while (end < text.size()) {
        if (text[end] == '[' && end + 1 < text.size() && isNumeral(text[end + 1])) {
            end = std::min(text.find_first_not_of("0123456789,-\x01", end + 1), text.size());
            end += text.substr(end).starts_with(']') ? 1 : 0;
        } else if (isInWord(text, end) || contains(joiners, text.substr(end, 1))) {
            ++end;
        } else {
            break;
        }
    }
    return text.substr(0, end).find_last_not_of(joiners) + 1;
}

/// The start of a host's name in lower case, with one mark for each number and none at the end.
std::string prefixWithoutNumbers(std::string_view prefix) {
    std::string masked;
    for (const char c : lower(prefix)) {
        if (!isNumeral(c) || !masked.ends_with(maskedNumber)) {
            masked += isNumeral(c) ? maskedNumber : c;
        }
    }
    return masked.substr(0, masked.find_last_not_of(maskedNumber) + 1);
}

/// Whether a masked name is too common to replace: "gpu<*>" need not be a node, but "gb<*>" is one.
bool isPlainWhenMasked(std::string_view masked, NameKind kind) {
    return nameRules().hasOnlyCommonWords(masked) &&
           (kind != NameKind::node || firstRunOf(masked).size() != 2);
}

} // namespace

Pseudonyms::Pseudonyms(std::shared_ptr<const Snapshot> snapshot, std::span<const std::string> nodes,
                       std::span<const Alias> aliases, std::span<const NameSurvey* const> surveys)
    : snapshot_(std::move(snapshot)) {
    addNodes(nodes, aliases);
    for (const auto* survey : surveys) {
        addNames(*survey);
    }
    for (const auto& [pseudonym, name] : key) {
        addMaskedSpelling(name);
    }
    addProcessNames();
    addHostPrefixes();
}

void Pseudonyms::addNodes(std::span<const std::string> nodes, std::span<const Alias> aliases) {
    const auto add = [&](std::string_view name, const std::string& pseudonym) {
        // A node called by a number or one letter is replaced only in values whose type is Host.
        addEntry(lower(name), {pseudonym, NameKind::node, name.size() > 1 && !allDigits(name)});
    };
    const auto digits = std::to_string(nodes.size()).size();
    for (const auto& name : nodes) {
        key.emplace_back(fmt::format("host{:0{}}", key.size() + 1, digits), name);
        add(name, key.back().first);
    }
    const auto addSpelling = [&](const std::string& name) {
        if (const auto pseudonym = ofHost(name); pseudonym && find(name) == nullptr) {
            add(name, *pseudonym);
            key.emplace_back(*pseudonym, name);
        }
    };
    for (const auto& name : nodes) {
        addSpelling(name.substr(0, name.find('.')));
    }
    for (const auto& alias : aliases) {
        addSpelling(alias.name);
    }
}

void Pseudonyms::addNames(const NameSurvey& survey) {
    auto names = mapped(survey.names, [&](const auto& each) { return &each.second; });
    std::ranges::sort(names, {}, [](const auto* name) { return std::tie(name->kind, name->spelling); });
    for (const auto* name : names) {
        const auto lowerCase = withMarks(lower(name->spelling));
        if (const auto* known = find(lowerCase)) {
            addEntry(lowerCase, {known->pseudonym, known->kind, name->isDistinctive});
            continue;
        }
        const auto pseudonym = stemOf(name->kind) + std::to_string(++counts_[name->kind]);
        addEntry(lowerCase, {pseudonym, name->kind, name->isDistinctive});
        if (name->kind != NameKind::path) {
            key.emplace_back(pseudonym, name->spelling);
        }
    }
    listings_.insert(survey.listings.begin(), survey.listings.end());
    jobRecords_.insert(survey.jobRecords.begin(), survey.jobRecords.end());
}

void Pseudonyms::addEntry(const std::string& lowerCase, const Entry& entry) {
    const bool isDistinctive = entry.isDistinctive && !lowerCase.empty();
    auto& kept = entries_.try_emplace(lowerCase, entry).first->second;
    if (isDistinctive) {
        kept.isDistinctive = true;
        lengths_[firstRunOf(lowerCase)].insert(lowerCase.size());
    }
}

/// A template has "tbrandt<*>" for tbrandt2, and for tbrandt3 too.
void Pseudonyms::addMaskedSpelling(const std::string& name) {
    if (std::ranges::none_of(name, isDigit)) {
        return;
    }
    const auto masked = withMarks(lower(templates::messageOf(templates::Shaper().shapeOf("", name))));
    if (const auto* entry = find(withMarks(name));
        entry != nullptr && std::ranges::any_of(masked, isLetter)) {
        const bool isPlain = isPlainWhenMasked(masked, entry->kind);
        addEntry(masked, {stemOf(entry->kind) + maskedNumber, entry->kind, entry->isDistinctive && !isPlain});
    }
}

/// Adds the first 15 bytes of job names. A job is often named for its program, which the kernel cuts there.
void Pseudonyms::addProcessNames() {
    constexpr std::size_t longestProcessName = 15;
    std::map<std::string, std::string> pseudonyms;
    for (const auto& [pseudonym, name] : key) {
        const auto* entry = find(withMarks(name));
        if (entry == nullptr || entry->kind != NameKind::job || !entry->isDistinctive) {
            continue;
        }
        const auto start = lower(trim(name.substr(name.rfind('/') + 1, longestProcessName)));
        if (find(start) == nullptr && nameRules().isDistinctive(start, NameKind::job)) {
            if (const auto [kept, isNew] = pseudonyms.try_emplace(start, pseudonym); !isNew) {
                kept->second = stemOf(NameKind::job);
            }
        }
    }
    for (const auto& [start, pseudonym] : pseudonyms) {
        addEntry(start, {pseudonym, NameKind::job, true});
        addMaskedSpelling(start);
    }
}

void Pseudonyms::addHostPrefixes() {
    for (const auto& [name, entry] : entries_) {
        if (entry.kind != NameKind::node && entry.kind != NameKind::machine) {
            continue;
        }
        for (std::size_t at = 1; at < name.size(); ++at) {
            if (!isDigit(name[at]) || isDigit(name[at - 1])) {
                continue;
            }
            if (const auto prefix = prefixWithoutNumbers(name.substr(0, at));
                !isPlainWhenMasked(prefix, entry.kind)) {
                auto& kind = hostPrefixes_.try_emplace(prefix, entry.kind).first->second;
                kind = std::min(kind, entry.kind);
            }
        }
    }
}

const Pseudonyms::Entry* Pseudonyms::find(std::string_view name) const {
    const auto found = entries_.find(lower(name));
    return found == entries_.end() ? nullptr : &found->second;
}

std::optional<std::string> Pseudonyms::ofHost(std::string_view name) const {
    if (const auto node = snapshot_->findNode(name)) {
        return key[indexOf(*node)].first;
    }
    const auto* entry = find(name);
    return entry != nullptr && entry->kind != NameKind::path ? std::optional(entry->pseudonym) : std::nullopt;
}

std::optional<std::string> Pseudonyms::ofUser(std::string_view name) const {
    const auto* entry = find(name);
    return entry != nullptr && entry->kind == NameKind::user ? std::optional(entry->pseudonym) : std::nullopt;
}

std::string Pseudonyms::inText(std::string_view text) const {
    return replaced(text, Context::text);
}

std::string Pseudonyms::inPath(std::string_view path) const {
    return replaced(path, Context::path);
}

std::string Pseudonyms::inLineOf(const std::string& path, std::string_view line) const {
    if (jobRecords_.contains(path)) {
        return replaced(line, Context::jobRecord);
    }
    return replaced(line, listings_.contains(path) ? Context::listing : Context::text);
}

std::string Pseudonyms::replaced(std::string_view text, Context context) const {
    const auto marked = withMarks(catalog::withoutSecrets(std::string(text)));
    std::string hidden;
    for (std::size_t start = 0; start < marked.size();) {
        const auto end = std::min(marked.find('\n', start), marked.size());
        hidden +=
            inLine(std::string_view(marked).substr(start, end - start), context) + marked.substr(end, 1);
        start = end + 1;
    }
    return withoutMarks(hidden);
}

std::string Pseudonyms::inLine(std::string_view line, Context context) const {
    auto mentions = mentionsIn(line, *snapshot_);
    const auto add = [&](const Mentions& more) { mentions.insert(mentions.end(), more.begin(), more.end()); };
    if (context == Context::path) {
        add(mentionsInPath(line));
    } else if (context != Context::text) {
        add(cellsWithNames(line));
        add(context == Context::jobRecord ? mentionsInJobRecord(line) : Mentions());
    }
    std::ranges::sort(mentions, {},
                      [](const Mention& each) { return std::pair(each.text.data(), each.kind); });

    std::string hidden;
    auto next = mentions.begin();
    std::size_t afterEscape = 0;
    for (std::size_t at = 0; at < line.size();) {
        const auto rest = line.substr(at);
        const auto sinceEscape = line.substr(afterEscape);
        auto best = ofKnownName(sinceEscape, at - afterEscape, context);
        const auto consider = [&](Replacement other) {
            if (other.length > best.length) {
                best = std::move(other);
            }
        };
        if (isInWord(line, at) && !isInWord(sinceEscape, at - afterEscape - 1)) {
            consider(ofHostlist(rest));
            consider(ofCutName(rest, context));
        }
        for (; next != mentions.end() && next->text.data() <= rest.data(); ++next) {
            consider(next->text.data() == rest.data() ? ofMention(*next) : Replacement());
        }
        if (best.length > 0) {
            // Digits that follow a name must not seem to be its pseudonym's.
            hidden += best.text + (isInWord(rest, best.length) ? "_" : "");
            at += best.length;
            continue;
        }
        const auto escape = lengthOfEscape(rest);
        auto length = std::max({escape, endOfRun(rest, 0), std::size_t{1}});
        if (next != mentions.end()) {
            length = std::min(length, static_cast<std::size_t>(next->text.data() - rest.data()));
        }
        hidden += rest.substr(0, length);
        at += length;
        afterEscape = escape > 0 ? at : afterEscape;
    }
    return hidden;
}

/// In a row of a listing, a user or a job with a common name such as "test" is found if it fills a cell.
Mentions Pseudonyms::cellsWithNames(std::string_view line) const {
    const std::string_view separators = contains(line, "|") ? "|" : " \t:,;\"";
    Mentions found;
    for (std::size_t start = 0; start < line.size();) {
        const auto end = std::min(line.find_first_of(separators, start), line.size());
        auto cell = trim(line.substr(start, end - start));
        cell = cell.ends_with(')') && find(cell) == nullptr ? cell.substr(0, cell.find('(')) : cell;
        if (const auto* entry = find(cell);
            entry != nullptr && entry->kind <= NameKind::job && !allDigits(cell)) {
            found.push_back({cell, entry->kind});
        }
        start = end + 1;
    }
    return found;
}

Pseudonyms::Replacement Pseudonyms::ofMention(const Mention& mention) const {
    if (mention.kind == NameKind::encoded) {
        return {mention.text.size(), "(" + stemOf(mention.kind) + ")"};
    }
    const auto* entry = find(mention.text);
    if (entry != nullptr && entry->kind != NameKind::path) {
        return mention.isSure || entry->kind == mention.kind
                   ? Replacement{mention.text.size(), entry->pseudonym}
                   : Replacement();
    }
    // The survey saw another spelling, as when a template masks part of it.
    const auto& rules = nameRules();
    const bool isName = mention.isSure && !rules.noNames.contains(lower(mention.text)) &&
                        (mention.kind == NameKind::address || !rules.hasOnlyCommonWords(mention.text));
    return isName ? Replacement{mention.text.size(), stemOf(mention.kind) + "?"} : Replacement();
}

/// The longest distinctive name that starts at `at`.
Pseudonyms::Replacement Pseudonyms::ofKnownName(std::string_view line, std::size_t at,
                                                Context context) const {
    constexpr std::size_t shortestInsideWord = 4;
    const auto rest = line.substr(at);
    const auto lengths = lengths_.find(firstRunOf(rest));
    if (lengths == lengths_.end()) {
        return {};
    }
    for (const auto length : lengths->second) {
        const auto name = rest.substr(0, length);
        const auto* entry = name.size() == length ? find(name) : nullptr;
        if (entry == nullptr || !entry->isDistinctive ||
            (entry->kind == NameKind::path && context == Context::path)) {
            continue;
        }
        // "tbrandt2" gives tbrandt away, but "gb0011" is not gb001.
        const auto isEdge = [&](std::size_t inside, std::size_t outside) {
            return !isInWord(line, inside) || !isInWord(line, outside) ||
                   (entry->kind != NameKind::node && length >= shortestInsideWord &&
                    !isNumeral(line[inside]) && isNumeral(line[outside]));
        };
        // A job may be named like one of Faultline's own terms, such as "reset_gpu".
        const bool isTerm =
            entry->kind == NameKind::job && length == line.size() && nameRules().hasOnlyCommonWords(name);
        if (isEdge(at, at - 1) && isEdge(at + length - 1, at + length) && !isTerm) {
            return {length, entry->kind == NameKind::path ? inLine(name, Context::path) : entry->pseudonym};
        }
    }
    return {};
}

/// Replaces the start of a name in text that was cut short.
Pseudonyms::Replacement Pseudonyms::ofCutName(std::string_view rest, Context context) const {
    constexpr std::size_t shortest = 3;
    constexpr std::size_t longest = 200;
    const auto length = rest.substr(0, longest).find(cutMark);
    if (length == std::string_view::npos || length < shortest) {
        return {};
    }
    const auto start = lower(rest.substr(0, length));
    if (allDigits(start) || nameRules().commonWords.contains(start)) {
        return {};
    }
    const Entry* first = nullptr;
    for (auto each = entries_.lower_bound(start); each != entries_.end() && each->first.starts_with(start);
         ++each) {
        const auto& entry = each->second;
        if (entry.kind == NameKind::path ? context == Context::path
                                         : !entry.isDistinctive && entry.kind != NameKind::address) {
            continue;
        }
        if (entry.kind == NameKind::path) {
            return {length, inLine(rest.substr(0, length), Context::path)};
        }
        if (entry.pseudonym.ends_with(maskedNumber) && !contains(start, {&maskedNumber, 1})) {
            continue;
        }
        if (first != nullptr && first->pseudonym != entry.pseudonym) {
            return {length, stemOf(first->kind)};
        }
        first = &entry;
    }
    return first == nullptr ? Replacement() : Replacement{length, first->pseudonym};
}

Pseudonyms::Replacement Pseudonyms::ofHostlist(std::string_view rest) const {
    constexpr std::size_t longestName = 255;
    const auto token =
        rest.substr(0, contains(rest.substr(0, longestName), "[") ? lengthOfHostlist(rest) : 0);
    if (!contains(token, "[")) {
        return {};
    }
    if (contains(token, {&maskedNumber, 1})) {
        return ofHostlistByPrefix(token);
    }
    // A long list may have been cut short.
    const bool cut = std::ranges::count(token, '[') > std::ranges::count(token, ']');
    std::vector<std::string> hosts;
    try {
        hosts =
            expandHostlist(cut ? std::string(token.substr(0, token.rfind(','))) + "]" : std::string(token));
    } catch (const Error&) {
        return ofHostlistByPrefix(token);
    }
    bool any = false;
    for (auto& host : hosts) {
        const auto* entry = find(host);
        const bool isHost =
            entry == nullptr || entry->kind == NameKind::node || entry->kind == NameKind::machine;
        const auto pseudonym = isHost ? ofHost(host) : std::nullopt;
        any = any || pseudonym;
        host = pseudonym.value_or("unknown-host");
    }
    return any ? Replacement{token.size(), compressHostlist(std::move(hosts))} : ofHostlistByPrefix(token);
}

/// For a hostlist that cannot be expanded, as in a template. A domain after it gets its own pseudonym.
Pseudonyms::Replacement Pseudonyms::ofHostlistByPrefix(std::string_view list) const {
    const auto found = hostPrefixes_.find(prefixWithoutNumbers(list.substr(0, list.find('['))));
    if (found == hostPrefixes_.end()) {
        return {};
    }
    return {std::min(list.find('.', list.rfind('[')), list.size()),
            stemOf(found->second) + '[' + maskedNumber + ']'};
}

} // namespace faultline::report
