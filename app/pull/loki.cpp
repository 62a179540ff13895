// Loki's HTTP API.
#include "app/pull/loki_pages.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

namespace faultline::pull {
namespace loki {
namespace {

using namespace std::chrono_literals;

constexpr Wording wording{.tooMuch =
                              "time range exceeds the limit|would read too many bytes|too large to execute|"
                              "message larger than max|request timed out|deadline exceeded",
                          .lasting = "parse error"};
/// Loki's default is 721 hours.
constexpr Duration longestRange = 720h;

class StreamFeed : public Feed {
public:
    StreamFeed(std::shared_ptr<Store> store, const std::string& query, const Wanted& wanted)
        : Feed({Engine::loki,
                store->api.server().name(),
                query.empty() ? "all streams" : query,
                {},
                wanted.severity},
               {100'000, longestRange},
               wanted.severity > Severity::debug ||
                   containsAny(selectorIn(query).after, {"=", "~", ">", "<"})),
          store_(std::move(store)), query_(selectorIn(query)), ownNodeLabel_(wanted.mapped("node")),
          ownSeverityLabel_(wanted.mapped("severity")) {
        if (!query.empty() && (!query_.before.empty() || query_.matchers.empty())) {
            fail(R"(a query for Loki starts with a selector, as in {{job="syslog"}} |= "NVRM")");
        }
        if (wanted.severity > Severity::debug) {
            leaveOutBelow(wanted.severity);
        }
    }

    std::map<Time, double> histogram(const Slice& slice, Duration width) override {
        std::map<Time, double> counts;
        const Period bins{floorTo(slice.span.start, width), floorTo(slice.span.end, width)};
        for (const auto& part : partsOf(slice)) {
            for (const auto& [first, last] :
                 cutInto(bins, std::max(width, floorTo(Time(longestRange / 2), width) - Time()))) {
                const Query query{"/loki/api/v1/query_range",
                                  {{"query", countOf(part, width)},
                                   {"start", std::to_string(nanosOf(first + width))},
                                   {"end", std::to_string(nanosOf(floorTo(last, width) + width))},
                                   {"step", std::to_string(width / 1s)}}};
                for (const auto& [end, sum] : store_->api.askForSums(query)) {
                    counts[floorTo(end - width, width)] +=
                        sum * secondsOf(slice.span.overlap({end - width, end})) / secondsOf(width);
                }
            }
        }
        return counts;
    }

    std::uint64_t count(const Slice& slice) override {
        double sum = 0;
        for (const auto& part : partsOf(slice)) {
            for (const auto span : cutInto(slice.span, longestRange)) {
                const Query query{"/loki/api/v1/query",
                                  {{"query", countOf(part, span.length() + Duration(1))},
                                   {"time", std::to_string(nanosOf(span.end + Duration(1)) - 1)}}};
                sum += sumOf(store_->api.askForSums(query), [](const auto& entry) { return entry.second; });
            }
        }
        return static_cast<std::uint64_t>(sum);
    }

    Fetched fetch(const Slice& slice, std::optional<std::uint64_t> /*counted*/, Spool& spool) override {
        constexpr std::size_t bufferBytes = std::size_t{1} << 20U;
        Fetched fetched;
        auto parts = mapped(partsOf(slice), [&](const Selector& part) {
            return Pages(*store_, part, slice.span, fetched.shortfalls);
        });
        LabelledLineWriter writer;
        std::string text;
        for (;; ++fetched.items) {
            std::erase_if(parts, [](Pages& part) { return part.front() == nullptr; });
            if (parts.empty() || text.size() > bufferBytes) {
                spool.write(std::exchange(text, {}));
            }
            if (parts.empty()) {
                return fetched;
            }
            auto& oldest =
                *std::ranges::min_element(parts, {}, [](Pages& part) { return part.front()->time; });
            const auto& entry = *oldest.front();
            writer.append(text, timeFromMicros(entry.time / 1000), textOf(*entry.labels), entry.line);
            oldest.pop();
        }
    }

private:
    static std::string countOf(const Selector& query, Duration length) {
        const auto millis = std::chrono::ceil<std::chrono::milliseconds>(length).count();
        return fmt::format("sum(count_over_time({} [{}]))", query.with({}),
                           millis % 1000 == 0 ? fmt::format("{}s", millis / 1000)
                                              : fmt::format("{}ms", millis));
    }

    Selector tested(Selector query, std::string_view label, std::string_view test,
                    std::string_view value) const {
        if (store_->isIndexed(label)) {
            return selectorIn(query.with({matcher(label, test, value)}));
        }
        query.after += " | " + matcher(label, test, value);
        return query;
    }

    std::vector<std::string> indexedAmong(std::span<const std::string_view> labels) const {
        return filtered(mapped<std::string>(labels, std::identity()),
                        [&](const std::string& label) { return store_->isIndexed(label); });
    }

    /// A line that states no severity stays: the kernel's Xids come without one.
    void leaveOutBelow(Severity least) {
        auto labels =
            ownSeverityLabel_.empty() ? indexedAmong(severityLabels) : std::vector{ownSeverityLabel_};
        labels = labels.empty() ? std::vector<std::string>{"detected_level"} : labels;
        for (const auto& label : labels) {
            query_ = tested(query_, label, "!~", "(?i)" + join(spellingsBelow(least), "|"));
        }
    }

    /// A selector cannot say "this label or that one", so each label has a query, which leaves out the
    /// streams of the queries before it.
    std::vector<Selector> eachOf(const std::vector<std::string>& labels, Selector query,
                                 const std::string& pattern) const {
        std::vector<Selector> parts;
        for (const auto& label : labels) {
            parts.push_back(tested(query, label, "=~", pattern));
            query = tested(query, label, "!~", pattern);
        }
        return parts;
    }

    std::vector<Selector> partsOf(const Slice& slice) const {
        const auto ofNodes = ownNodeLabel_.empty() ? indexedAmong(nodeLabels) : std::vector{ownNodeLabel_};
        if (ofNodes.empty() && !(slice.nodes.empty() && slice.except.empty())) {
            fail("{}: none of its labels is known to name a node: {}. Map one of them to the role node",
                 asked().address, store_->api.server().quote(join(store_->indexed, ", ")));
        }
        auto query = query_;
        for (const auto& label : slice.except.empty() ? std::vector<std::string>() : ofNodes) {
            query = tested(query, label, "!~", patternOfNodes(slice.except));
        }
        std::vector<Selector> parts;
        for (const auto& part :
             slice.nodes.empty() ? std::vector{query} : eachOf(ofNodes, query, patternOfNodes(slice.nodes))) {
            // Loki refuses a selector that only leaves streams out.
            const bool selects =
                asked().query != "all streams" || (!slice.nodes.empty() && store_->isIndexed(ofNodes[0]));
            append(parts, selects ? std::vector{part} : eachOf(labelsOfEveryStream(), part, ".+"));
        }
        return parts;
    }

    /// Loki 3 gives every stream a service_name, but not those that it held before.
    std::vector<std::string> labelsOfEveryStream() const {
        auto labels = indexedAmong(std::to_array<std::string_view>({"service_name", "job"}));
        append(labels, indexedAmong(nodeLabels));
        return labels.empty() ? store_->indexed : labels;
    }

    /// Labels that were mapped get the names that the reader knows.
    std::string textOf(const Labels& labels) const {
        if (ownNodeLabel_.empty() && ownSeverityLabel_.empty()) {
            return labelsAsText(labels);
        }
        auto renamed = labels;
        for (const auto& [own, usual] :
             {std::pair{ownNodeLabel_, nodeLabels[0]}, {ownSeverityLabel_, severityLabels[0]}}) {
            if (auto label = renamed.extract(own)) {
                renamed[std::string(usual)] = label.mapped();
            }
        }
        return labelsAsText(renamed);
    }

    std::shared_ptr<Store> store_;
    Selector query_;
    std::string ownNodeLabel_;
    std::string ownSeverityLabel_;
};

} // namespace
} // namespace loki

Feeds lokiFeeds(const Wanted& wanted, const Progress& progress) {
    using namespace loki;
    const auto store =
        std::make_shared<Store>(JsonApi(std::make_shared<Server>(wanted.connection, wording, progress)));
    const std::function<void(Period)> addLabels = [&](Period span) {
        try {
            append(store->indexed,
                   store->api.askForNames({"/loki/api/v1/labels",
                                           {{"start", std::to_string(nanosOf(span.start))},
                                            {"end", std::to_string(nanosOf(span.end + Duration(1)))}}}));
        } catch (const TooMuch&) {
            if (span.length() < 1min) {
                throw;
            }
            std::ranges::for_each(cutInto(span, (span.length() / 2) + Duration(1)), addLabels);
        }
    };
    std::ranges::for_each(cutInto(wanted.span, longestRange), addLabels);
    std::erase_if(store->indexed, [](const std::string& label) {
        return label.starts_with("__") ||
               !std::ranges::all_of(label, [](char c) { return isLetter(c) || isDigit(c) || c == '_'; });
    });
    sortUnique(store->indexed);
    if (store->indexed.empty()) {
        fail("{}: it has no stream for that time. Check the time, and the tenant",
             store->api.server().name());
    }
    return mapped<std::unique_ptr<Feed>>(
        wanted.queries.empty() ? std::vector<std::string>{""} : wanted.queries,
        [&](const std::string& query) { return std::make_unique<StreamFeed>(store, query, wanted); });
}

} // namespace faultline::pull
