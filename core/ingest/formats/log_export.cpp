// Logs that were saved from Loki in a form that cannot be read line by line. They are converted to the lines
// of labelled_log.cpp, oldest first.
//   Loki's own answer:
//   {"data":{"resultType":"streams","result":[{"stream":{LABELS},"values":[["NS","LINE"]]}]}} Grafana's JSON:
//   [{"line":"LINE","timestamp":"NS","fields":{LABELS}}] Grafana's CSV:      the columns Line and tsNs or
//   Time, and the labels in one column or in one each Grafana's text:     MS, a tab, the ISO time, a tab and
//   LINE, under "Common labels: {...}" logcli with 2>&1:   its lines, and "Common labels: {...}" before each
//   batch of them
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/text_chunk.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_document.h"
#include "core/ingest/json_items.h"
#include "core/ingest/sensors/series_name.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace log_export {
namespace {

/// Marks a line of the converted text that says what could not be converted.
constexpr std::string_view lossMark = "# Not read: ";

enum class Form : std::uint8_t { none, lokiAnswer, grafanaJson, grafanaCsv, text };

Form formOf(std::string_view whole) {
    static const RE2 answer(R"re((?s)^\s*\{.*"resultType"\s*:\s*"streams")re");
    static const RE2 list(R"re(^\s*\[\s*\{)re");
    static const RE2 lineKey(R"re("line"\s*:\s*")re");
    static const RE2 stampKey(R"re("timestamp"\s*:\s*"?\d{13})re");
    static const RE2 csv(R"re(^(?:sep=.\r?\n)?(?:[^\n]*[,;\t])?"?Line"?[,;\t\r\n])re");
    static const RE2 time(R"re(^(?:sep=.\r?\n)?(?:[^\n]*[,;\t])?"?(?:tsNs|"Time")"?[,;\t\r\n])re");
    static const RE2 text(
        R"((?m)^\d{13}\t\d{4}-\S+Z\t|^(?:\d{4}/\S+ \S+ )?Common labels: (?:\x1B\[\d+m)?\{)");
    const auto start = whole.substr(0, std::size_t{64} << 10U);
    if (RE2::PartialMatch(start, answer)) {
        return Form::lokiAnswer;
    }
    if (RE2::PartialMatch(start, list) && RE2::PartialMatch(start, lineKey) &&
        RE2::PartialMatch(start, stampKey)) {
        return Form::grafanaJson;
    }
    if (RE2::PartialMatch(start, csv) && RE2::PartialMatch(start, time)) {
        return Form::grafanaCsv;
    }
    return RE2::PartialMatch(start.substr(0, 4096), text) ? Form::text : Form::none;
}

Labels labelsIn(const Value& record) {
    Labels labels;
    std::ranges::for_each(record.fields(),
                          [&](const auto& each) { labels[each.first] = each.second.text(); });
    return labels;
}

/// Of JSON, or of {name="value"}.
Labels labelsIn(std::string_view text) {
    if (text.starts_with("{\"")) {
        return labelsIn(parseJson(text));
    }
    return takeSeriesName(text).value_or(SeriesName()).labels;
}

class Converter {
public:
    std::string convert(std::string_view text, Form form) {
        switch (form) {
        case Form::lokiAnswer: readAnswers(text); break;
        case Form::grafanaJson: readRows(text); break;
        case Form::grafanaCsv: readTable(text); break;
        case Form::text:
        case Form::none: readText(text); break;
        }
        // Both tools put the newest first by default, also among the lines of one moment.
        if (!lines_.empty() && lines_.front().time > lines_.back().time) {
            std::ranges::reverse(lines_);
        }
        std::ranges::stable_sort(lines_, {}, &Converted::time);
        std::string converted;
        std::ranges::for_each(lines_, [&](const Converted& line) { converted += line.text; });
        return converted + losses_;
    }

private:
    struct Converted {
        Time time;
        std::string text;
    };

    /// A time without a zone stays as it is, so that --tz applies to it.
    void add(std::string_view when, const Labels& labels, std::string_view message) {
        const auto time = parseTime(when);
        if (!time) {
            fail("'{}' is not a time", shortened(when, 40));
        }
        auto& text = lines_.emplace_back(Converted{*time}).text;
        writer_.append(text, *time, labelsAsText(labels), message);
        if (parseTime(when, {Zone("+01:00")}) != time) {
            text.erase(text.find('Z'), 1);
        }
    }

    void keepIfLost(std::string_view piece, const auto& read) {
        try {
            read();
        } catch (const Error& error) {
            losses_ += fmt::format("{}{}: {}\n", lossMark, printable(error.what()), printable(piece));
        }
    }

    void readAnswers(std::string_view text) {
        const auto read = [&](const std::string& /*host*/, std::string_view object) {
            keepIfLost(shortened(object, 200), [&] {
                const auto [answer, isWhole] = readJsonDocument(object);
                for (const auto& stream : answer["data"]["result"].items()) {
                    const auto labels = labelsIn(stream["stream"]);
                    for (const auto& entry : stream["values"].items()) {
                        if (entry.items().size() >= 2) {
                            add(entry.items()[0].text(), labels, entry.items()[1].text());
                        }
                    }
                }
                if (!isWhole) {
                    fail("the answer is cut short");
                }
            });
        };
        forEachJsonObject(text, read, read);
    }

    void readRows(std::string_view text) {
        JsonItems rows([&](const std::string& /*key*/, LineNumber /*line*/, std::string_view object) {
            keepIfLost(object, [&] {
                const auto row = parseJson(object);
                add(row["timestamp"].text(), labelsIn(row["fields"]), row["line"].text());
            });
        });
        rows.feed(text);
        if (!rows.isWhole()) {
            losses_ += fmt::format("{}the JSON is cut short\n", lossMark);
        }
    }

    void addRow(std::span<const std::string> header, std::span<const std::string> cells) {
        if (cells.size() != header.size()) {
            fail("the row has {} under {}", counted(cells.size(), "cell"), counted(header.size(), "heading"));
        }
        Labels labels;
        for (std::size_t at = 0; at < cells.size(); ++at) {
            labels[header[at]] = cells[at];
        }
        const auto take = [&](const char* column) {
            const auto entry = labels.extract(column);
            return entry ? entry.mapped() : "";
        };
        const auto message = take("Line");
        std::string when;
        for (const auto* column : {"Time", "Date", "tsNs"}) {
            // A spreadsheet rounds nanoseconds to 1.77E+18.
            const auto cell = take(column);
            when = parseTime(cell) && !contains(cell, "E+") ? cell : when;
        }
        labels.merge(labelsIn(std::string_view(take("labels"))));
        take("labelTypes");
        take("id");
        std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
        add(when, labels, message);
    }

    void readTable(std::string_view text) {
        text.remove_prefix(text.starts_with("sep=") ? text.find('\n') + 1 : 0);
        const char delimiter = text[std::min(text.find_first_of(",;\t"), text.size() - 1)];
        std::vector<std::string> header;
        std::vector<std::string> cells;
        // A cell may hold line ends, so a row ends where its quotes are closed.
        for (std::size_t end = 0; !text.empty();) {
            end = std::min(text.find('\n', end + 1), text.size());
            const auto row = withoutLineEnd(text.substr(0, end));
            if (!splitCells(row, delimiter, cells) && end < text.size()) {
                continue;
            }
            if (header.empty()) {
                header = cells;
            } else if (!trim(row).empty()) {
                keepIfLost(row, [&] { addRow(header, cells); });
            }
            text.remove_prefix(std::min(std::exchange(end, 0) + 1, text.size()));
        }
    }

    void readText(std::string_view text) {
        static const RE2 heading(R"((?:\d{4}/\S+ \S+ )?Common labels: (.*))");
        static const RE2 ofGrafana(R"((?:(\d{13})\t\S+|(\d{4}-\d\d-\d\d [\d:.]+))\t)");
        static const RE2 ofLogcli(R"((\d{4}-\d\d-\d\dT\S+) )");
        static const RE2 request(R"(\d{4}/\S+ \S+ https?://.*)");
        Labels common;
        for (const auto raw : split(withoutLineEnd(text), '\n')) {
            const auto line = cleanedLine(withoutLineEnd(raw));
            re2::StringPiece rest(line);
            std::string found;
            std::string wall;
            keepIfLost(line, [&] {
                if (RE2::FullMatch(line, heading, &found)) {
                    common = labelsIn(trim(found));
                } else if (RE2::Consume(&rest, ofGrafana, &found, &wall)) {
                    add(found + wall, common, {rest.data(), rest.size()});
                } else if (RE2::Consume(&rest, ofLogcli, &found)) {
                    std::string_view message(rest.data(), rest.size());
                    auto labels = message.starts_with('{')
                                      ? takeSeriesName(message).value_or(SeriesName()).labels
                                      : Labels();
                    labels.insert(common.begin(), common.end());
                    add(found, labels, trim(message));
                } else if (RE2::FullMatch(line, request)) {
                    common.clear();
                } else if (!lines_.empty() && !line.empty()) {
                    lines_.back().text.append("\t").append(line).push_back('\n');
                }
            });
        }
    }

    LabelledLineWriter writer_;
    std::vector<Converted> lines_;
    std::string losses_;
};

bool detect(const Sample& sample) {
    return formOf(sample.raw()) != Form::none;
}

void restate(std::string& text) {
    static const RE2 converted(R"(^\d{4}-\d\d-\d\dT[\d:.]+Z? \{)");
    if (const auto form = formOf(text);
        form != Form::none && !RE2::PartialMatch(text.substr(0, 64), converted)) {
        text = Converter().convert(toUtf8(text), form);
    }
}

void parse(Parse& file) {
    std::size_t read = 0;
    while (const auto line = file.lines().next()) {
        if (line->text.starts_with(lossMark)) {
            file.skip(line->number, shortened(line->text.substr(lossMark.size()), 200));
        } else {
            ++read;
        }
    }
    if (read == 0) {
        file.refuse(0, "the export holds no line", SourceStatus::skipped);
    }
}

LineParser parserFor(const Sample& sample) {
    std::string head(sample.raw());
    restate(head);
    return labelledLogFormat.log.parserFor(Sample(head, sample.options()));
}

} // namespace
} // namespace log_export

const Format logExportFormat{.name = "log-export",
                             .title = "logs that were saved from Grafana or from Loki's API",
                             .detect = log_export::detect,
                             .parse = log_export::parse,
                             .rewrite = log_export::restate,
                             .log = {log_export::parserFor}};

} // namespace faultline::ingest
