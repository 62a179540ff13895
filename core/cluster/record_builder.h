#pragma once

#include "core/cluster/records.h"

#include <map>
#include <unordered_map>

namespace faultline {

/// Records in the making: hands out one id for each host spelling, each GPU and each text.
class RecordBuilder {
public:
    Records records;

    NodeId node(std::string_view spelling) {
        // Records come node by node and hostlists in order, so it is usually the last one or the next.
        for (const auto guess : {indexOf(last_), indexOf(last_) + 1}) {
            if (guess < records.hosts.size() && records.hosts[guess] == spelling) {
                return last_ = idAt<NodeId>(guess);
            }
        }
        const auto [entry, added] =
            nodes_.try_emplace(std::string(spelling), idAt<NodeId>(records.hosts.size()));
        if (added) {
            records.hosts.emplace_back(spelling);
        }
        return last_ = entry->second;
    }

    GpuId gpu(const Gpu& gpu) {
        const auto [entry, added] = gpus_.try_emplace(gpu, idAt<GpuId>(records.gpus.size()));
        if (added) {
            records.gpus.push_back(gpu);
        }
        return entry->second;
    }

    TextId text(std::string_view text) {
        if (const auto known = texts_.find(text); known != texts_.end()) {
            return known->second;
        }
        records.texts.emplace_back(text);
        return texts_[std::string(text)] = idAt<TextId>(records.texts.size() - 1);
    }

    /// An empty value says nothing, and a subject of which nothing is said is left out.
    void describe(Subject subject, std::initializer_list<std::pair<Attribute, std::string_view>> values,
                  std::optional<Time> seen, Evidence evidence) {
        Attributes attributes{.of = subject, .seen = seen, .evidence = evidence};
        for (const auto& [attribute, value] : values) {
            attributes.values.at(indexOf(attribute)) = value.empty() ? TextId::none : text(value);
        }
        if (attributes.values != Attributes().values) {
            records.attributes.push_back(attributes);
        }
    }

    std::vector<Reading>& readings(const Metric& metric) {
        const auto [entry, added] = metrics_.try_emplace(metric, records.measurements.size());
        if (added) {
            records.measurements.push_back({metric, {}});
        }
        return records.measurements[entry->second].readings;
    }

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name
    };

    std::unordered_map<std::string, TextId, TextHash, std::equal_to<>> texts_ = {{"", TextId::none}};
    std::unordered_map<std::string, NodeId> nodes_;
    std::map<Gpu, GpuId> gpus_ = {{Gpu{}, GpuId::none}};
    std::map<Metric, std::size_t> metrics_;
    NodeId last_{};
};

} // namespace faultline
