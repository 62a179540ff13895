// Lines that come with labels: what logcli prints, and what a pull from Loki or ClickHouse stores.
//   2026-03-01T04:05:06Z {host="n1", job="syslog"} MESSAGE
//   {"labels":{"host":"n1","job":"syslog"},"line":"MESSAGE","timestamp":"2026-03-01T04:05:06.5Z"}
// The message may be a whole line of syslog or of the journal's JSON.
#include "core/cluster/labels.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

#include <simdjson.h>

#include <set>

namespace faultline::ingest {
namespace labelled_log {
namespace {

/// The first few are syslog's tag. The others name a service, which may pass on the lines of many programs.
constexpr auto programLabels = std::to_array<std::string_view>(
    {"program", "syslog_identifier", "app_name", "appname", "unit", "container", "app"});
constexpr std::size_t tagLabels = 4;

/// What the labels of one line say. The views point into the line.
class LabelReader {
public:
    void add(std::string_view name, std::string_view value) {
        if (value.empty()) {
            return;
        }
        keep(nodes_, nodeLabels, name, value);
        keep(severities_, severityLabels, name, value);
        keep(programs_, programLabels, name, value);
        pod_ = name == "pod" || name == "pod_name" || name == "k8s_pod_name" ? value : pod_;
        isOfContainer_ = isOfContainer_ || name == "namespace" || name.starts_with("container");
        isOfKernel_ = isOfKernel_ || (name == "transport" && value == "kernel");
    }

    /// In a pod's stream, `instance` is the pod, and `hostname` may be.
    std::string_view node() const {
        const bool isOfPod = isOfContainer_ || !pod_.empty();
        std::string_view found;
        for (auto at = nodes_.size(); at-- > 0;) {
            const auto name = nodeLabels.at(at);
            auto value = nodes_.at(at);
            if (value.empty() || value == pod_ || (isOfPod && name == "instance")) {
                continue;
            }
            value = std::ranges::count(value, ':') == 1 ? value.substr(0, value.find(':')) : value;
            if (isOfPod && contains(name, "node") && isHostName(value)) {
                return value;
            }
            found = isHostName(value) ? value : found;
        }
        return found;
    }

    std::optional<Severity> severity() const {
        for (const auto value : severities_) {
            if (const auto found = value.empty() ? std::nullopt : severityOfField(value)) {
                return found;
            }
        }
        return std::nullopt;
    }

    std::string_view tag() const {
        return isOfKernel_ ? "kernel" : firstIn(std::span(programs_).first(tagLabels));
    }
    std::string_view service() const {
        const auto name = firstIn(programs_);
        return name.ends_with(".service") ? name.substr(0, name.rfind('.')) : name;
    }

private:
    static void keep(auto& values, const auto& names, std::string_view name, std::string_view value) {
        if (const auto* found = std::ranges::find(names, name); found != names.end()) {
            values.at(static_cast<std::size_t>(found - names.begin())) = value;
        }
    }
    static std::string_view firstIn(std::span<const std::string_view> values) {
        const auto found = std::ranges::find_if_not(values, &std::string_view::empty);
        return found == values.end() ? std::string_view() : *found;
    }

    std::array<std::string_view, nodeLabels.size()> nodes_;
    std::array<std::string_view, severityLabels.size()> severities_;
    std::array<std::string_view, programLabels.size()> programs_;
    std::string_view pod_;
    bool isOfContainer_ = false;
    bool isOfKernel_ = false;
};

struct Entry {
    Stamp stamp;
    LabelReader labels;
    std::string_view message;
};

bool takeLabels(std::string_view& text, LabelReader& labels) {
    if (!take(text, '{')) {
        return false;
    }
    while (!take(text, '}')) {
        const auto name = text.substr(0, text.find('='));
        text.remove_prefix(name.size());
        if (!take(text, "=\"")) {
            return false;
        }
        std::size_t end = 0;
        for (; end < text.size() && text[end] != '"'; end += text[end] == '\\' ? 2 : 1) {
        }
        if (end >= text.size()) {
            return false;
        }
        labels.add(name, text.substr(0, end));
        text.remove_prefix(end + 1);
        take(text, ", ");
    }
    return true;
}

bool readText(std::string_view text, Entry& entry) {
    if (!takeStamp(text, entry.stamp) || !take(text, ' ') || !takeLabels(text, entry.labels)) {
        return false;
    }
    // logcli pads the labels to one width.
    skipSpaces(text);
    entry.message = text;
    return true;
}

bool readJson(std::string_view text, Entry& entry) {
    thread_local simdjson::dom::parser parser;
    simdjson::dom::object fields;
    std::string_view time;
    if (parser.parse(text.data(), text.size()).get(fields) != simdjson::SUCCESS ||
        fields["timestamp"].get(time) != simdjson::SUCCESS || !takeStamp(time, entry.stamp) ||
        fields["line"].get(entry.message) != simdjson::SUCCESS) {
        return false;
    }
    if (simdjson::dom::object labels; fields["labels"].get(labels) == simdjson::SUCCESS) {
        for (const auto [name, field] : labels) {
            if (std::string_view value; field.get(value) == simdjson::SUCCESS) {
                entry.labels.add(name, value);
            }
        }
    }
    entry.message = trim(entry.message.substr(0, entry.message.find('\n')));
    return true;
}

bool readEntry(std::string_view text, Entry& entry) {
    return text.starts_with('{') ? readJson(text, entry) : readText(text, entry);
}

/// "sshd[7]: " and "kernel: " are tags. "Error: " starts a sentence.
bool startsWithTag(std::string_view message) {
    const auto word = message.substr(0, message.find(' '));
    return word.ends_with("]:") || (word.ends_with(':') && word[0] >= 'a' && !contains(word, "_") &&
                                    !severityNamed(word.substr(0, word.size() - 1)));
}

class Parser {
public:
    explicit Parser(const Sample& sample)
        : syslog_(syslogFormat.log.parserFor(sample)), journal_(journalJsonFormat.log.parserFor(sample)) {
        // The labels of a central log name the machine that collects it, and its lines name the nodes.
        constexpr std::size_t leastRelayed = 3;
        std::map<std::string, std::set<std::string>> writers;
        for (const auto& text : sample.lines()) {
            LogLine inner;
            if (Entry entry; readEntry(text, entry) && readWholeLine(entry.message, inner)) {
                auto& own = writers[std::string(entry.labels.node())];
                own.emplace(inner.host);
                if (own.size() >= leastRelayed) {
                    collectors_.emplace(entry.labels.node());
                }
            }
        }
    }

    Fit operator()(std::string_view text, LogLine& line) const {
        Entry entry;
        if (!readEntry(text, entry)) {
            return Fit::none;
        }
        if (!readWholeLine(entry.message, line)) {
            line = {.program = entry.labels.tag(), .message = entry.message};
            if (line.program.empty() && !(startsWithTag(line.message) && takeTag(line.message, line))) {
                line.program = entry.labels.service();
            }
            skipUptime(line.message);
            takeKlogHeader(line.message, line);
        }
        line.stamp = entry.stamp;
        line.severity = line.severity ? line.severity : entry.labels.severity();
        if (const auto node = entry.labels.node();
            !node.empty() && (line.host.empty() || !collectors_.contains(node))) {
            line.host = node;
        }
        return Fit::firm;
    }

private:
    bool readWholeLine(std::string_view message, LogLine& line) const {
        if (message.starts_with('{')) {
            return journal_(message, line) == Fit::firm;
        }
        // Syslog's parser also takes "kernel: [12.5] usb 1-1: ..." for a line after pdsh's prefix.
        return syslog_(message, line) == Fit::firm && line.stamp.kind != Stamp::Kind::uptime &&
               !message.substr(0, message.find(' ')).ends_with(':');
    }

    LineParser syslog_;
    LineParser journal_;
    std::set<std::string, std::less<>> collectors_;
};

bool detect(const Sample& sample) {
    // Without the labels that it has removed from each line, logcli's output is an export to convert.
    return (containsAny(sample.text(), {"\"} ", " {} "}) ||
            (contains(sample.text(), "\"line\"") && contains(sample.text(), "\"timestamp\""))) &&
           !contains(sample.text().substr(0, 4096), "Common labels: ") &&
           fitsSample(sample, [](std::string_view text, LogLine& /*line*/) {
               Entry entry;
               return readEntry(text, entry) ? Fit::firm : Fit::none;
           });
}

} // namespace
} // namespace labelled_log

const Format labelledLogFormat{
    .name = "labelled-log",
    .title = "lines with labels, as logcli prints them",
    .detect = labelled_log::detect,
    .log = {[](const Sample& sample) -> LineParser { return labelled_log::Parser(sample); }}};

} // namespace faultline::ingest
