#include "tests/support/log_samples.h"

#include "core/base/text.h"
#include "core/features/logs/selection.h"

#include <fmt/format.h>

namespace faultline::testing {
namespace {

std::string fieldOf(const Log& log, LogRow row, std::string_view field) {
    const auto& kind = log.kind(row);
    if (field == "node") {
        return log.node(row) == noNode ? "-" : log.snapshot->name(log.node(row));
    }
    if (field == "severity") {
        return std::string(termOf(kind.severity).key);
    }
    if (field == "template") {
        return log.templates[indexOf(kind.phrase)].text();
    }
    if (field == "signature") {
        return kind.signature == nullptr ? "-" : kind.signature->id;
    }
    if (field == "place") {
        return fmt::format("{}:{}", log.snapshot->source(log.evidence(row).source).path,
                           log.evidence(row).line);
    }
    const auto time = log.time(row);
    return !time ? "-"
                 : formatUtc(field == "clock" ? "%H:%M:%E*S"
                                              : (field == "date" ? "%Y-%m-%d" : "%Y-%m-%dT%H:%M:%E*SZ"),
                             *time);
}

} // namespace

std::string syslogLine(int second, std::string_view host, std::string_view message) {
    return fmt::format("2026-03-{:02}T{:02}:{:02}:{:02}+00:00 {} {}\n", 1 + (second / 86'400),
                       second / 3600 % 24, second / 60 % 60, second % 60, host, message);
}

std::string syslogOf(int lines) {
    std::string text;
    for (int line = 0; line < lines; ++line) {
        text += syslogLine(line, fmt::format("n{}", 1 + (line % 4)), fmt::format("cron[7]: tick {}", line));
    }
    return text;
}

std::shared_ptr<const Log> logOf(Imported& input, const std::vector<std::string>& settings) {
    return logFor(input.ask(settings));
}

std::string column(const Log& log, std::string_view fields) {
    std::vector<std::string> rows;
    for (LogRow row = 0; row < log.size(); ++row) {
        std::vector<std::string> parts;
        for (const auto field : words(fields)) {
            parts.push_back(fieldOf(log, row, field));
        }
        rows.push_back(join(parts, " "));
    }
    return join(rows, ", ");
}

std::string allText(const Log& log) {
    return join(log.rawLines(logs::Rows(log.rows()).slice(0, log.size())), "");
}

} // namespace faultline::testing
