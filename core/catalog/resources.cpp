#include "core/catalog/resources.h"

#include "core/base/files.h"

#include <cstdlib>
#include <map>

namespace faultline::catalog {

std::string_view resource(std::string_view name) {
    static const std::map<std::string_view, std::string_view> embedded = {
#include <resources.inc>
    };
    return embedded.at(name);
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
