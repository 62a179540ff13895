#pragma once

#include "core/cluster/records.h"

#include <map>
#include <unordered_map>

namespace faultline {

/// Records in the making: hands out one id for each host spelling and each GPU.
class RecordBuilder {
public:
    Records records;

    NodeId node(std::string_view spelling) {
        // Records come node by node, so the last one is usually the one wanted.
        if (!records.hosts.empty() && records.hosts[indexOf(last_)] == spelling) {
            return last_;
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

    /// An empty value is left out.
    void addAttribute(Attribute attribute) {
        if (!attribute.value.empty()) {
            records.attributes.push_back(std::move(attribute));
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
    std::unordered_map<std::string, NodeId> nodes_;
    std::map<Gpu, GpuId> gpus_ = {{Gpu{}, GpuId::none}};
    std::map<Metric, std::size_t> metrics_;
    NodeId last_{};
};

} // namespace faultline
