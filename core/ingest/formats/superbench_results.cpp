// SuperBench's results-summary.jsonl: an object a node, with keys such as "mem-bw/h2d_bw:3" for GPU 3.
// The same objects may stand in a list.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/benchmarks/superbench_metrics.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_items.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace superbench_results {
namespace {

bool isList(const Sample& sample) {
    return trim(sample.text()).starts_with('[');
}

bool detect(const Sample& sample) {
    static const RE2 metricKey(R"re("[\w.:-]+\\?/[^"]+"\s*:\s*[-\d\[])re");
    static const RE2 listStart(R"(^\[\s*\{)");
    const auto text = trim(sample.text());
    if (!text.starts_with('{') && !RE2::PartialMatch(text, listStart)) {
        return false;
    }
    const auto first = text.substr(0, text.find(isList(sample) ? '}' : '\n'));
    // "node" is the first key or the last, and a line can be longer than the sample.
    const bool mayNameNode =
        contains(first, "\"node\"") || (first.size() == text.size() && !first.ends_with('}'));
    return mayNameNode && RE2::PartialMatch(first, metricKey);
}

class Summary {
public:
    explicit Summary(Parse& file) : file_(&file) {}

    void addNode(LineNumber line, const Value& object) {
        if (object["node"].text().empty()) {
            file_->skip(line, "it names no node");
            return;
        }
        const Reading place{.node = file_->node(object["node"].text()), .evidence = file_->at(line)};
        for (const auto& [text, value] : object.fields()) {
            auto* column = value.as<std::string>() == nullptr ? columnOf(text) : nullptr;
            if (column == nullptr) {
                continue;
            }
            column->holders.push_back(nodes_.size());
            // A list holds the repeats of a benchmark that ran several times.
            for (const auto& repeat :
                 value.items().empty() ? std::span(&value, 1) : std::span(value.items())) {
                add(*column, place, column->key.readingOf(repeat.number()));
            }
        }
        nodes_.push_back(place);
    }

    /// A failed benchmark leaves its metrics out, so one that most nodes have is missing on the others.
    void markMissing() {
        for (const auto& [text, column] : columns_) {
            if (!column || column->holders.size() * 2 < nodes_.size()) {
                continue;
            }
            for (std::size_t at = 0; at < nodes_.size(); ++at) {
                if (!std::ranges::binary_search(column->holders, at)) {
                    add(*column, nodes_[at], std::nullopt);
                }
            }
        }
    }

private:
    struct Column {
        SuperbenchKey key;
        GpuId gpu = GpuId::none;
        /// The nodes that have this metric, as indexes into `nodes_`.
        std::vector<std::size_t> holders;
    };

    /// Null for a key that measures nothing.
    Column* columnOf(const std::string& text) {
        const auto [entry, added] = columns_.try_emplace(text);
        auto& column = entry->second;
        if (const auto key = added ? superbenchKey(text) : std::nullopt) {
            column = {*key, file_->gpu({key->gpu})};
        }
        return column ? &*column : nullptr;
    }

    void add(const Column& column, const Reading& place, std::optional<double> value) {
        file_->readings(column.key.metric)
            .push_back({place.node, column.gpu, value, std::nullopt, place.evidence});
    }

    Parse* file_;
    std::map<std::string, std::optional<Column>> columns_;
    std::vector<Reading> nodes_;
};

void parse(Parse& file) {
    Summary summary(file);
    if (isList(file.sample())) {
        readJsonItems(file, "", [&](LineNumber line, const Value& object) { summary.addNode(line, object); });
    }
    while (const auto line = file.lines().next()) {
        file.skipOnError(line->number, [&] {
            if (!trim(line->text).empty()) {
                summary.addNode(line->number, parseJson(line->text));
            }
        });
    }
    summary.markMissing();
}

} // namespace
} // namespace superbench_results

const Format superbenchResultsFormat{"superbench", "SuperBench results", superbench_results::detect,
                                     superbench_results::parse};

} // namespace faultline::ingest
