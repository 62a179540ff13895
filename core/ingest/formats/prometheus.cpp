// The answer of Prometheus's /api/v1/query_range, or of /api/v1/query. A file may hold several answers.
// {"status":"success","data":{"resultType":"matrix","result":[{"metric":{LABELS},"values":[[TIME,"VALUE"],...
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/period.h"
#include "core/base/text.h"
#include "core/ingest/fabric/fields.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_items.h"
#include "core/ingest/sensors/dcgm_health.h"
#include "core/ingest/sensors/labelled_series.h"
#include "core/ingest/sensors/sensor_origin.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace prometheus {
namespace {

bool detect(const Sample& sample) {
    static const RE2 answer(
        R"re("resultType"\s*:\s*"(?:matrix|vector)"|"result"\s*:\s*\[\s*\{\s*"metric"\s*:\s*\{|)re"
        R"re("status"\s*:\s*"error"\s*,\s*"errorType"|"errorType"\s*:\s*"\w+"\s*,\s*"status"\s*:\s*"error")re");
    return trim(sample.text()).starts_with('{') && RE2::PartialMatch(sample.text(), answer);
}

class Answers {
public:
    explicit Answers(Parse& file) : file_(&file), series_(file) {}

    void addSeries(LineNumber line, const Value& series) {
        auto metric = series["metric"]["__name__"].text();
        if (metric.empty()) {
            metric = metricInPath(file_->source());
            tellOnce(
                line,
                fmt::format(
                    "the query left the series without a name, so the metric is called {} after the file",
                    metric));
        } else if ((metric.ends_with("_total") || contains(metric, "_TOTAL_")) &&
                   !isDcgmHealthMetric(metric) && !fabric::counterNamed(metric)) {
            tellOnce(line,
                     fmt::format("{0} is a counter, which only grows. Query rate({0}[5m]) to correlate it",
                                 metric));
        }
        LabelledSeries::Series read{.metric = metric, .line = line};
        for (const auto& [label, value] : series["metric"].fields()) {
            read.labels[label] = value.text();
        }
        if (!series["value"].isNull()) {
            addPoint(read, series["value"]);
        }
        for (const auto& point : series["values"].items()) {
            addPoint(read, point);
        }
        series_.add(std::move(read), "");
    }

    void finish() { series_.finish(); }

private:
    static void addPoint(LabelledSeries::Series& series, const Value& point) {
        constexpr double latest = 1e11;
        const auto seconds = point.items().size() == 2 ? point.items()[0].number() : std::nullopt;
        if (!seconds || std::abs(*seconds) > latest) {
            fail("a point of {} is not [seconds, \"value\"]: {}", series.metric,
                 shortened(toJson(point), 60));
        }
        // NaN and the infinities are gaps.
        if (const auto value = parseNumber(point.items()[1].text())) {
            series.samples.times.emplace_back(durationOfSeconds(*seconds));
            series.samples.values.push_back(*value);
        }
    }

    void tellOnce(LineNumber line, const std::string& message) {
        if (told_.insert(message).second) {
            file_->warn(line, message);
        }
    }

    Parse* file_;
    LabelledSeries series_;
    std::set<std::string> told_;
};

constexpr std::string_view jsonString = R"re("((?:[^"\\]|\\.)*)")re";

std::string unescaped(const std::string& text) {
    static const RE2 escape(R"(\\(["\\/]))");
    auto plain = text;
    RE2::GlobalReplace(&plain, escape, "\\1");
    return shortened(plain, 200);
}

/// An answer with an error may hold some data too.
std::vector<std::string> errorsIn(std::string_view text) {
    static const RE2 error(fmt::format(
        R"re("errorType"\s*:\s*"\w*"\s*,\s*"error"\s*:\s*{0}|"error"\s*:\s*{0}\s*,\s*"errorType")re",
        jsonString));
    std::vector<std::string> errors;
    std::string after;
    std::string before;
    for (re2::StringPiece rest(contains(text, "\"errorType\"") ? text : "");
         RE2::FindAndConsume(&rest, error, &after, &before);) {
        errors.push_back("Prometheus answered with an error: " + unescaped(after + before));
    }
    return errors;
}

/// Passes on Prometheus's warnings, such as that a store did not answer, whose nodes are then missing.
void tellOfWarnings(Parse& file, std::string_view text) {
    static const RE2 list(R"re("warnings"\s*:\s*\[)re");
    static const RE2 item(fmt::format(R"(\s*{}\s*,?)", jsonString));
    // This is how VictoriaMetrics marks a partial result.
    static const RE2 partial(R"re("isPartial"\s*:\s*true)re");
    std::set<std::string> warnings;
    for (re2::StringPiece rest(text); RE2::FindAndConsume(&rest, list);) {
        for (std::string warning; RE2::Consume(&rest, item, &warning);) {
            warnings.insert(unescaped(warning));
        }
    }
    if (RE2::PartialMatch(text, partial)) {
        warnings.insert("isPartial is true");
    }
    for (const auto& warning : warnings) {
        // PromQL's warnings are about the query, and do not mean that data is missing.
        if (warning.starts_with("PromQL ")) {
            file.warn(0, "Prometheus warns: " + warning);
        } else {
            file.warn(0, "Prometheus warns, so this may be a partial result: " + warning);
            file.source().status = SourceStatus::partial;
        }
    }
}

void parse(Parse& file) {
    static const RE2 result(R"re("result"\s*:\s*\[)re");
    const auto text = file.lines().rest();
    std::vector<std::size_t> starts;
    for (re2::StringPiece rest(text); RE2::FindAndConsume(&rest, result);) {
        starts.push_back(text.size() - rest.size() - 1);
    }
    tellOfWarnings(file, text);
    for (const auto& error : errorsIn(text)) {
        if (starts.empty()) {
            file.refuse(0, error);
        }
        file.warn(0, error);
        file.source().status = SourceStatus::partial;
    }
    Answers answers(file);
    LineNumber linesBefore = 0;
    // One series at a time, since a whole answer as a tree would take twenty times its size.
    for (std::size_t at = 0, counted = 0; at < starts.size(); counted = starts[at++]) {
        linesBefore += static_cast<LineNumber>(
            std::ranges::count(std::string_view(text).substr(counted, starts[at] - counted), '\n'));
        JsonItems items([&](const std::string& key, LineNumber line, std::string_view object) {
            file.skipOnError(linesBefore + line, [&] {
                if (key.empty()) {
                    answers.addSeries(linesBefore + line, parseJson(object));
                }
            });
        });
        const bool isLast = at + 1 == starts.size();
        items.feed(
            std::string_view(text).substr(starts[at], isLast ? text.size() : starts[at + 1] - starts[at]));
        if (isLast && !items.isWhole()) {
            file.skip(file.lines().count(), "the JSON is cut short; the series before this were read");
        }
    }
    answers.finish();
    if (file.records.telemetry.empty() && file.records.fabric.empty() && file.records.placements.empty() &&
        file.source().skippedLines == 0) {
        file.refuse(0, "the query matched no series with values", SourceStatus::skipped);
    }
}

} // namespace
} // namespace prometheus

const Format prometheusFormat{"prometheus", "an answer of Prometheus", prometheus::detect, prometheus::parse};

} // namespace faultline::ingest
