// Other names of nodes: a table with the columns alias and node, or /etc/hosts.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"
#include "core/ingest/tables/table_reader.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace aliases {
namespace {

bool isAliasHeading(const std::string& heading) {
    return equalsIgnoringCase(heading, "alias") || equalsIgnoringCase(heading, "aliases");
}

bool isAliasTable(const Sample& sample) {
    const auto& table = sample.table();
    return table && table->header.size() == 2 && std::ranges::count_if(table->header, isAliasHeading) == 1;
}

std::string_view withoutComment(std::string_view line) {
    return trim(line.substr(0, line.find('#')));
}

/// Every node has the same loopback and multicast addresses, and they are not one node.
bool isOfEveryNode(std::string_view entry) {
    static const RE2 address(R"(^(?:127\.|0\.0\.0\.0|::|f[ef]0\d:))");
    return RE2::PartialMatch(entry, address);
}

bool isHostsEntry(std::string_view line) {
    static const RE2 entry(
        R"((?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*)(?:[ \t]+[A-Za-z][\w.-]*)+)");
    return RE2::FullMatch(line, entry);
}

/// A list of "address node user password" looks like /etc/hosts, but gives most nodes the same "alias".
bool listsLogins(const std::vector<std::string>& lines) {
    std::set<std::string_view> nodes;
    std::map<std::string_view, std::set<std::string_view>> nodesByName;
    for (const auto& line : lines) {
        const auto all = words(withoutComment(line));
        if (all.size() > 1 && !isOfEveryNode(all[0])) {
            nodes.insert(all[1]);
            std::ranges::for_each(std::span(all).subspan(2),
                                  [&](auto name) { nodesByName[name].insert(all[1]); });
        }
    }
    return std::ranges::any_of(nodesByName, [&](const auto& entry) {
        const auto& [name, holders] = entry;
        const bool isShortForm = holders.begin()->starts_with(name);
        return !isShortForm && holders.size() * 2 > nodes.size() &&
               (holders.size() > 1 || equalsIgnoringCase(name, "admin") || name == "root");
    });
}

bool detect(const Sample& sample) {
    const auto& lines = sample.lines();
    const auto isEntry = [](const auto& line) { return isHostsEntry(withoutComment(line)); };
    const auto isOther = [&](const auto& line) { return !withoutComment(line).empty() && !isEntry(line); };
    const bool isHostsFile = std::ranges::none_of(lines, isOther) && std::ranges::any_of(lines, isEntry) &&
                             contains(sample.text(), ".") && !listsLogins(lines);
    return isHostsFile || isAliasTable(sample);
}

void parseTable(Parse& file) {
    TableReader table(file);
    const std::size_t aliasColumn = isAliasHeading(table.columns()[0]) ? 0 : 1;
    while (const auto row = table.next()) {
        const auto node = row->cell(1 - aliasColumn);
        if (!isHostName(node)) {
            file.skip(row->line, "it names no node");
            continue;
        }
        std::string names(row->cell(aliasColumn));
        std::ranges::replace_if(names, [](char c) { return c == ',' || c == ';'; }, ' ');
        for (const auto name : words(names)) {
            file.records.aliases.push_back({std::string(name), std::string(node), file.at(row->line)});
        }
    }
}

void parseHosts(Parse& file) {
    while (const auto line = file.lines().next()) {
        const auto entry = withoutComment(line->text);
        const auto names = words(entry);
        if (!entry.empty() && !isHostsEntry(entry)) {
            file.skip(line->number, "it is not an address and names");
            continue;
        }
        if (entry.empty() || isOfEveryNode(entry)) {
            continue;
        }
        // Logs mostly use the short name.
        const auto isShortForm = [&](std::string_view name) {
            return names[1].starts_with(std::string(name) + ".");
        };
        const auto shortForm = std::ranges::find_if(names, isShortForm);
        const auto node = shortForm == names.end() ? names[1] : *shortForm;
        for (const auto name : names) {
            if (name != node) {
                file.records.aliases.push_back({std::string(name), std::string(node), file.at(line->number)});
            }
        }
    }
    if (file.records.aliases.empty()) {
        file.refuse(0, "this hosts file has only loopback addresses", SourceStatus::skipped);
    }
}

void parse(Parse& file) {
    isAliasTable(file.sample()) ? parseTable(file) : parseHosts(file);
}

} // namespace
} // namespace aliases

const Format aliasesFormat{"aliases", "other names of nodes: an alias,node table or /etc/hosts",
                           aliases::detect, aliases::parse};

} // namespace faultline::ingest
