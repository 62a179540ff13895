#include "core/catalog/resources.h"

#include "core/base/files.h"

#include <cstdlib>
#include <map>

namespace faultline::catalog {
namespace {

const std::map<std::string_view, std::string_view>& embeddedFiles() {
    static const std::map<std::string_view, std::string_view> embedded = {
#include <resources.inc>
    };
    return embedded;
}

} // namespace

std::string_view resource(std::string_view name) {
    return embeddedFiles().at(name);
}

std::vector<std::string_view> resourcesIn(std::string_view folder) {
    std::vector<std::string_view> names;
    for (const auto& [name, text] : embeddedFiles()) {
        if (name.starts_with(folder)) {
            names.push_back(name);
        }
    }
    return names;
}

std::filesystem::path userFolder() {
    for (const auto& [variable, below] : {std::pair{"XDG_CONFIG_HOME", "faultline"},
                                          {"APPDATA", "faultline"},
                                          {"HOME", ".config/faultline"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return std::filesystem::path(folder) / below;
        }
    }
    return ".faultline";
}

std::string textIfAny(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(file, ignored) ? readFile(file) : "";
}

} // namespace faultline::catalog
