// What an exporter serves at /metrics, in Prometheus's text format or OpenMetrics:
//   NAME{LABEL="VALUE",...} VALUE [TIME]
// A file may hold several scrapes. A line that holds a time dates the scrape after it.
#include "core/base/number.h"
#include "core/base/period.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/sensors/labelled_series.h"
#include "core/ingest/sensors/series_name.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace prometheus_text {
namespace {

using Series = LabelledSeries::Series;

/// Prometheus counts milliseconds, and OpenMetrics seconds.
std::optional<Time> timeOfStamp(std::optional<double> stamp) {
    constexpr double latest = 1e11;
    if (!stamp || std::abs(*stamp) > latest * 1000) {
        return std::nullopt;
    }
    return Time(durationOfSeconds(std::abs(*stamp) > latest ? *stamp / 1000 : *stamp));
}

/// A series with one sample, or with none for NaN and the infinities.
std::optional<Series> readSeries(std::string_view text) {
    static const RE2 gap("(?i)[-+]?(?:nan|inf|infinity)");
    auto name = takeSeriesName(text);
    if (!name || name->metric.empty()) {
        return std::nullopt;
    }
    Series series{std::move(name->metric), std::move(name->labels)};
    // An exemplar may follow.
    const auto fields = words(text.substr(0, text.find(" # ")));
    if (fields.empty() || fields.size() > 2) {
        return std::nullopt;
    }
    const auto value = parseNumber(fields[0]);
    const auto time = fields.size() == 2 ? timeOfStamp(parseNumber(fields[1])) : undated;
    if (!time || (!value && !RE2::FullMatch(fields[0], gap))) {
        return std::nullopt;
    }
    if (value) {
        series.samples = {{*time}, {*value}};
    }
    return series;
}

bool isWorthKeeping(const Series& series) {
    static const RE2 ofExporter(R"((?:go|process|promhttp|python)_.*|.*_(?:info|created))");
    // The labels of InfiniBand's "info" series give cables and firmware.
    return (!RE2::FullMatch(series.metric, ofExporter) ||
            (contains(series.metric, "infiniband_") && series.metric.ends_with("_info"))) &&
           !series.labels.contains("le") && !series.labels.contains("quantile") &&
           (!series.metric.starts_with("node_") || isNodeHardwareMetric(series.metric));
}

/// One host's scrapes. node_exporter prints the host name and the time last, so samples are held until the
/// end.
class Scrapes {
public:
    Scrapes(LabelledSeries& out, std::string host) : out_(&out), relayed_(std::move(host)) {}

    void add(Series series) {
        if (series.metric == nodeNameMetric) {
            named_ = series.labels["nodename"];
        } else if (series.metric == "node_time_seconds") {
            time_ = timeOfStamp(series.samples.values[0]).value_or(time_);
        }
        if (!isWorthKeeping(series)) {
            return;
        }
        constexpr std::size_t mostWaiting = 100'000;
        const bool isDated = series.samples.times[0] != undated;
        if (isDated ? waiting_.size() >= mostWaiting : seen_.contains({series.metric, series.labels})) {
            end();
        }
        if (!isDated) {
            seen_.emplace(series.metric, series.labels);
        }
        waiting_.push_back(std::move(series));
    }

    void startAt(Time time) {
        end();
        time_ = time;
    }

    void end() {
        const auto& host = relayed_.empty() ? named_ : relayed_;
        for (auto& series : std::exchange(waiting_, {})) {
            std::ranges::replace(series.samples.times, undated, time_);
            out_->add(std::move(series), host.empty() ? unnamedNode : host);
        }
        seen_.clear();
    }

private:
    LabelledSeries* out_;
    std::string relayed_;
    std::string named_;
    Time time_ = undated;
    std::vector<Series> waiting_;
    std::set<std::pair<std::string, Labels>> seen_;
};

bool detect(const Sample& sample) {
    if (!containsAny(sample.text(), {"# TYPE ", "\"} ", "\",} "})) {
        return false;
    }
    RelayReader relay(relayOf(sample.lines()));
    std::size_t telling = 0;
    std::size_t others = 0;
    for (std::string_view line : sample.lines()) {
        line = relay.take(line) ? trim(line) : "";
        if (const auto series = readSeries(line); series || line.starts_with("# TYPE ")) {
            telling += !series || !series->labels.empty() ? 1 : 0;
        } else {
            others += line.empty() || line.starts_with('#') ? 0 : 1;
        }
    }
    return telling > 0 && telling >= others;
}

void parse(Parse& file) {
    LabelledSeries out(file);
    RelayReader relay(relayOf(file.sample().lines()));
    std::map<std::string, Scrapes> ofHost;
    const auto clock = file.options().timeContext();
    while (const auto line = file.lines().next()) {
        auto text = line->text;
        text = relay.take(text) ? trim(text) : "";
        auto& scrapes =
            ofHost.try_emplace(relay.hosts(), out, relay.namesSeveral() ? "" : relay.hosts()).first->second;
        const auto remark = trim(text.substr(text.starts_with('#') ? 1 : 0));
        if (auto series = readSeries(text)) {
            series->line = line->number;
            if (!line->ended) {
                file.warn(line->number, "the scrape lacks its last line end, so it may be cut short");
            }
            if (!series->samples.times.empty()) {
                scrapes.add(std::move(*series));
            }
        } else if (const auto time = remark.size() < 64 ? parseTime(remark, clock) : std::nullopt) {
            file.checkZoneOf(remark);
            scrapes.startAt(*time);
        } else if (!text.empty() && !text.starts_with('#')) {
            file.skip(line->number, line->ended ? "not a sample of a metric: " + shortened(text, 80)
                                                : "the scrape is cut short inside this line");
        }
    }
    for (auto& [host, scrapes] : ofHost) {
        scrapes.end();
    }
    out.finish();
    if (file.records.telemetry.empty() && file.records.fabric.empty()) {
        file.refuse(0, "this scrape has no readings of a node's hardware or work", SourceStatus::skipped);
    }
}

} // namespace
} // namespace prometheus_text

const Format prometheusTextFormat{"prometheus-text", "a Prometheus scrape", prometheus_text::detect,
                                  prometheus_text::parse};

} // namespace faultline::ingest
