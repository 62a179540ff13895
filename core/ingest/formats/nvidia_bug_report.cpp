// nvidia-bug-report.log: some hundred files and commands of one node, under rules of underscores.
#include "core/base/number.h"
#include "core/cluster/gpu_hardware.h"
#include "core/cluster/log_clock.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/limits.h"
#include "core/ingest/logs/scanner.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace faultline::ingest {
namespace bug_report {
namespace {

constexpr std::string_view rule = "____________________________________________";
constexpr std::string_view opening = "Start of NVIDIA bug report log file";
constexpr std::string_view dmesgName = "dmesg";

/// The name of the section that a line starts. Empty for a section that is skipped on purpose, such as the X
/// server's logs, which look like the kernel's, or the dump of the whole fabric, which every adapter repeats.
std::optional<std::string> sectionStartedBy(std::string_view line, bool afterRule) {
    static const RE2 command(R"(/\S*/((?:nvidia-smi|ib[a-z]+)(?: .*)?))");
    static const RE2 readCommand(R"(nvidia-smi (?:--query|-q|nvlink --(?:status|errorcounters))|ibstat)");
    static const RE2 searchedLog(
        R"(  (?:\S*/var/log/(messages|kern\.log|kernel\.log)|(journalctl -b -\d)|\S*/var/log/dmesg):)");
    static const RE2 copiedLog(R"(\*\*\* \S*/var/log/(fabricmanager\.log|nvidia-imex\.log))");
    std::string name;
    std::string other;
    if (line.starts_with('/') && RE2::FullMatch(line, command, &name)) {
        return RE2::FullMatch(name, readCommand) ? name : "";
    }
    if (line.ends_with(':') && RE2::FullMatch(line, searchedLog, &name, &other)) {
        return name + other;
    }
    if (afterRule) {
        RE2::FullMatch(line, copiedLog, &name);
        return line == "dmesg:" ? std::string(dmesgName) : name;
    }
    const bool isAside = line.starts_with("Running InfiniBand commands for") ||
                         line.starts_with("No NVIDIA kernel messages found") ||
                         line.ends_with(" is not readable");
    return isAside ? std::optional(name) : std::nullopt;
}

/// Finds when the report was made. Its date is in the node's language, with an ambiguous zone abbreviation.
/// But `ls` prints the offset, and a file in /proc is dated when it is first accessed.
class Clock {
public:
    void readDate(std::string_view date) { date_ = date; }

    void readListing(std::string_view line) {
        static const RE2 listed(R"( (\d{4}-\d\d-\d\d [\d:]{8})\.\d+ ([-+]\d{4}) /proc/)");
        std::string wall;
        std::string offset;
        if (RE2::PartialMatch(line, listed, &wall, &offset)) {
            if (const auto time = parseTime(wall + " " + offset); isZone(offset) && time > newest_) {
                newest_ = time;
                offset_ = offset;
            }
        }
    }

    FileContext context() const {
        const auto zone = offset_.empty() && contains(date_, " UTC") ? "UTC" : offset_;
        const auto time = zone.empty() ? std::nullopt : parseTime(date_, {Zone(zone)});
        return {.zone = zone, .time = std::max(time, newest_)};
    }

private:
    std::string date_;
    std::string offset_;
    std::optional<Time> newest_;
};

std::optional<Time> timeOfLogLine(std::string_view line, const FileContext& context) {
    Stamp stamp;
    if (!context.time || !takeStamp(line, stamp)) {
        return std::nullopt;
    }
    const auto offset = Zone(context.zone).offsetsAt(*context.time).first;
    if (stamp.kind != Stamp::Kind::yearless) {
        return timeFromMicros(stamp.micros) - (stamp.kind == Stamp::Kind::utc ? offset.zero() : offset);
    }
    const int year{
        std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(*context.time + offset)).year()};
    const auto time = inYear(stamp.micros, year) - offset;
    return time <= *context.time + std::chrono::days(1) ? time : inYear(stamp.micros, year - 1) - offset;
}

/// Finds the boot time, from the last line of dmesg that also appears in a log with dates.
std::optional<Time> bootOf(std::span<const FileSection> sections, const FileSection& dmesg) {
    constexpr std::string_view tag = " kernel: ";
    std::map<std::string_view, std::string_view> lastWith;
    for (const auto& section : sections) {
        // Only this boot's journal is matched by the message alone. Other logs must repeat the uptime.
        const bool isThisBoot = section.name == "journalctl -b -0";
        for (const auto line : split(&section == &dmesg ? "" : std::string_view(section.text), '\n')) {
            if (const auto at = line.find(tag);
                at != std::string_view::npos &&
                (isThisBoot || line.substr(at + tag.size()).starts_with('['))) {
                lastWith[line.substr(at + tag.size())] = line;
            }
        }
    }
    const auto lines = split(dmesg.text, '\n');
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
        auto message = *line;
        std::int64_t uptime = 0;
        if (!take(message, '[') || (skipSpaces(message), !takeSeconds(message, uptime)) ||
            !take(message, "] ")) {
            continue;
        }
        const auto dated = lastWith.contains(*line) ? lastWith.find(*line) : lastWith.find(message);
        if (const auto time =
                dated == lastWith.end() ? std::nullopt : timeOfLogLine(dated->second, dmesg.context)) {
            return *time - std::chrono::microseconds(uptime);
        }
    }
    return std::nullopt;
}

bool detect(const Sample& sample) {
    return contains(sample.text().substr(0, 1024), opening);
}

class Report {
public:
    Report(Parse& file, int number) : file_(&file), number_(number) {}

    bool hasBegun() const { return uname_.has_value(); }

    void read(const Line& line) {
        const auto text = line.text.substr(0, line.text.find_last_not_of(' ') + 1);
        if (text.starts_with(rule)) {
            afterRule_ = true;
            isWanted_ = false;
        } else if (text.starts_with("*** ls: ")) {
            clock_.readListing(text);
        } else if (text.starts_with("End of NVIDIA bug report log file")) {
            ended_ = true;
        } else if (!uname_ && text.starts_with("Date: ")) {
            clock_.readDate(text.substr(text.find(' ') + 1));
        } else if (!uname_ && text.starts_with("uname: ")) {
            const auto fields = words(text);
            uname_ = fields.size() > 2 ? fields[2] : "";
        } else if (const auto name = text.empty()
                                         ? std::nullopt
                                         : sectionStartedBy(text, std::exchange(afterRule_, false))) {
            isWanted_ = !name->empty();
            if (isWanted_) {
                sections_.push_back({*name});
            }
        } else if (isWanted_) {
            add(text);
        }
    }

    void finish() {
        if (!uname_ && sections_.empty() && !detect(file_->sample())) {
            file_->refuse(0, "it does not start as a report of nvidia-bug-report.sh does");
        }
        auto context = clock_.context();
        if (uname_ && isHostName(*uname_) && !uname_->starts_with("localhost")) {
            context.host = *uname_;
            context.onlyHost = true;
        }
        if (!ended_) {
            tellOfCut(context);
        }
        std::erase_if(sections_, [](const FileSection& section) { return section.text.empty(); });
        for (auto& section : sections_) {
            section.context = context;
            section.context.isExcerpt = section.name != dmesgName;
            // A GPU without NVLink answers these with its name alone.
            section.context.mayBeAnything = contains(section.name, "nvlink");
            section.text.resize(section.text.find_last_not_of('\n') + 2);
        }
        if (const auto dmesg = std::ranges::find(sections_, dmesgName, &FileSection::name);
            dmesg != sections_.end()) {
            dmesg->context.boot = bootOf(sections_, *dmesg);
        }
        for (auto& section : sections_) {
            section.name += number_ > 1 ? fmt::format(" (report {})", number_) : "";
            file_->sections.push_back(std::move(section));
        }
        file_->source().host = context.host;
        file_->source().date = context.time;
    }

private:
    void add(std::string_view line) {
        auto& text = sections_.back().text;
        if (line.empty() && text.empty()) {
            return;
        }
        text.append(line).append("\n");
        bytes_ += line.size() + 1;
        if (bytes_ > maxDocumentBytes) {
            fail("its logs and listings are larger than {}, the limit for a report",
                 formatBytes(maxDocumentBytes));
        }
    }

    /// nvidia-bug-report.sh itself warns that it may hang on a faulty GPU.
    void tellOfCut(const FileContext& context) {
        const auto last = file_->lines().count();
        file_->skip(last, "the report has no end: it was cut short, or the script hung here");
        const auto& host = context.host.empty() ? file_->pathHost() : context.host;
        const bool hasListing = std::ranges::any_of(
            sections_, [](const FileSection& section) { return contains(section.text, "Attached GPUs"); });
        if (!hasListing && !host.empty()) {
            file_->records.checks.push_back({.node = file_->node(host),
                                             .time = context.time,
                                             .tool = std::string(nvidiaSmiTool),
                                             .check = "listing",
                                             .illness = "gpu_fault",
                                             .outcome = CheckResult::Outcome::incomplete,
                                             .detail = "the bug report ends before it lists the GPUs",
                                             .evidence = file_->at(last)});
        }
    }

    Parse* file_;
    int number_;
    Clock clock_;
    std::optional<std::string> uname_;
    std::vector<FileSection> sections_;
    std::size_t bytes_ = 0;
    bool afterRule_ = false;
    bool isWanted_ = false;
    bool ended_ = false;
};

void parse(Parse& file) {
    int reports = 1;
    Report report(file, reports);
    while (const auto line = file.lines().next()) {
        // Several nodes' reports may have been joined.
        if (line->text.starts_with(opening) && report.hasBegun()) {
            report.finish();
            report = Report(file, ++reports);
        }
        report.read(*line);
    }
    report.finish();
}

} // namespace
} // namespace bug_report

const Format nvidiaBugReportFormat{.name = "nvidia-bug-report",
                                   .title = "a report of nvidia-bug-report.sh",
                                   .detect = bug_report::detect,
                                   .parse = bug_report::parse,
                                   .hasSections = true};

} // namespace faultline::ingest
