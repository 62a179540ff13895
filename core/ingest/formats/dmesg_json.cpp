// dmesg --json. Each record takes five lines, and is converted to the one line that dmesg -r or -x prints.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_items.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace dmesg_json {
namespace {

bool detect(const Sample& sample) {
    static const RE2 start(R"(^\s*\{\s*"dmesg"\s*:\s*\[)");
    return sample.relay() == Relay::none && RE2::PartialMatch(sample.text(), start);
}

std::string lineOf(const Value& record) {
    const auto& priority = record["pri"];
    const auto& time = record["time"];
    auto line = priority.number() ? fmt::format("<{}>", priority.text())
                                  : fmt::format("{:<6}:{:<6}: ", record["fac"].text(), priority.text());
    if (const auto seconds = time.number()) {
        line += fmt::format("[{:12.6f}] ", *seconds);
    } else if (const auto text = time.text(); !text.empty()) {
        line += isDigit(text[0]) && contains(text, "T") ? text + " " : "[" + text + "] ";
    }
    return line + std::string(trim(record["msg"].text()));
}

void restate(std::string& text) {
    std::string lines;
    JsonItems items([&](const std::string&, LineNumber, std::string_view object) {
        std::string line(object);
        try {
            line = lineOf(parseJson(object));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it stays as it is, a line without a time.
        }
        std::ranges::replace(line, '\n', ' ');
        lines.append(line).append("\n");
    });
    items.feed(toUtf8(text));
    // With --follow the last record is never closed.
    items.feed(items.isWhole() ? "" : "}");
    // Stored text that is read again has been converted already.
    if (!lines.empty() && contains(text.substr(0, 4096), "\"dmesg\"")) {
        text = std::move(lines);
    }
}

void parse(Parse& file) {
    file.warn(0, "each JSON record is kept as one line, as dmesg prints it, so line numbers count records");
}

LineParser parserFor(const Sample& sample) {
    std::string head(sample.text());
    restate(head);
    return dmesgFormat.log.parserFor(Sample(head, sample.options()));
}

} // namespace
} // namespace dmesg_json

const Format dmesgJsonFormat{.name = "dmesg-json",
                             .title = "dmesg --json",
                             .detect = dmesg_json::detect,
                             .parse = dmesg_json::parse,
                             .rewrite = dmesg_json::restate,
                             .log = {dmesg_json::parserFor}};

} // namespace faultline::ingest
