#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::report {

/// What an Anonymizer puts in place of the names in each kind of text.
class NameReplacer {
public:
    virtual ~NameReplacer() = default;

    /// For a host, by any of its spellings.
    virtual std::optional<std::string> ofHost(std::string_view name) const = 0;
    /// For text that is known to be a user's name, however common a word it is.
    virtual std::optional<std::string> ofUser(std::string_view name) const = 0;
    virtual std::string inText(std::string_view text) const = 0;
    virtual std::string inPath(std::string_view path) const = 0;
    virtual std::string inLineOf(const std::string& path, std::string_view line) const = 0;

    /// Each replacement that stands for one name, with that name; the nodes first, by NodeId.
    std::vector<std::pair<std::string, std::string>> key;
};

} // namespace faultline::report
