// SuperBench's results-summary.jsonl: an object a node, with keys such as "mem-bw/h2d_bw:3" for GPU 3.
#include "core/ingest/formats/registry.h"
#include "core/ingest/tables/vocabulary.h"
#include "core/model/json.h"
#include "core/model/number.h"
#include "core/model/text.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace superbench_results {
namespace {

bool detect(const Sample& sample) {
    static const RE2 metricKey(R"re("[\w.:-]+/[^"]+"\s*:\s*[-\d\[])re");
    const auto text = trim(sample.text());
    const auto first = text.substr(0, text.find('\n'));
    // "node" is the first key or the last, and a line can be longer than the sample.
    const bool mayNameNode =
        contains(first, "\"node\"") || (first.size() == text.size() && !first.ends_with('}'));
    return first.starts_with('{') && mayNameNode && RE2::PartialMatch(first, metricKey);
}

Metric metricNamed(const std::string& name) {
    static const RE2 timedKernel("(?:pytorch-)?(?:sharding-)?matmul/.*|cu(?:blas|dnn)-function.*");
    if (name.ends_with("return_code")) {
        return {.name = name, .kind = Metric::Kind::outcome, .direction = Direction::lowerIsBetter};
    }
    Metric metric{.name = name, .direction = directionOf(name, "")};
    // Early releases gave these no word that tells.
    if (!metric.direction && RE2::FullMatch(name, timedKernel)) {
        metric.direction = Direction::lowerIsBetter;
    } else if (!metric.direction && name.starts_with("ib-")) {
        metric.direction = Direction::higherIsBetter;
    }
    return metric;
}

struct Key {
    Metric metric;
    GpuId gpu = GpuId::none;
    /// The lines that have it, counted from 0.
    std::vector<std::size_t> holders;
};

Key keyNamed(Parse& file, const std::string& text) {
    const auto colon = text.rfind(':');
    const auto rank =
        colon == std::string::npos ? std::nullopt : parseInteger(std::string_view(text).substr(colon + 1));
    if (!rank) {
        return {metricNamed(text)};
    }
    return {metricNamed(text.substr(0, colon)), file.gpu({static_cast<int>(*rank)})};
}

/// A benchmark that fails leaves its metrics out, so what most nodes have and one lacks was not measured.
void markMissing(Parse& file, const std::map<std::string, Key>& keys, const std::vector<Reading>& nodes) {
    for (const auto& [text, key] : keys) {
        for (std::size_t at = 0; key.holders.size() * 2 >= nodes.size() && at < nodes.size(); ++at) {
            if (!std::ranges::binary_search(key.holders, at)) {
                file.readings(key.metric)
                    .push_back({nodes[at].node, key.gpu, std::nullopt, std::nullopt, nodes[at].evidence});
            }
        }
    }
}

void parse(Parse& file) {
    std::map<std::string, Key> keys;
    std::vector<Reading> nodes;
    while (const auto line = file.lines().next()) {
        Value object;
        try {
            object = trim(line->text).empty() ? Value() : parseJson(line->text);
        } catch (const Error& error) {
            file.skip(line->number, error.what());
        }
        if (object["node"].text().empty()) {
            if (!object.isNull()) {
                file.skip(line->number, "it names no node");
            }
            continue;
        }
        const Reading place{.node = file.node(object["node"].text()), .evidence = file.at(line->number)};
        for (const auto& [text, value] : object.fields()) {
            if (value.as<std::string>() != nullptr) {
                continue;
            }
            auto key = keys.find(text);
            key = key != keys.end() ? key : keys.emplace(text, keyNamed(file, text)).first;
            key->second.holders.push_back(nodes.size());
            // A list holds the repeats of a benchmark that ran several times.
            for (const auto& repeat :
                 value.items().empty() ? std::span(&value, 1) : std::span(value.items())) {
                file.readings(key->second.metric)
                    .push_back({place.node, key->second.gpu, repeat.number(), std::nullopt, place.evidence});
            }
        }
        nodes.push_back(place);
    }
    markMissing(file, keys, nodes);
}

} // namespace
} // namespace superbench_results

const Format superbenchResultsFormat{"superbench", "SuperBench results", superbench_results::detect,
                                     superbench_results::parse};

} // namespace faultline::ingest
