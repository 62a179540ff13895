// Prometheus's range API, which Thanos, Mimir and VictoriaMetrics also serve.
#include "app/pull/json_api.h"
#include "app/pull/query_text.h"
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/node_names.h"

#include <re2/re2.h>

namespace faultline::pull {
namespace prometheus {
namespace {

using namespace std::chrono_literals;

constexpr Wording wording{
    .tooMuch =
        R"((?i)too many samples|exceeded maximum resolution|too many points|timed out|timeout exceeded|)"
        R"(deadline exceeded|exceeds the limit|exceeded the (?:maximum|aggregated)|cannot select more than|)"
        R"(not enough memory|limit \d+ violated)",
    .lasting = "parse error"};
/// Prometheus refuses more than 11,000.
constexpr int mostSteps = 10'000;
/// Marks the series of the wanted nodes, on their way through an expression.
constexpr std::string_view markLabel = "faultline_node";
/// The exporter of an InfiniBand fabric names a port's node in these, as in "gpu01 HCA-1".
constexpr auto adapterLabels =
    std::to_array<std::string_view>({"hca", "uplink", "local_name", "remote_name"});

std::string secondsText(Time time) {
    return exactNumber(secondsOf(time));
}

std::string rangeText(Duration length) {
    return fmt::format("[{}ms]", length / 1ms);
}

bool isKnownMetric(std::string_view name) {
    return lower(name).starts_with("dcgm_") || name.starts_with("infiniband_") || name == nodeNameMetric ||
           isNodeHardwareMetric(name);
}

/// What the feeds of one server share: how it names nodes.
class Store {
public:
    Store(const Wanted& wanted, const Progress& progress)
        : api(std::make_shared<Server>(wanted.connection, wording, progress)),
          ownLabel(wanted.mapped("node")), span_(wanted.span) {}

    Query within(std::string path) const {
        return {std::move(path),
                {{"start", secondsText(span_.start - 1h)}, {"end", secondsText(span_.end + 1s)}}};
    }

    /// The labels in use that may name a node.
    const std::vector<std::string>& labels() {
        if (labels_.empty() && !ownLabel.empty()) {
            labels_ = {ownLabel};
        } else if (labels_.empty()) {
            labels_ = filtered(askIfAllowed(), [](const std::string& name) {
                return std::ranges::count(nodeLabels, name) + std::ranges::count(adapterLabels, name) > 0;
            });
            // VictoriaMetrics 1.79 does not list the labels that start with a capital letter.
            append(labels_, std::vector<std::string>{"Hostname", "instance"});
            sortUnique(labels_);
        }
        return labels_;
    }

    /// node_exporter's series may name a node only by the address at which it was scraped.
    std::string patternOf(const std::vector<std::string>& nodes) {
        if (!addresses_) {
            findAddresses();
        }
        auto names = nodes;
        for (const auto& [node, address] : addresses_.value_or(Addresses())) {
            if (std::ranges::binary_search(nodes, node)) {
                names.push_back(address);
            }
        }
        return patternOfNodes(names);
    }

    JsonApi api;
    std::string ownLabel;

private:
    using Addresses = std::vector<std::pair<std::string, std::string>>;

    /// A proxy may let only queries through.
    std::vector<std::string> askIfAllowed() {
        try {
            return api.askForNames(within("/api/v1/labels"));
        } catch (const Refusal&) {
            return mapped<std::string>(nodeLabels, std::identity());
        }
    }

    void findAddresses() {
        static const RE2 numeric(R"((\d+\.\d+\.\d+\.\d+|\[.*\])(?::\d+)?)");
        auto& found = addresses_.emplace();
        auto query = within("/api/v1/series");
        query.parameters.emplace_back("match[]", nodeNameMetric);
        try {
            api.ask(query, [&](simdjson::dom::array data) {
                for (const simdjson::dom::object series : data) {
                    auto labels = labelsOf(series);
                    if (std::string address; RE2::FullMatch(labels["instance"], numeric, &address) &&
                                             !address.starts_with("127.")) {
                        found.emplace_back(lower(withoutDomain(labels["nodename"])), address);
                    }
                }
            });
        } catch (const Refusal&) {
            found.clear();
        }
    }

    Period span_;
    std::vector<std::string> labels_;
    std::optional<Addresses> addresses_;
};

class MetricFeed : public Feed {
public:
    MetricFeed(std::shared_ptr<Store> store, const std::string& query, Duration step)
        : Feed({Engine::prometheus, store->api.server().name(), query, step}, {500'000, mostSteps * step},
               false),
          store_(std::move(store)), selector_(selectorIn(query)),
          isPlain_(selector_.after.empty() && RE2::FullMatch(selector_.before, R"((?:[a-zA-Z_:][\w:]*)?)")) {}

    /// Counting every sample would cost as much as the pull, so only the last hour of a longer bin is
    /// counted.
    std::map<Time, double> histogram(const Slice& slice, Duration width) override {
        const auto step = asked().step;
        const bool isOneMetric = isPlain_ && !selector_.before.empty();
        const auto sampled =
            isOneMetric ? std::max(step, floorTo(Time(std::min<Duration>(width, 1h)), step) - Time()) : step;
        const auto query = isOneMetric
                               ? fmt::format("sum(clamp_max({}, {}))",
                                             narrowed(slice, "count_over_time", sampled), sampled / step)
                               : fmt::format("count({})", expression(slice));
        const auto first = floorTo(slice.span.start, width);
        const auto last = floorTo(slice.span.end, width);
        const auto lag = width - step;
        const Period steps{ceilTo(slice.span.start, step), floorTo(slice.span.end, step) + step};
        std::map<Time, double> counts;
        for (const auto& [time, sum] :
             store_->api.askForSums(range(query, {first + lag, last + lag}, width))) {
            const auto start = floorTo(time, width);
            counts[start] = sum * secondsOf(steps.overlap({start, start + width})) / secondsOf(sampled);
        }
        return counts;
    }

    std::uint64_t count(const Slice& slice) override {
        double sum = 0;
        for (const auto part : cutInto(slice.span, limits().length)) {
            if (const auto steps = stepsIn(part)) {
                const auto query = range(fmt::format("count({})", expression(slice)), *steps, asked().step);
                sum += sumOf(store_->api.askForSums(query), [](const auto& entry) { return entry.second; });
            }
        }
        return static_cast<std::uint64_t>(sum);
    }

    Fetched fetch(const Slice& slice, std::optional<std::uint64_t> /*counted*/, Spool& spool) override {
        Fetched fetched;
        const auto steps = stepsIn(slice.span);
        if (!steps) {
            return fetched;
        }
        std::vector<std::string> lines;
        fetched.shortfalls =
            store_->api.ask(range(expression(slice), *steps, asked().step), [&](simdjson::dom::element data) {
                for (const auto series : data["result"]) {
                    // A series of native histograms has no values.
                    if (simdjson::dom::array values; series["values"].get(values) == simdjson::SUCCESS) {
                        fetched.items += values.size();
                        lines.push_back(fmt::format(R"({{"metric":{},"values":{}}})",
                                                    restated(labelsOf(series["metric"])),
                                                    simdjson::minify(values)));
                    }
                }
            });
        if (!lines.empty()) {
            std::ranges::sort(lines);
            spool.write(R"({"status":"success","data":{"resultType":"matrix","result":[)"
                        "\n");
            spool.write(join(lines, ",\n"));
            spool.write("\n]}}\n");
        }
        return fetched;
    }

private:
    /// Steps are counted from 1970, so that every pull asks for the same moments.
    std::optional<Period> stepsIn(Period span) const {
        const Period steps{ceilTo(span.start, asked().step), floorTo(span.end, asked().step)};
        return steps.start <= steps.end ? std::optional(steps) : std::nullopt;
    }

    static Query range(const std::string& query, Period steps, Duration step) {
        // Without nocache, VictoriaMetrics moves the steps and may repeat what it answered before.
        return {"/api/v1/query_range",
                {{"query", query},
                 {"start", secondsText(steps.start)},
                 // It also skips a day's series if the range ends at that day's first moment.
                 {"end", secondsText(steps.end + 500ms)},
                 {"step", exactNumber(secondsOf(step))},
                 {"nocache", "1"}}};
    }

    /// A bare selector would repeat a sample for five minutes, also of a node that has died.
    std::string expression(const Slice& slice) {
        if (isPlain_) {
            return narrowed(slice, "last_over_time", asked().step);
        }
        auto marked = asked().query + "\n";
        if (slice.nodes.empty() && slice.except.empty()) {
            return marked;
        }
        const auto pattern = quotedLabel(store_->patternOf(slice.nodes.empty() ? slice.except : slice.nodes));
        for (const auto& label : store_->labels()) {
            marked =
                fmt::format(R"(label_replace({}, "{}", "1", "{}", {}))", marked, markLabel, label, pattern);
        }
        return fmt::format(R"({0} {1} on({2}) label_replace(vector(1), "{2}", "1", "", ""))", marked,
                           slice.nodes.empty() ? "unless" : "and", markLabel);
    }

    /// A range of Prometheus 2 holds both of its ends, so it is cut by a millisecond.
    std::string narrowed(const Slice& slice, std::string_view function, Duration length) {
        const auto over = [&](std::vector<std::string> matchers) {
            return fmt::format("{}({}{})", function, selector_.with(std::move(matchers)),
                               rangeText(length - 1ms));
        };
        if (slice.nodes.empty() && slice.except.empty()) {
            return over({});
        }
        const auto pattern = store_->patternOf(slice.nodes.empty() ? slice.except : slice.nodes);
        const auto matchers = mapped(store_->labels(), [&](const std::string& label) {
            return matcher(label, slice.nodes.empty() ? "!~" : "=~", pattern);
        });
        return slice.nodes.empty()
                   ? over(matchers)
                   : join(mapped(matchers, [&](const auto& one) { return over({one}); }), " or ");
    }

    /// As JSON. A series that the query has left without a name is named after the query.
    std::string restated(Labels labels) const {
        static const RE2 punctuation(R"(\{[^}]*\}|\W+)");
        labels.erase(std::string(markLabel));
        if (auto own = labels.extract(store_->ownLabel)) {
            labels[std::string(nodeLabels[0])] = own.mapped();
        }
        if (!labels.contains("__name__")) {
            auto name = asked().query;
            RE2::GlobalReplace(&name, punctuation, " ");
            labels["__name__"] = join(mapped<std::string>(words(name), std::identity()), "_").substr(0, 100);
        }
        return toJson(Value::Record(labels.begin(), labels.end()));
    }

    std::shared_ptr<Store> store_;
    Selector selector_;
    /// The query only selects series, and computes nothing.
    bool isPlain_;
};

} // namespace
} // namespace prometheus

Feeds prometheusFeeds(const Wanted& wanted, const Progress& progress) {
    using namespace prometheus;
    const auto store = std::make_shared<Store>(wanted, progress);
    auto queries = wanted.queries;
    if (queries.empty()) {
        const auto names = store->api.askForNames(store->within("/api/v1/label/__name__/values"));
        queries = filtered(names, [](const std::string& name) {
            return isKnownMetric(name) && RE2::FullMatch(name, R"([\w:]+)");
        });
        if (queries.empty()) {
            fail("{}: it has {} for that time, and none is a known one of DCGM, InfiniBand or a node's "
                 "hardware. "
                 "Check the time, or give a query",
                 store->api.server().name(), counted(names.size(), "metric"));
        }
    }
    return mapped<std::unique_ptr<Feed>>(queries, [&](const std::string& query) {
        return std::make_unique<MetricFeed>(store, query, wanted.step);
    });
}

} // namespace faultline::pull
