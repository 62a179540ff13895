#include "app/cli/overwrite_guard.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/workbench/own_output.h"
#include "core/workbench/sources.h"
#include "core/workbench/workbench.h"

#include <set>

namespace faultline::cli {
namespace {

namespace fs = std::filesystem;

bool holdsUsersData(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored) && !isOwnOutput(path);
}

/// Follows links, as an import does.
bool leadsTo(const fs::path& input, const fs::path& file, std::set<fs::path>& seenFolders) {
    std::error_code error;
    if (!fs::is_directory(input, error)) {
        return fs::equivalent(input, file, error);
    }
    if (!seenFolders.insert(fs::canonical(input, error)).second) {
        return false;
    }
    for (fs::directory_iterator entry(input, error), end; !error && entry != end; entry.increment(error)) {
        if (leadsTo(entry->path(), file, seenFolders)) {
            return true;
        }
    }
    return false;
}

/// A case keeps a path as it was typed, in a folder that it does not know. So a file whose path ends alike
/// counts.
bool mayBeSource(const fs::path& typed, const fs::path& file) {
    auto ending = typed.lexically_normal().generic_string();
    while (ending.starts_with("../")) {
        ending.erase(0, 3);
    }
    std::error_code ignored;
    return fs::equivalent(typed, file, ignored) || file.generic_string().ends_with("/" + ending);
}

void refuseToOverwriteSource(const fs::path& output, const fs::path& casePath) {
    const auto named = fs::absolute(output).lexically_normal();
    const auto target = fs::canonical(output);
    for (const auto& source : sourcesInCase(casePath)) {
        // The path of a sheet or of an archive's member goes on past that of the file.
        for (fs::path path = source.path; path.has_relative_path(); path = path.parent_path()) {
            if (mayBeSource(path, named) || (target != named && mayBeSource(path, target))) {
                fail("{}: it is also an input, as the case's source {}, so it is not written over. Choose "
                     "another name",
                     output.string(), source.path);
            }
        }
    }
}

} // namespace

void refuseToOverwrite(const fs::path& output, std::span<const std::string> inputs) {
    if (!holdsUsersData(output)) {
        return;
    }
    std::set<fs::path> seenFolders;
    for (const auto& input : inputs) {
        if (leadsTo(input == "-" ? "/dev/stdin" : input, output, seenFolders)) {
            fail("{}: it is also an input, so it is not written over. Choose another name", output.string());
        }
        if (Workbench::isCase(input)) {
            refuseToOverwriteSource(output, input);
        }
    }
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    const auto place = [&](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(followLinks(path), ignored), ignored);
    };
    return fs::equivalent(a, b, ignored) || (!place(a).empty() && place(a) == place(b));
}

} // namespace faultline::cli
