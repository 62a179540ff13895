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
    /// False if the text was cut short: its unfinished last item was dropped and its brackets were closed.
    bool whole = true;
};
JsonDocument readJsonDocument(std::string_view text);

/// The line number of each occurrence of `key` as an object's key, in order.
std::vector<LineNumber> linesOfKey(std::string_view text, std::string_view key);

/// Empties every list or object under `key`, and keeps the line ends.
void blankKey(std::string& text, std::string_view key);

} // namespace faultline::ingest
