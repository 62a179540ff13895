#include "app/pull/query_text.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/labels.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace faultline::pull {
namespace {

std::string_view firstCharacter(std::string_view text) {
    std::size_t length = 1;
    for (; length < text.size() && (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U; ++length) {
    }
    return text.substr(0, length);
}

std::string anyOf(const std::vector<std::string>& patterns) {
    return patterns.size() == 1 ? patterns[0] : "(?:" + join(patterns, "|") + ")";
}

/// `names` are sorted. First characters that are followed by the same pattern share it.
std::string patternOfTrie(std::span<const std::string_view> names) {
    const bool mayEnd = names[0].empty();
    std::map<std::string, std::vector<std::string>> startsByRest;
    forEachRun(names.subspan(mayEnd ? 1 : 0), firstCharacter, [&](std::span<const std::string_view> run) {
        const auto start = firstCharacter(run[0]);
        const auto rests = mapped(run, [&](std::string_view name) { return name.substr(start.size()); });
        startsByRest[patternOfTrie(rests)].push_back(RE2::QuoteMeta(start));
    });
    if (startsByRest.empty()) {
        return {};
    }
    const auto branches = mapped(startsByRest, [](const auto& entry) {
        const auto& [rest, starts] = entry;
        return (starts.size() == 1 ? starts[0] : "[" + join(starts, "") + "]") + rest;
    });
    return mayEnd ? "(?:" + join(branches, "|") + ")?" : anyOf(branches);
}

std::string enclosed(std::string_view text, char quote) {
    std::string result(1, quote);
    for (const char c : text) {
        result.append(c == quote || c == '\\' ? 1 : 0, '\\').push_back(c);
    }
    return result + quote;
}

} // namespace

std::string patternOfNodes(std::span<const std::string> names) {
    auto sorted = mapped<std::string_view>(names, std::identity());
    sortUnique(sorted);
    return "(?i)" + patternOfTrie(sorted) + R"((?:\.[a-z][^: ]*)?(?::[0-9]+| .*)?)";
}

std::string matcher(std::string_view label, std::string_view test, std::string_view value) {
    return fmt::format("{}{}{}", label, test, quotedLabel(value));
}

std::string Selector::with(std::vector<std::string> more) const {
    if (!matchers.empty()) {
        more.insert(more.begin(), matchers);
    }
    return more.empty() && !before.empty() ? before + after : before + "{" + join(more, ",") + "}" + after;
}

Selector selectorIn(std::string_view query) {
    static const RE2 parts(
        R"re((?s)\s*([^{]*?)\s*\{\s*((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[^}"'`])*?)[\s,]*\}(.*?)\s*)re");
    Selector selector;
    if (!RE2::FullMatch(query, parts, &selector.before, &selector.matchers, &selector.after)) {
        selector.before = trim(query);
    }
    return selector;
}

std::string sqlText(std::string_view text) {
    return enclosed(text, '\'');
}

std::string sqlName(std::string_view name) {
    return enclosed(name, '`');
}

} // namespace faultline::pull
