// dmesg with any of -r, -x, -T, -e, -d, -t and --time-format; /dev/kmsg; pstore; each also through pdsh.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

#include <algorithm>

namespace faultline::ingest {
namespace dmesg {
namespace {

/// "kern  :warn  : "
bool takeDecoded(std::string_view& text, LogLine& line) {
    constexpr std::size_t width = 6;
    const auto colon = text.substr(0, width + 3).find(':', width);
    if (colon == std::string_view::npos || text.size() < colon + width + 2 ||
        text[colon + width + 1] != ':') {
        return false;
    }
    line.severity = severityNamed(trim(text.substr(colon + 1, width)));
    if (line.severity) {
        text.remove_prefix(colon + width + 2);
        take(text, ' ');
    }
    return line.severity.has_value();
}

/// "6,3964,206764307,-;"
bool takeKmsg(std::string_view& text, LogLine& line) {
    auto rest = text;
    std::int64_t priority = 0;
    std::int64_t sequence = 0;
    if (!takeNumber(rest, 1, 4, priority) || !take(rest, ',') || !takeNumber(rest, 1, 18, sequence) ||
        !take(rest, ',') || !takeNumber(rest, 1, 16, line.stamp.micros) || !take(rest, ',') ||
        rest.find_first_of("-c+") != 0 || !contains(rest.substr(0, 64), ";")) {
        return false;
    }
    line.stamp.kind = Stamp::Kind::uptime;
    line.severity = severityOfPriority(static_cast<unsigned>(priority));
    text = rest.substr(rest.find(';') + 1);
    return true;
}

/// "Feb23 16:24", which -e writes for the first line of each minute.
bool readMinute(std::string_view inside, Stamp& stamp) {
    const auto day = inside.size() >= 11 && inside.size() <= 15 ? inside.size() - 8 : 0;
    const auto spelt = day > 0 ? fmt::format("{} {}:00", inside.substr(0, day), inside.substr(day)) : "";
    std::string_view rest = spelt;
    return takeStamp(rest, stamp) && rest.empty();
}

bool takeBracketed(std::string_view& text, Stamp& stamp) {
    const auto close = text.substr(0, 80).find(']');
    if (!text.starts_with('[') || close == std::string_view::npos) {
        return false;
    }
    auto inside = text.substr(1, close - 1);
    // With -d, the time since the last line follows in angle brackets, or stands alone.
    const bool onlyDelta = take(inside, '<');
    inside = trim(inside.substr(0, inside.find_first_of("<>")));
    const bool back = take(inside, '-');
    stamp.kind = onlyDelta || back || take(inside, '+') ? Stamp::Kind::relative : Stamp::Kind::uptime;
    if (takeUptime(inside, stamp.micros)) {
        stamp.micros *= back ? -1 : 1;
    } else if (readMinute(inside, stamp)) {
        inside = {};
    } else if (inside.empty() || isDigit(inside[0]) || !takeStamp(inside, stamp)) {
        return false;
    }
    text.remove_prefix(inside.empty() ? close + 1 : 0);
    return inside.empty();
}

/// "[ T1234]", from a kernel built with PRINTK_CALLER.
void skipCaller(std::string_view& text) {
    auto rest = text;
    std::int64_t number = 0;
    skipSpaces(rest);
    if (take(rest, '[') && (skipSpaces(rest), take(rest, 'T') || take(rest, 'C')) &&
        takeNumber(rest, 1, 9, number) && take(rest, ']')) {
        text = rest;
    }
}

bool takeTime(std::string_view& text, Stamp& stamp) {
    // A row of a CSV has a comma after its time too, but no microseconds and zone after that.
    const bool iso = text.size() > 26 && text[10] == 'T' && text[19] == ',' &&
                     allDigits(text.substr(20, 6)) && contains("+-Z ", text.substr(26, 1));
    return iso ? takeStamp(text, stamp) : takeBracketed(text, stamp);
}

/// --time-format may be given several times. A date is preferred to an uptime.
void takeFurtherTimes(std::string_view& text, Stamp& best) {
    Stamp other;
    for (auto rest = text; take(rest, ' ') && takeTime(rest, other) && other.kind != best.kind; text = rest) {
        best = other.kind < best.kind ? other : best;
    }
}

Fit readWithoutHost(std::string_view text, LogLine& line) {
    const bool leveled = takePriority(text, line) || takeDecoded(text, line);
    if (takeTime(text, line.stamp)) {
        takeFurtherTimes(text, line.stamp);
    } else if (!takeKmsg(text, line)) {
        line.stamp = {};
        if (!leveled) {
            return Fit::none;
        }
    }
    skipCaller(text);
    line.program = "kernel";
    line.message = text;
    // Apache and the fabric manager also start with a date in brackets, and go on with more brackets.
    return text.starts_with(" [") && line.stamp.kind == Stamp::Kind::wall ? Fit::loose : Fit::firm;
}

Fit read(std::string_view text, LogLine& line) {
    if (const auto fit = readWithoutHost(text, line); fit != Fit::none) {
        return fit;
    }
    return takeHostPrefix(text, line = {}) ? readWithoutHost(text, line) : Fit::none;
}

bool lacksTimes(const Sample& sample) {
    return std::ranges::all_of(sample.lines(), [](const auto& text) {
        LogLine line;
        return read(text, line) == Fit::none;
    });
}

bool detect(const Sample& sample) {
    // With -t no line has a time, so the log is recognised by its messages.
    const auto isKernels = [](const auto& text) {
        return text.starts_with("Linux version ") || text.starts_with("NVRM: Xid");
    };
    // journalctl -o short-monotonic starts its lines in the same way.
    return (fitsSample(sample, read) && !syslogFormat.detect(sample)) ||
           (sample.lines().size() > 1 && std::ranges::any_of(sample.lines(), isKernels) &&
            lacksTimes(sample));
}

LineParser parserFor(const Sample& sample) {
    if (!lacksTimes(sample)) {
        return read;
    }
    return [](std::string_view text, LogLine& line) {
        line = {.program = "kernel", .message = text};
        return text.empty() || isBlank(text[0]) ? Fit::none : Fit::firm;
    };
}

} // namespace
} // namespace dmesg

const Format dmesgFormat{.name = "dmesg",
                         .title = "the kernel's log: dmesg, kmsg or pstore",
                         .detect = dmesg::detect,
                         .log = {dmesg::parserFor}};

} // namespace faultline::ingest
