// A BMC's log as Redfish gives it, read as the lines that redfishAsLines() makes of it.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/redfish.h"
#include "core/ingest/logs/scanner.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace redfish_log {
namespace {

bool isRemark(std::string_view text) {
    return text.size() > 5 && text.starts_with("-- ") && text.ends_with(" --");
}

std::string_view takeHost(std::string_view& text) {
    const auto host = relayPrefixOf(text);
    text = trim(text.substr(host.empty() ? 0 : host.size() + 1));
    return host;
}

Fit read(std::string_view text, LogLine& line) {
    static const RE2 row(R"(\S+ \| (-|\d{4}-\S+Z) \| (-|[A-Za-z]+) \| (.*))");
    line.host = takeHost(text);
    if (isRemark(text)) {
        line.stamp.kind = Stamp::Kind::relative;
        return Fit::loose;
    }
    std::array<re2::StringPiece, 3> parts;
    if (!RE2::FullMatch(text, row, parts.data(), &parts[1], &parts[2])) {
        return Fit::none;
    }
    const auto view = [&](std::size_t part) {
        return std::string_view(parts.at(part).data(), parts.at(part).size());
    };
    if (const auto time = parseTime(view(0))) {
        line.stamp = {Stamp::Kind::utc, microsOf(*time)};
    }
    line.severity = view(1) == "OK" ? Severity::info : severityNamed(view(1));
    line.message = view(2);
    line.program = contains(line.message, " | ") ? "sel" : "bmc";
    if (line.message.starts_with("NVRM: Xid (") || line.message.starts_with("SXid (")) {
        line.program = "kernel";
    }
    return Fit::firm;
}

bool isJson(std::string_view text) {
    static const RE2 ofLog(
        R"re("@odata\.(?:type|context)"\s*:\s*"[^"]*#LogEntry|"EntryType"\s*:\s*"(?:Event|SEL|Oem|CXL)"|)re"
        R"re("@odata\.id"\s*:\s*"[^"]*LogServices[^"]*Entries\\?/?"\s*,\s*"Members|"error"\s*:\s*\{[^{]*"@Message\.)re");
    return (contains(text, "\"@") || contains(text, "\"EntryType\"")) && RE2::PartialMatch(text, ofLog);
}

/// A case stores the converted lines, and may read them again.
bool isRestated(const Sample& sample) {
    static const RE2 start(R"(^(?:\S+: )?\S+ \| (?:-|\d{4}-\S+Z) \| (?:-|OK|Warning|Critical) \| )");
    return RE2::PartialMatch(sample.text(), start) && fitsSample(sample, read);
}

bool detect(const Sample& sample) {
    // curl -i puts the headers first.
    static const RE2 opening(R"(^\s*(?:(?:\[\s*)?\{|HTTP/))");
    return (RE2::PartialMatch(sample.text(), opening) && isJson(sample.text())) || isRestated(sample);
}

void restate(std::string& text) {
    if (isJson(text)) {
        text = redfishAsLines(text);
    }
}

void parse(Parse& file) {
    bool isRead = false;
    while (const auto line = file.lines().next()) {
        auto text = line->text;
        takeHost(text);
        if (!isRemark(text) || text == redfishEmptyRemark) {
            isRead = true;
        } else if (const auto remark = trim(text.substr(2, text.size() - 4));
                   text.starts_with(redfishPagingRemark)) {
            file.warn(line->number, remark);
        } else {
            file.skip(line->number, remark);
        }
    }
    if (!isRead) {
        file.refuse(0, "no entry of this event log could be read");
    }
}

} // namespace
} // namespace redfish_log

const Format redfishLogFormat{.name = "redfish",
                              .title = "a Redfish event log",
                              .detect = redfish_log::detect,
                              .parse = redfish_log::parse,
                              .rewrite = redfish_log::restate,
                              .log = {fixedParser<redfish_log::read>}};

} // namespace faultline::ingest
