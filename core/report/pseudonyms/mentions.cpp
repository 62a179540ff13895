#include "core/report/pseudonyms/mentions.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/report/pseudonyms/addresses.h"
#include "core/report/pseudonyms/name_text.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <numeric>

namespace faultline::report {
namespace {

std::size_t offsetIn(std::string_view text, std::string_view part) {
    return static_cast<std::size_t>(part.data() - text.data());
}

bool isPublicHost(std::string_view host) {
    const auto name = lower(host);
    const auto dot = name.find('.');
    const auto& rules = nameRules();
    return rules.publicDomains.contains(name) ||
           (dot != std::string::npos && rules.publicHosts.contains(name.substr(0, dot)) &&
            rules.publicDomains.contains(name.substr(dot + 1)));
}

/// A short name, a domain, or a host with its domain.
Mentions mentionsInHost(std::string_view host, bool isSure, const Snapshot& snapshot) {
    const auto dot = host.find('.');
    if (isPublicHost(host) || std::ranges::none_of(host, isLetter)) {
        return {};
    }
    if (dot == std::string_view::npos) {
        return {{host, NameKind::machine, isSure}};
    }
    const auto first = host.substr(0, dot);
    if (dot == host.rfind('.') && !snapshot.findNode(first)) {
        return {{host, NameKind::domain, isSure}};
    }
    return {{first, NameKind::machine, isSure}, {host.substr(dot + 1), NameKind::domain, isSure}};
}

bool endsAsDomain(std::string_view name) {
    const auto& rules = nameRules();
    const auto dot = name.rfind('.');
    const auto top = lower(name.substr(dot + 1));
    const auto rest = name.substr(0, dot);
    if (rules.topDomains.contains(top)) {
        return rest.size() > 1;
    }
    if (top.size() == 2 && contains(rest, ".") &&
        rules.secondDomains.contains(rest.substr(rest.rfind('.') + 1))) {
        return true;
    }
    return rules.otherTopDomains.contains(top) && !rules.hasOnlyCommonWords(rest);
}

/// The longest start of a dotted name that is a host with its domain, as in "n1.acme.org.log".
std::string_view hostAtStartOf(std::string_view name, const Snapshot& snapshot) {
    const auto dot = name.find('.');
    const bool isOfNode = snapshot.findNode(name.substr(0, dot)).has_value();
    for (; name.size() > dot; name = name.substr(0, name.rfind('.'))) {
        const auto top = name.substr(name.rfind('.') + 1);
        if (endsAsDomain(name) ||
            (isOfNode && (snapshot.findNode(name) || nameRules().otherTopDomains.contains(top)))) {
            return name;
        }
    }
    return {};
}

/// Whether a dotted name is program code, as "tensor.at(i)" and "filesystem.no_server" are.
bool isCode(std::string_view name, std::string_view after) {
    return after.size() > 1 && (after[0] == '(' || after[0] == '_') && !isNumeral(after[1]) &&
           !nameRules().topDomains.contains(name.substr(name.rfind('.') + 1));
}

void addDomains(std::string_view line, const Snapshot& snapshot, Mentions& found) {
    constexpr std::size_t longestName = 253;
    const auto isInLabel = [&](std::size_t at) {
        return at < line.size() && (isLetter(line[at]) || isNumeral(line[at]) || line[at] == '-');
    };
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (!isInLabel(at) || line[at] == '-') {
            continue;
        }
        const auto start = at;
        bool hasDomain = false;
        for (; isInLabel(at) || (at < line.size() && line[at] == '.' && isInLabel(at + 1)); ++at) {
            hasDomain = hasDomain || (line[at] == '.' && isLetter(line[at + 1]));
        }
        const auto name = line.substr(start, at - start);
        const bool isCut = line.substr(at).starts_with(cutMark);
        if (hasDomain && !isCut && name.size() <= longestName && !isCode(name, line.substr(at))) {
            append(found, mentionsInHost(hostAtStartOf(name, snapshot), true, snapshot));
        }
    }
}

/// The part of a path in a message that may be the site's own.
std::string_view ownPartOf(std::string_view path) {
    const auto& rules = nameRules();
    for (std::size_t start = 1; start < path.size();) {
        const auto end = std::min(path.find('/', start), path.size());
        // "/usr/local/cuda-12.4" and "/opt/rocm-6.1" carry their versions.
        const auto folder = path.substr(0, std::min(end, path.find('-', start)));
        if (rules.systemFolders.contains(folder)) {
            return {};
        }
        if (rules.libraryFolders.contains(path.substr(start, end - start))) {
            return path.substr(0, start);
        }
        start = end + 1;
    }
    return path;
}

void addPaths(std::string_view line, Mentions& found) {
    for (auto at = line.find('/'); at < line.size(); at = line.find('/', at + 1)) {
        const auto before = line.substr(0, at);
        const bool isUrl = before.ends_with(':') && line.substr(at).starts_with("//");
        const bool isOption = at > 2 && before.substr(at - 3).starts_with(" -");
        if (!isOption && (isInWord(line, at - 1) || before.ends_with(')') || before.ends_with(']'))) {
            continue;
        }
        const auto end = std::min(line.find_first_of(" \t\"'`<>|;,:()[]{}\\\x02", at), line.size());
        auto path = line.substr(at, end - at);
        if (isUrl) {
            const auto slash = std::min(path.find('/', 2), path.size());
            path = isPublicHost(path.substr(2, slash - 2)) ? std::string_view() : path.substr(slash);
        }
        for (auto mention : mentionsInPath(ownPartOf(path))) {
            mention.isSure = !nameRules().hasOnlyCommonWords(mention.text);
            found.push_back(mention);
        }
        at = std::max(at, end - 1);
    }
}

/// A command in audit's quotes does not count: the patterns for a tool's user and host do not match there.
bool isToolCommand(std::string_view program) {
    return nameRules().toolCommands.contains(program.substr(program.rfind('/') + 1));
}

/// An argument without its option or variable name, and without any path, since paths have their own rules.
std::string_view valueOfArgument(std::string_view argument) {
    if (const auto equals = argument.find('='); equals < argument.find('/')) {
        argument.remove_prefix(equals + 1);
    }
    auto slash = argument.find('/');
    while (slash != std::string_view::npos && isInWord(argument, slash - 1)) {
        slash = argument.find('/', slash + 1);
    }
    const auto start = argument.find_first_not_of("\"'");
    return start < argument.size() && argument[start] == '-' ? std::string_view() : argument.substr(0, slash);
}

/// Whether it could be a part of a UUID or a GUID.
bool isHexNumber(std::string_view word) {
    return word.size() >= 4 && std::ranges::any_of(word, isDigit) &&
           word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

/// Each uncommon word of the arguments, except a diagnostic tool's, since a vendor asks about those.
Mentions mentionsInCommand(std::string_view command) {
    const auto& rules = nameRules();
    Mentions found;
    bool isProgram = true;
    bool isOfTool = false;
    for (std::size_t at = 0, end = 0; at < command.size(); at = end + 1) {
        end = std::min(command.find_first_of(" \t;|&>", at), command.size());
        if (const auto token = command.substr(at, end - at); !token.empty()) {
            // The tool may follow env, timeout or ssh.
            isOfTool = isOfTool || isToolCommand(token);
            const bool isVendors = rules.vendorWords.contains(token.substr(0, endOfRun(token, 0)));
            for (const auto word :
                 wordsIn(isProgram || isOfTool || isVendors ? "" : valueOfArgument(token))) {
                if (!rules.hasOnlyCommonWords(word) && !rules.noNames.contains(lower(word)) &&
                    !isHexNumber(word)) {
                    found.push_back({word});
                }
            }
            isProgram = isProgram && contains(token, "=") && !contains(token, "\"");
        }
        if (end < command.size() && !isBlank(command[end])) {
            isProgram = command[end] != '>';
            isOfTool = false;
        }
    }
    return found;
}

/// The section of a capture is named for its command: "all.txt/nvidia-smi -q -d ECC".
bool isWordOfToolCommand(std::string_view path, std::string_view word) {
    const auto at = offsetIn(path, word);
    const auto start = path.rfind('/', at) + 1;
    const auto part = path.substr(start, path.find('/', at) - start);
    if (!contains(part, " -") || !isToolCommand(part.substr(0, part.find(' ')))) {
        return false;
    }
    const auto before = part.substr(0, at - start);
    const auto argument = before.substr(before.rfind(' ') + 1);
    const bool isOption = argument.starts_with("--")
                              ? argument.starts_with("--query-") || !contains(argument, "=")
                              : argument == "-" && word.size() <= 4;
    return isOption || nameRules().hasOnlyCommonWords(word);
}

/// The indexes of the NameRules::places that may match the line, found in one pass.
std::vector<int> placesIn(std::string_view line) {
    const auto& places = nameRules().places;
    static const auto all = [&] {
        RE2::Options options(RE2::Latin1);
        options.set_max_mem(std::int64_t{64} << 20U);
        auto set = std::make_unique<RE2::Set>(options, RE2::UNANCHORED);
        for (const auto& place : places) {
            set->Add(place.regex->pattern(), nullptr);
        }
        if (!set->Compile()) {
            fail("the places of pseudonyms.toml are too many to search for");
        }
        return set;
    }();
    std::vector<int> matched;
    RE2::Set::ErrorInfo error{};
    if (!all->Match(line, &matched, &error) && error.kind != RE2::Set::kNoError) {
        matched.resize(places.size());
        std::iota(matched.begin(), matched.end(), 0);
    }
    return matched;
}

} // namespace

Mentions mentionsAt(const NamePlace& place, std::string_view line, const Snapshot& snapshot) {
    Mentions found;
    std::vector<re2::StringPiece> groups(place.kinds.size() + 1);
    for (std::size_t at = 0;
         at < line.size() && place.regex->Match(line, at, line.size(), RE2::UNANCHORED, groups.data(),
                                                static_cast<int>(groups.size()));) {
        at = std::max(at + 1, offsetIn(line, {groups[0].data(), 0}) + groups[0].size());
        if (place.unless && RE2::PartialMatch(groups[0], *place.unless)) {
            continue;
        }
        for (std::size_t group = 1; group < groups.size(); ++group) {
            std::string_view name(groups[group].data(), groups[group].size());
            name = name.substr(0, name.find_last_not_of(".-\\") + 1);
            const auto kind = place.kinds[group - 1];
            if (kind == NameKind::machine) {
                append(found, mentionsInHost(name, place.isSure, snapshot));
            } else if (kind == NameKind::path) {
                append(found, mentionsInPath(name));
            } else if (kind == NameKind::command) {
                append(found, mentionsInCommand(name));
            } else if (!name.empty()) {
                found.push_back({name, kind, place.isSure});
            }
        }
    }
    return found;
}

Mentions mentionsIn(std::string_view line, const Snapshot& snapshot) {
    Mentions found;
    for (const int place : placesIn(line)) {
        append(found, mentionsAt(nameRules().places[static_cast<std::size_t>(place)], line, snapshot));
    }
    for (const auto address : addressesIn(line)) {
        found.push_back({address, NameKind::address});
    }
    addDomains(line, snapshot, found);
    addPaths(line, found);
    return found;
}

Mentions mentionsInPath(std::string_view path) {
    Mentions found;
    for (const auto word : wordsIn(path)) {
        const bool isLibrary =
            word.starts_with("lib") && path.substr(offsetIn(path, word) + word.size()).starts_with(".so");
        if (!isLibrary && !nameRules().hasOnlyToolWords(word) && !isWordOfToolCommand(path, word)) {
            found.push_back({word});
        }
    }
    return found;
}

Mentions mentionsInJobRecord(std::string_view line) {
    Mentions found;
    for (const auto word : wordsIn(line)) {
        const auto after = line.substr(offsetIn(line, word) + word.size());
        if (!after.starts_with('=') && !after.starts_with("\":") && !nameRules().hasOnlyCommonWords(word)) {
            found.push_back({word});
        }
    }
    return found;
}

} // namespace faultline::report
