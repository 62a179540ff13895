#include "core/cluster/output_line.h"

#include "core/base/scanner.h"
#include "core/cluster/stamp_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline {
namespace {

bool isHostByte(char c) {
    return isLetter(c) || isDigit(c) || c == '-' || c == '.' || c == '_';
}

std::string_view takeWhile(std::string_view& text, auto test) {
    const std::string_view taken(text.begin(), std::ranges::find_if_not(text, test));
    text.remove_prefix(taken.size());
    return taken;
}

bool takeIndex(std::string_view& text, std::optional<int>& index) {
    std::int64_t number = 0;
    const bool found = takeNumber(text, 1, 7, number) && number < mostRanks;
    index = found ? std::optional(static_cast<int>(number)) : std::nullopt;
    return found;
}

bool takePid(std::string_view& text, std::optional<int>& pid) {
    std::int64_t number = 0;
    const bool found = takeNumber(text, 1, 8, number);
    pid = static_cast<int>(number);
    return found;
}

// Each of these reads one prefix. It may leave anything in `text`, but changes `line` only if it returns
// true.

/// " 263: ", from srun --label and flux --label-io. A heterogeneous job's starts with "P0".
bool readTask(std::string_view& text, OutputLine& line) {
    std::optional<int> task;
    if (take(text, 'P') && !(takeIndex(text, task) && take(text, ' '))) {
        return false;
    }
    skipSpaces(text);
    if (!takeIndex(text, task) || !take(text, ':') || !(text.empty() || take(text, ' '))) {
        return false;
    }
    line.process.task = task;
    return true;
}

/// "[3] ", from Hydra's -prepend-rank.
bool readHydraRank(std::string_view& text, OutputLine& line) {
    std::optional<int> task;
    // The frames of a backtrace are numbered so too.
    if (!take(text, '[') || !takeIndex(text, task) || !take(text, "] ") || text.starts_with('/')) {
        return false;
    }
    line.process.task = task;
    return true;
}

/// "[1,0]<stderr>:", from Open MPI. Version 5 may leave the job out, or add "[host:pid]".
bool readOpenMpiTag(std::string_view& text, OutputLine& line) {
    const auto end = text.starts_with('[') ? text.substr(0, 160).find("]<std") : std::string_view::npos;
    if (end == std::string_view::npos) {
        return false;
    }
    auto tag = text.substr(1, text.find(']') - 1);
    tag.remove_prefix(tag.rfind(',') + 1);
    text.remove_prefix(end);
    std::optional<int> task;
    if (!takeIndex(tag, task) || !(take(text, "]<stdout>:") || take(text, "]<stderr>:"))) {
        return false;
    }
    // One space may be the tag's. More are an indent.
    text.remove_prefix(text.starts_with(' ') && !text.starts_with("  ") ? 1 : 0);
    line.process.task = task;
    line.isOfParallelJob = true;
    return true;
}

/// "[rank39]:" from PyTorch, and "[default3]:" from torchrun --tee, which names the workers' role.
bool readRank(std::string_view& text, OutputLine& line) {
    std::optional<int> number;
    const auto role = take(text, '[') ? takeWhile(text, isLetter) : std::string_view();
    if (role.empty() || !takeIndex(text, number) || !take(text, "]:")) {
        return false;
    }
    auto& process = line.process;
    if (role == "rank") {
        line.doublesRank = process.rank.has_value();
        process.localRank = process.rank ? process.rank : process.localRank;
        process.rank = number;
        take(text, ' ');
    } else if (role == "default" || role == "trainer" || role == "worker") {
        process.localRank = number;
    } else {
        return false;
    }
    line.isOfParallelJob = true;
    return true;
}

void setHost(OutputLine& line, std::string_view host, std::optional<int> pid) {
    // After a prefix that names a host, another is that of a second process, which tore into the line.
    line.host = nodeNameOf(host);
    line.hostIsGuess = false;
    line.process.pid = pid;
    line.isOfParallelJob = true;
}

/// "[host:01234] " from Open MPI, and "[host:1234 :0] " from UCX. Both give the pid at least five places,
/// which tells them from "[train.py:88]".
bool readBracketedHost(std::string_view& text, OutputLine& line) {
    constexpr std::size_t pidPlaces = 5;
    const auto host = take(text, '[') ? takeWhile(text, isHostByte) : std::string_view();
    std::optional<int> pid;
    const auto before = text.size();
    if (host.empty() || !take(text, ':') || !takePid(text, pid)) {
        return false;
    }
    skipSpaces(text);
    const auto close = text.substr(0, 32).find(']');
    if (before - text.size() <= pidPlaces || close == std::string_view::npos ||
        (close > 0 && text[0] != ':')) {
        return false;
    }
    text.remove_prefix(close + 1);
    take(text, ' ');
    setHost(line, host, pid);
    return true;
}

/// "host:pid:tid [2] " from NCCL and RCCL; "host 12: " from PALS; "host: " from pdsh and PALS.
bool readBareHost(std::string_view& text, OutputLine& line) {
    const auto host = takeWhile(text, isHostByte);
    std::optional<int> number;
    std::optional<int> ignored;
    if (take(text, ' ')) {
        const bool isCray =
            host.size() > 7 && (host.starts_with("nid0") || (host[0] == 'x' && host[5] == 'c'));
        if (!isCray || !takeIndex(text, number) || !take(text, ": ")) {
            return false;
        }
        line.process.task = number;
        setHost(line, host, std::nullopt);
        return true;
    }
    if (host.empty() || !take(text, ':')) {
        return false;
    }
    if (take(text, ' ')) {
        if (!line.host.empty() || !isLetter(host[0]) || std::ranges::none_of(host, isDigit) ||
            host.ends_with("Error") || host.ends_with("Exception") || host.ends_with("Warning")) {
            return false;
        }
        line.host = nodeNameOf(host);
        line.hostIsGuess = true;
        return true;
    }
    if (std::ranges::none_of(host, isLetter) || !takePid(text, number) || !take(text, ':') ||
        !takePid(text, ignored) || !take(text, " [") || (take(text, '-'), !takeIndex(text, ignored)) ||
        !take(text, ']')) {
        return false;
    }
    take(text, ' ');
    setHost(line, host, number);
    return true;
}

/// "[E521 13:22:10.386 File.cpp:12] " from PyTorch's C++, whose older versions give no time, and
/// "W0407 18:14:06.277 123 file.py:12] " from its Python and from glog.
bool readLevelAndDay(std::string_view& text, OutputLine& line) {
    constexpr std::string_view levels = "IWEF";
    constexpr std::array severities = {Severity::info, Severity::warning, Severity::error,
                                       Severity::critical};
    constexpr std::array months = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                   "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const bool isBracketed = take(text, '[');
    const auto level = text.empty() ? std::string_view::npos : levels.find(text[0]);
    if (level == std::string_view::npos) {
        return false;
    }
    text.remove_prefix(1);
    std::int64_t day = 0;
    const bool isDated = takeNumber(text, 3, 4, day) && day / 100 >= 1 && day / 100 <= 12;
    const auto close = text.substr(0, 256).find(']');
    if ((!isDated && !isBracketed) || !take(text, ' ') || close == std::string_view::npos) {
        return false;
    }
    if (isDated) {
        std::array<char, 32> written{};
        const auto* end =
            fmt::format_to_n(written.data(), written.size(), "{} {} {}", months.at((day / 100) - 1),
                             day % 100, text.substr(0, text.find(' ')))
                .out;
        std::string_view stamp(written.data(), end);
        takeStamp(stamp, line.stamp);
    }
    line.severity = severities.at(level);
    text.remove_prefix(close);
    take(text, ' ');
    return true;
}

/// Nearly every line fails this test, which spares it the search for a month's name in all languages.
bool mayStartWithTime(std::string_view text) {
    constexpr std::size_t reach = 56;
    const auto start = text.substr(0, reach);
    for (auto at = start.find(':', 1); at != std::string_view::npos && at + 3 < start.size();
         at = start.find(':', at + 1)) {
        if (isDigit(start[at - 1]) && start[at + 3] == ':') {
            return true;
        }
    }
    // Seconds since 1970.
    return start.starts_with("[1") || start.starts_with('1');
}

/// A time, in brackets or not, which may follow a logger's name or level.
bool readStamp(std::string_view& text, OutputLine& line) {
    skipSpaces(text);
    Stamp stamp;
    for (int field = 0; field < 2 && line.stamp.kind == Stamp::Kind::none && mayStartWithTime(text);
         ++field) {
        const bool isBracketed = take(text, '[');
        if (takeStamp(text, stamp) &&
            (stamp.kind != Stamp::Kind::utc || isBracketed || !text.starts_with("  "))) {
            line.stamp = stamp;
            take(text, ']');
            take(text, ':');
            take(text, ' ');
            return true;
        }
        const auto word = takeWhile(text, isLetter);
        if (!(isBracketed ? take(text, "] ") || take(text, ' ') || take(text, ']')
                          : word.size() > 3 && word.back() <= 'Z' && (take(text, ' ') || take(text, ':')))) {
            break;
        }
    }
    return false;
}

/// "3.987s: ", the time since a job of Flux's was submitted.
bool readFluxTime(std::string_view& text, OutputLine& /*line*/) {
    std::int64_t micros = 0;
    return takeSeconds(text, micros) && take(text, "s: ");
}

template <auto read>
bool tryTo(OutputLine& line) {
    auto rest = line.message;
    const bool found = read(rest, line);
    line.message = found ? rest : line.message;
    return found;
}

bool readAnyPrefix(OutputLine& line) {
    if (line.message.starts_with('[')) {
        return tryTo<readRank>(line) || tryTo<readLevelAndDay>(line) || tryTo<readStamp>(line) ||
               tryTo<readBracketedHost>(line) || tryTo<readOpenMpiTag>(line);
    }
    return tryTo<readBareHost>(line) || tryTo<readLevelAndDay>(line) || tryTo<readStamp>(line) ||
           tryTo<readFluxTime>(line);
}

/// slurmstepd: "*** JOB 7 ON n1 CANCELLED AT 2026-03-02T09:40:48 ***".
void readSchedulerStamp(OutputLine& line) {
    constexpr std::string_view lead = " CANCELLED AT ";
    const auto at = line.message.ends_with("***") ? line.message.find(lead) : std::string_view::npos;
    if (at != std::string_view::npos) {
        auto rest = line.message.substr(at + lead.size());
        line.isSchedulerStamp = takeStamp(rest, line.stamp);
    }
}

} // namespace

bool takeContainerStamp(std::string_view& text, Stamp& stamp) {
    constexpr std::size_t withNanoseconds = std::string_view("2026-03-01T04:05:06.123456789").size();
    auto rest = text;
    Stamp found;
    if (text.size() < withNanoseconds || text[10] != 'T' || !takeStamp(rest, found) ||
        found.kind != Stamp::Kind::utc) {
        return false;
    }
    // The runtime adds the stream, and F for a full line or P for a part. kubectl prints every digit.
    const bool hasStream =
        (take(rest, " stdout ") || take(rest, " stderr ")) && (take(rest, 'F') || take(rest, 'P'));
    const bool hasEveryDigit = text[19] == '.' && allDigits(text.substr(20, 9));
    if ((!hasStream && !hasEveryDigit) || (!rest.empty() && !take(rest, ' '))) {
        return false;
    }
    stamp = found;
    text = rest;
    return true;
}

bool takeLevelAndDay(std::string_view& text, Stamp& stamp, std::optional<Severity>& severity) {
    OutputLine line{.message = text};
    if (text.size() < 6 || !isDigit(text[1]) || !tryTo<readLevelAndDay>(line) ||
        line.stamp.kind == Stamp::Kind::none) {
        return false;
    }
    stamp = line.stamp;
    severity = line.severity;
    text = line.message;
    return true;
}

OutputLine splitOutputLine(std::string_view text) {
    constexpr int mostPrefixes = 8;
    Stamp ofContainer;
    const bool isInContainer = takeContainerStamp(text, ofContainer);
    OutputLine line{.message = text};
    if (!tryTo<readTask>(line)) {
        tryTo<readHydraRank>(line);
    }
    for (int count = 0; count < mostPrefixes && !line.message.empty() && readAnyPrefix(line); ++count) {
    }
    readSchedulerStamp(line);
    // It names its year and its zone, which a program's own time seldom does.
    line.stamp = isInContainer ? ofContainer : line.stamp;
    return line;
}

std::string_view takeMessage(std::string_view& line) {
    auto message = line.substr(0, line.find('\r'));
    for (auto close = message.find("]:"); close != std::string_view::npos;
         close = message.find("]:", close + 1)) {
        const auto open = message.rfind('[', close);
        OutputLine inner{.message = message.substr(std::min(open, close))};
        if (open != std::string_view::npos && open > 0 && tryTo<readRank>(inner)) {
            // A rank's prefix stands before those of its libraries, so after theirs it starts a new message.
            const auto before = splitOutputLine(message.substr(0, open));
            if (!before.message.empty() || before.process.pid) {
                message = message.substr(0, open);
                break;
            }
        }
    }
    line.remove_prefix(message.size());
    take(line, '\r');
    return message;
}

std::string_view nodeNameOf(std::string_view host) {
    constexpr std::size_t containerIdLength = 12;
    constexpr std::size_t longest = 63;
    auto name = host.substr(0, host.find('.'));
    for (const std::string_view interface : {"-hsn", "-ib"}) {
        if (const auto at = name.rfind(interface);
            at != std::string_view::npos && at > 0 &&
            std::ranges::all_of(name.substr(at + interface.size()), isDigit) && isDigit(name[at - 1])) {
            name = name.substr(0, at);
        }
    }
    const bool isContainer = name.size() == containerIdLength &&
                             name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    const bool isFile = host.ends_with(".py") || host.ends_with(".sh") || host.ends_with(".cpp");
    return isContainer || isFile || name == "localhost" || name.size() > longest ||
                   std::ranges::none_of(name, isLetter) || !std::ranges::all_of(name, isHostByte)
               ? std::string_view()
               : name;
}

} // namespace faultline
