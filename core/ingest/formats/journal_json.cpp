// journalctl -o json: an object a line.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

#include <simdjson.h>

namespace faultline::ingest {
namespace journal_json {
namespace {

/// A field that is not UTF-8 comes as a list of bytes, and one that was set twice as a list of values.
std::string_view textOf(simdjson::dom::element field, std::string& scratch) {
    std::string_view text;
    simdjson::dom::array list;
    if (field.get(text) == simdjson::SUCCESS || field.get(list) != simdjson::SUCCESS) {
        return text;
    }
    scratch.clear();
    for (const auto item : list) {
        std::uint64_t byte = 0;
        if (item.get(byte) != simdjson::SUCCESS) {
            return item.get(text) == simdjson::SUCCESS ? text : "";
        }
        scratch += static_cast<char>(byte);
    }
    return scratch;
}

Fit read(std::string_view text, LogLine& line) {
    thread_local simdjson::dom::parser parser;
    thread_local std::string message;
    simdjson::dom::object entry;
    if (!text.starts_with('{') || parser.parse(text.data(), text.size()).get(entry) != simdjson::SUCCESS) {
        return Fit::none;
    }
    const auto field = [&](std::string_view key) {
        std::string_view value;
        return entry[key].get(value) == simdjson::SUCCESS ? value : "";
    };
    if (auto time = field("__REALTIME_TIMESTAMP");
        !takeNumber(time, 1, 17, line.stamp.micros) || !time.empty()) {
        return Fit::none;
    }
    line.stamp.kind = Stamp::Kind::utc;
    line.host = isHostName(field("_HOSTNAME")) ? field("_HOSTNAME") : "";
    line.program = field(field("SYSLOG_IDENTIFIER").empty() ? "_COMM" : "SYSLOG_IDENTIFIER");
    if (const auto priority = field("PRIORITY"); priority.size() == 1 && isDigit(priority[0])) {
        line.severity = severityOfPriority(static_cast<unsigned>(priority[0] - '0'));
    }
    if (simdjson::dom::element said; entry["MESSAGE"].get(said) == simdjson::SUCCESS) {
        line.message = textOf(said, message);
        takeKlogHeader(line.message, line);
    }
    return Fit::firm;
}

bool detect(const Sample& sample) {
    return contains(sample.text(), "\"__REALTIME_TIMESTAMP\"") && fitsSample(sample, read);
}

} // namespace
} // namespace journal_json

const Format journalJsonFormat{.name = "journal-json",
                               .title = "journalctl -o json",
                               .detect = journal_json::detect,
                               .log = {fixedParser<journal_json::read>}};

} // namespace faultline::ingest
