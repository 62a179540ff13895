#pragma once

#include "core/cluster/ids.h"

#include <string>
#include <string_view>
#include <vector>

namespace faultline::ingest {

/// A scalar, a list or a mapping, with the line on which it starts.
struct YamlNode {
    /// Its key, if its parent is a mapping.
    std::string key;
    std::string text;
    std::vector<YamlNode> children;
    LineNumber line = 0;

    /// The child with this key, or an empty node.
    const YamlNode& operator[](std::string_view wanted) const;
};

/// Each document of the text. Throws, naming the line, if it is not YAML or uses an alias.
std::vector<YamlNode> parseYaml(std::string_view text);

} // namespace faultline::ingest
