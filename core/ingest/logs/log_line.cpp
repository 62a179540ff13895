#include "core/ingest/logs/log_line.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/format.h"
#include "core/ingest/logs/scanner.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

constexpr bool isControlByte(char c) {
    // No branches, so that the compiler can vectorise the caller's loop.
    const auto byte = static_cast<unsigned char>(c);
    return static_cast<bool>(static_cast<int>(byte < '\t') |
                             static_cast<int>(static_cast<unsigned char>(byte - 0x0E) < 0x12));
}

} // namespace

bool hasControlBytes(std::string_view text) {
    constexpr std::size_t stride = 64;
    unsigned char found = 0;
    for (; text.size() >= stride; text.remove_prefix(stride)) {
        for (std::size_t at = 0; at < stride; ++at) {
            found |= static_cast<unsigned char>(isControlByte(text[at]));
        }
    }
    return found != 0 || std::ranges::any_of(text, isControlByte);
}

Salvage salvage(std::string_view text, const LineParser& parser, LogLine& line, std::string& scratch) {
    // How far after the last control byte a message may start.
    constexpr std::size_t reach = 256;
    scratch = cleanedLine(text);
    const bool junk = hasControlBytes(scratch);
    if (!junk) {
        return {parser(scratch, line = {}), false};
    }
    // After a crash, what stands before the junk is a line cut short, and the next boot's first line follows.
    auto rest =
        std::string_view(std::find_if(scratch.rbegin(), scratch.rend(), isControlByte).base(), scratch.end());
    line = {};
    if (parser(rest, line) == Fit::firm) {
        return {Fit::firm, true};
    }
    line = {};
    if (const auto fit = parser(scratch, line); fit != Fit::none) {
        return {fit, true};
    }
    for (std::size_t step = 0; step < reach && !rest.empty(); ++step, rest.remove_prefix(1)) {
        if (const auto fit = parser(rest, line = {}); fit == Fit::firm || (fit == Fit::loose && step == 0)) {
            return {fit, true};
        }
    }
    return {Fit::none, true};
}

bool fitsSample(const Sample& sample, const LineParser& parser) {
    std::size_t firm = 0;
    std::size_t loose = 0;
    std::size_t other = 0;
    bool opens = false;
    LogLine line;
    for (const auto& text : sample.lines()) {
        std::string scratch;
        const auto fit =
            hasControlBytes(text) ? salvage(text, parser, line, scratch).fit : parser(text, line = {});
        if (fit != Fit::none) {
            opens = opens || other == 0;
            ++(fit == Fit::firm ? firm : loose);
        } else if (!text.empty() && !isBlank(text[0]) && text[0] != '#' && !text.starts_with("-- ") &&
                   !hasControlBytes(text)) {
            ++other;
        }
    }
    // A file that opens with a message may go on with long stack traces.
    return firm > loose && (firm + loose) * (opens && firm > 1 ? 50 : 1) >= other;
}

bool standsUnderHeader(const Sample& sample, const LineParser& parser) {
    const auto& table = sample.table();
    LogLine line;
    return table &&
           std::ranges::none_of(std::span(sample.lines()).first(table->headerLine),
                                [&](const auto& text) { return parser(text, line = {}) != Fit::none; });
}

Fit readSlurmLine(std::string_view text, LogLine& line) {
    if (!take(text, '[') || !takeStamp(text, line.stamp) || !contains(text.substr(0, 48), "]")) {
        return Fit::none;
    }
    // With LogTimeFormat=thread_id, the process and the thread follow the time.
    text.remove_prefix(text.find(']') + 1);
    skipSpaces(text);
    line.program = "slurm";
    line.message = text;
    // slurmstepd puts its step first: "[42.batch] error: ...".
    if (text.starts_with('[')) {
        takeWord(text);
    }
    if (const auto word = takeWord(text); word.ends_with(':')) {
        line.severity =
            word.starts_with("debug") ? Severity::debug : severityNamed(word.substr(0, word.size() - 1));
    }
    return Fit::firm;
}

std::vector<std::string> hostsReportedDown(const LogLine& line) {
    const auto message = line.message;
    const bool ofSlurm = line.program == "slurmctld" && contains(message, "not responding, setting DOWN");
    const bool ofCray = message.starts_with("<node") && contains(message, ") is down");
    if (line.host.empty() || (!ofSlurm && !ofCray)) {
        return {};
    }
    const auto all = words(message);
    const auto before =
        std::ranges::find_if(all, [](auto word) { return word == "Node" || word == "Nodes"; });
    try {
        auto hosts = all.end() - before > 1 ? expandHostlist(before[1]) : std::vector<std::string>();
        std::erase_if(hosts, [](const std::string& host) { return !isHostName(host); });
        return hosts;
    } catch (const Error&) {
        // A list that syslog cut short names no node for certain.
        return {};
    }
}

} // namespace faultline::ingest
