#include "core/workbench/sources.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/log_patterns.h"
#include "core/ingest/format.h"
#include "core/store/case_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline {

std::vector<Source> sourcesInCase(const std::filesystem::path& path) {
    return store::CaseFile(path, store::CaseFile::Access::read).sources();
}

std::vector<Source> sourcesAt(std::span<const Source> sources, std::string_view name) {
    const auto plain = [](std::string_view path) {
        return (std::filesystem::path(path) / "").lexically_normal().generic_string();
    };
    const auto wanted = plain(name);
    std::error_code ignored;
    const auto absolute = plain(std::filesystem::absolute(name, ignored).string());
    return filtered(sources, [&](const Source& source) {
        const auto own = plain(source.path);
        return !name.empty() && (own.starts_with(wanted) || own.starts_with(absolute));
    });
}

std::vector<Source> sourcesNamed(std::span<const Source> sources, std::string_view name) {
    if (auto found = sourcesAt(sources, name); !found.empty()) {
        return found;
    }
    std::set<std::string> places;
    const auto ending = fmt::format("/{}{}", name, name.ends_with('/') ? "" : "/");
    for (const auto& source : sources) {
        if (const auto at = (source.path + "/").rfind(ending); at != std::string::npos) {
            places.insert(source.path.substr(0, at + ending.size() - 1));
        }
    }
    if (places.empty()) {
        fail("{}: the case has no such source; `faultline sources` lists them", name);
    }
    if (places.size() > 1) {
        fail("{}: it could mean {}, such as {} and {}: give more of its path", name,
             counted(places.size(), "source"), *places.begin(), *std::next(places.begin()));
    }
    return sourcesAt(sources, *places.begin());
}

Table formatTable() {
    const auto own = catalog::userLogPatterns();
    auto rows = mapped(ingest::formats(),
                       [&](const auto* format) { return Value::List{format->name, format->title}; });
    for (const auto& pattern : own) {
        rows.push_back({pattern.name, "a log in a format of your own"});
    }
    return tableOf("Formats", {{"name", "Name"}, {"description", "What it is"}}, std::move(rows));
}

} // namespace faultline
