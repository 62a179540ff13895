#include "core/catalog/log_patterns.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/toml.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::catalog {
namespace {

LogPattern logPatternFrom(const Value& entry) {
    constexpr std::string_view groups = "time host program severity message";
    refuseUnknownKeys(entry, "name regex time_format");
    LogPattern pattern{entry["name"].text(), entry["regex"].text(), entry["time_format"].text()};
    const RE2 regex(pattern.regex, RE2::Quiet);
    if (!regex.ok()) {
        fail("its regex is not a regular expression: {}. A named group is written (?P<time>...)",
             regex.error());
    }
    if (pattern.name.empty() || !regex.NamedCapturingGroups().contains("time")) {
        fail("it needs a name, and a regex with the group (?P<time>...)");
    }
    for (const auto& [group, place] : regex.NamedCapturingGroups()) {
        if (std::ranges::count(words(groups), group) == 0) {
            fail("its regex has the group '{}'; the groups that are read are: {}", group, groups);
        }
    }
    return pattern;
}

} // namespace

std::vector<LogPattern> readLogPatterns(const std::filesystem::path& file) {
    const auto document = parseToml(readFile(file), file.string());
    std::vector<LogPattern> patterns;
    for (const auto& entry : document["format"].items()) {
        try {
            patterns.push_back(logPatternFrom(entry));
        } catch (const Error& error) {
            fail("{}: format '{}': {}", file.string(), entry["name"].text(), error.what());
        }
    }
    if (patterns.empty() && !document.fields().empty()) {
        fail("{}: it holds no [[format]]", file.string());
    }
    return patterns;
}

std::vector<LogPattern> userLogPatterns() {
    const auto file = userFolder() / "log-formats.toml";
    std::error_code ignored;
    return std::filesystem::exists(file, ignored) ? readLogPatterns(file) : std::vector<LogPattern>();
}

} // namespace faultline::catalog
