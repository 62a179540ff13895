#pragma once

#include "core/base/value.h"
#include "core/cluster/ids.h"

#include <string>
#include <string_view>
#include <vector>

namespace faultline::ingest {

/// A JSON document whose writer may have died in the middle of it.
struct JsonDocument {
    Value root;
    /// False if its last, unfinished item was dropped and its brackets were closed here.
    bool whole = true;
};
JsonDocument readJsonDocument(std::string_view text);

/// The line of each place where `key` stands as a key, in order.
std::vector<LineNumber> linesOfKey(std::string_view text, std::string_view key);

/// Empties the list or object under `key`, wherever it stands, and keeps the line ends.
void blankKey(std::string& text, std::string_view key);

} // namespace faultline::ingest
