// journalctl -o json-pretty. Each entry has a line for each field, and is converted to the one line of -o
// json.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_items.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace journal_pretty {
namespace {

bool detect(const Sample& sample) {
    static const RE2 start(R"(^\s*(?:\[\s*)?\{ *\r?\n\s*"[A-Z_][A-Z0-9_]*" ?: )");
    return contains(sample.text(), "\"__REALTIME_TIMESTAMP\"") && RE2::PartialMatch(sample.text(), start);
}

void restate(std::string& text) {
    std::string lines;
    const auto addLine = [&](const std::string&, std::string_view object) {
        for (const auto line : split(object, '\n')) {
            lines.append(trim(line)).push_back(' ');
        }
        lines.back() = '\n';
    };
    forEachJsonObject(text, addLine, addLine);
    text = std::move(lines);
}

void parse(Parse& file) {
    const auto read = journalJsonFormat.log.parserFor(file.sample());
    while (const auto line = file.lines().next()) {
        if (LogLine entry; read(line->text, entry) == Fit::none) {
            file.skip(line->number, "the entry is cut short or damaged");
        }
    }
}

} // namespace
} // namespace journal_pretty

const Format journalPrettyFormat{
    .name = "journal-json-pretty",
    .title = "journalctl -o json-pretty",
    .detect = journal_pretty::detect,
    .parse = journal_pretty::parse,
    .rewrite = journal_pretty::restate,
    .log = {[](const Sample& sample) { return journalJsonFormat.log.parserFor(sample); }}};

} // namespace faultline::ingest
