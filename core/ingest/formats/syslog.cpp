// RFC 3164, RFC 5424, rsyslog's ISO form, and journalctl's short forms. One file may mix them.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace syslog {
namespace {

std::string_view takeField(std::string_view& text) {
    const auto field = takeWord(text);
    return field == "-" ? "" : field;
}

/// [id key="value"][id2 ...], in which a value may hold \] and \".
void skipStructuredData(std::string_view& text) {
    bool quoted = false;
    std::size_t at = 0;
    for (bool inside = false; at < text.size() && (inside || text[at] == '['); ++at) {
        quoted = quoted != (text[at] == '"');
        inside = quoted || text[at] != ']';
        at += text[at] == '\\' ? 1 : 0;
    }
    text.remove_prefix(std::min(at == 0 && text.starts_with('-') ? 1 : at, text.size()));
    skipSpaces(text);
}

/// Parses what follows the version number.
Fit readRfc5424(std::string_view text, LogLine& line) {
    const bool undated = line.severity && take(text, '-');
    if (!undated && (!takeStamp(text, line.stamp) || line.stamp.kind != Stamp::Kind::utc)) {
        return Fit::none;
    }
    skipSpaces(text);
    line.host = takeField(text);
    line.program = takeField(text);
    takeWord(text);
    takeWord(text);
    skipStructuredData(text);
    take(text, "\xEF\xBB\xBF");
    skipUptime(text);
    takeKlogHeader(text, line);
    line.message = text;
    return Fit::firm;
}

/// journalctl -o short-monotonic, and short-delta, which adds the time since the last entry.
bool takeMonotonic(std::string_view& text, Stamp& stamp) {
    stamp.kind = Stamp::Kind::uptime;
    if (!take(text, '[') || (skipSpaces(text), !takeUptime(text, stamp.micros))) {
        return false;
    }
    text.remove_prefix(std::min(text.find_first_not_of(" <0123456789.*>"), text.size()));
    return take(text, ']');
}

/// "daemon.err", as BusyBox and some templates write it, or "<daemon.err>".
bool takeLevel(std::string_view& text, LogLine& line) {
    auto rest = text;
    auto word = takeWord(rest);
    word.remove_suffix(word.ends_with('>') || word.ends_with(']') ? 1 : 0);
    const auto dot = word.find('.');
    const auto severity = dot == std::string_view::npos ? std::nullopt : severityNamed(word.substr(dot + 1));
    if (severity) {
        line.severity = severity;
        text = rest;
    }
    return severity.has_value();
}

/// Also accepts the forms that syslog relays write: "src@n1", "n1/n1" and "[n1]".
bool takeHost(std::string_view& text, LogLine& line) {
    auto rest = text;
    auto host = takeWord(rest);
    if (!isHostName(host) && host != "(none)") {
        host = host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
        host = host.ends_with(':')
                   ? ""
                   : host.substr(0, host.find('/')).substr(host.substr(0, host.find('/')).find('@') + 1);
        if (!isHostName(host) || !isLetter(host[0])) {
            return false;
        }
    }
    line.host = host;
    text = rest;
    return true;
}

/// "Connection lost: ..." and "DEBUG timer: ..." also parse as a host and a tag.
bool couldBeSentence(const LogLine& line) {
    const bool isWord = line.host[0] < 'a' && std::ranges::all_of(line.host, isLetter);
    const bool hasPid = line.program.data()[line.program.size()] == '[';
    return isWord && (severityNamed(line.host) ||
                      (line.stamp.kind != Stamp::Kind::yearless && !hasPid && line.program != "kernel"));
}

Fit readEntry(std::string_view text, LogLine& line) {
    takePriority(text, line);
    if (text.starts_with("1 ") && readRfc5424(text.substr(2), line) == Fit::firm) {
        return Fit::firm;
    }
    // dmesg writes its fraction after a comma, and its messages start with words such as "pci 0000:00:01.0:".
    const bool mayBeDmesg = text.size() > 19 && text[19] == ',';
    if ((!takeStamp(text, line.stamp) && !takeMonotonic(text, line.stamp)) || !take(text, ' ')) {
        return Fit::none;
    }
    skipSpaces(text);
    auto rest = text;
    if (!takeHost(rest, line) || contains(line.host, ".")) {
        // What looks like a name with a domain may be a facility and a level.
        if (takeLevel(text, line)) {
            line.host = {};
            takeHost(rest = text, line);
        }
    }
    text = rest;
    const bool tagged = takeTag(text, line) || (takeLevel(text, line) && takeTag(text, line));
    skipUptime(text);
    takeKlogHeader(text, line);
    line.message = text;
    const bool named = tagged && !line.host.empty() && !line.program.empty() && !isDigit(line.program[0]);
    return named && !mayBeDmesg && !couldBeSentence(line) ? Fit::firm : Fit::loose;
}

constexpr std::string_view noEntries = "-- No entries --";

/// journalctl's own "-- Boot 4f2a... --", which is no part of the message before it.
bool isJournalsRemark(std::string_view text) {
    return text.starts_with("-- ") && text.ends_with(" --");
}

Fit read(std::string_view text, LogLine& line) {
    if (const auto fit = readEntry(text, line); fit != Fit::none) {
        return fit;
    }
    if (isJournalsRemark(text)) {
        line = {.stamp = {Stamp::Kind::relative}, .message = text == noEntries ? "" : text};
        return Fit::loose;
    }
    // pdsh puts a host before each line, and grep a file.
    const auto prefix = text.substr(0, text.find_first_of(": "));
    const bool prefixed = !prefix.empty() && text.substr(prefix.size()).starts_with(':');
    return prefixed && readEntry(trim(text.substr(prefix.size() + 1)), line = {}) == Fit::firm ? Fit::firm
                                                                                               : Fit::none;
}

/// Such as c11-2c1s4n1.
bool isCrayNode(std::string_view host) {
    std::string outline;
    std::ranges::copy_if(host, std::back_inserter(outline), [](char c) { return !isDigit(c); });
    return outline == "c-csn";
}

/// Whether it looks like a console log's line, with a node's name and no tag. Tables of numbers have such
/// names too, so the message must be mostly letters, unless the name is a Cray's: it may be a register dump.
bool isLikeNode(const LogLine& line) {
    return !line.host.empty() && isLetter(line.host[0]) && isDigit(line.host.back()) &&
           !contains(line.host, ":") && line.stamp.kind != Stamp::Kind::wall &&
           (std::ranges::count_if(line.message, isLetter) * 2 > std::ssize(line.message) ||
            (isCrayNode(line.host) && std::ranges::any_of(line.message, isLetter)));
}

/// Whether journalctl printed "-- No entries --", perhaps after a hint of why it sees none.
bool hasNoEntries(const Sample& sample) {
    return contains(sample.text().substr(0, 1024), noEntries) &&
           std::ranges::all_of(sample.lines(), [](std::string_view text) {
               return text.empty() || isBlank(text[0]) || isJournalsRemark(text) ||
                      text.starts_with("Hint: ") || text.starts_with("No journal files ");
           });
}

bool detect(const Sample& sample) {
    if (hasNoEntries(sample)) {
        return true;
    }
    // A word counts as a host if a complete entry has it as one. Kernel lines such as "[1.5] usb usb1: ..."
    // look like entries, so a line with an uptime must have the tag of the kernel or systemd.
    std::set<std::string, std::less<>> hosts;
    std::size_t likeNodes = 0;
    for (const auto& text : sample.lines()) {
        LogLine line;
        const auto fit = read(text, line);
        const bool isUptime = line.stamp.kind == Stamp::Kind::uptime;
        if (fit == Fit::firm && (!isUptime || line.program == "kernel" || line.program == "systemd")) {
            hosts.emplace(line.host);
        }
        likeNodes +=
            fit != Fit::none && !isUptime && !contains(text.substr(0, 20), ",") && isLikeNode(line) ? 1 : 0;
    }
    const bool isConsole = likeNodes * 5 >= sample.lines().size() * 4 && !standsUnderHeader(sample, read);
    return fitsSample(sample,
                      [&](std::string_view text, LogLine& line) {
                          const auto fit = isJournalsRemark(text) ? Fit::none : read(text, line);
                          const bool proven = hosts.contains(line.host) ||
                                              (fit == Fit::firm && line.stamp.kind != Stamp::Kind::uptime);
                          return fit == Fit::none
                                     ? fit
                                     : (proven || (isConsole && isLikeNode(line)) ? Fit::firm : Fit::loose);
                      }) &&
           !healthLogFormat.detect(sample);
}

void parse(Parse& file) {
    if (hasNoEntries(file.sample()) && containsAny(file.sample().text(), {"Hint: ", "No journal files "})) {
        file.refuse(
            0,
            "journalctl found no journal that it may read. Run it as root, or in the group systemd-journal");
    }
}

} // namespace
} // namespace syslog

const Format syslogFormat{.name = "syslog",
                          .title = "syslog, or journalctl's text",
                          .detect = syslog::detect,
                          .parse = syslog::parse,
                          .log = {fixedParser<syslog::read>}};

} // namespace faultline::ingest
