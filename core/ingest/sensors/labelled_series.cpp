#include "core/ingest/sensors/labelled_series.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/checks/gpu_listing.h"
#include "core/ingest/sensors/dcgm_health.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace labelled_series {
namespace {

/// The value of the first of these labels that has one.
std::string labelAmong(const Labels& labels, std::initializer_list<std::string_view> names) {
    for (const auto name : names) {
        if (const auto found = labels.find(name); found != labels.end() && !found->second.empty()) {
            return found->second;
        }
    }
    return {};
}

/// node_exporter's node="0" is a NUMA node.
bool namesHost(std::string_view label, std::string_view value) {
    return std::ranges::count(nodeLabels, label) > 0 && !value.empty() &&
           (label != "node" || value.size() > 2 || !allDigits(value));
}

std::string hostOf(const Labels& labels, std::string_view otherwise, const ReadOptions& options) {
    static const RE2 port(R"(:\d+$)");
    static const RE2 loopback(R"(localhost(?:\..*)?|127\.0\.0\.1|\[::1\])");
    // An exporter in a container gives the container's name as its host's.
    static const RE2 container(R"([0-9a-f]{12}|.*dcgm-exporter-.*)");
    std::string ofContainer;
    for (const auto label : nodeLabels) {
        auto host = labelAmong(labels, {label});
        if (host.empty()) {
            continue;
        }
        RE2::Replace(&host, port, "");
        if (host == labelAmong(labels, {"pod"})) {
            continue;
        }
        if (RE2::FullMatch(host, container)) {
            ofContainer = host;
        } else if (RE2::FullMatch(host, loopback)) {
            otherwise = otherwise.empty() ? unnamedNode : otherwise;
        } else if (namesHost(label, host)) {
            return host;
        }
    }
    const bool isKnown = (!otherwise.empty() && otherwise != unnamedNode) || !options.host.empty();
    return isKnown || ofContainer.empty() ? std::string(otherwise) : ofContainer;
}

std::string partOf(const Labels& labels, bool ofGpu) {
    // Labels that say how a series was scraped, or what ran at the time, and not which sensor it is.
    static const RE2 incidental(
        R"(__name__|job|pod|pod_uid|namespace|container|service|endpoint|prometheus\w*|exported_\w+|cluster|DCGM_FI_\w+)");
    static const RE2 withinGpu("nvlink|peer_gpu|clock_event");
    if (const auto watch = labelAmong(labels, {"health_watch"}); !watch.empty()) {
        return std::string(trim(watch + " " + labelAmong(labels, {"health_error_code"})));
    }
    std::vector<std::string> pairs;
    for (const auto& [label, value] : labels) {
        if (ofGpu ? RE2::FullMatch(label, withinGpu)
                  : !namesHost(label, value) && !RE2::FullMatch(label, incidental)) {
            pairs.push_back(fmt::format("{}={}", label, value));
        }
    }
    return join(pairs, ",");
}

/// Removes the labels that are topology levels, and returns them.
std::map<std::string, std::string> takePlaces(Labels& labels) {
    // Kubernetes pods, and the kernel's thermal zones and power domains, are not topology levels.
    static const RE2 other("zone|domain|rapl_zone|exported_pod");
    const bool inKubernetes = labels.contains("namespace") || labels.contains("container");
    std::map<std::string, std::string> places;
    std::erase_if(labels, [&](const auto& entry) {
        const auto& [label, value] = entry;
        const bool isPlace =
            namesTopologyLevel(label) && !RE2::FullMatch(label, other) && (label != "pod" || !inKubernetes);
        if (isPlace && !value.empty()) {
            places[plainName(label)] = value;
        }
        return isPlace;
    });
    return places;
}

/// Converts the exporter's count of an Xid within a window to the Xid's number, while the count is above 0.
void restateXidCount(LabelledSeries::Series& series) {
    if (series.metric == "DCGM_EXP_XID_ERRORS_COUNT") {
        series.metric = dcgmXidMetric;
        const double xid = parseNumber(labelAmong(series.labels, {"xid"})).value_or(0);
        for (auto& value : series.samples.values) {
            value = value > 0 ? xid : 0;
        }
    }
}

} // namespace
} // namespace labelled_series

void LabelledSeries::add(Series series, std::string_view host) {
    using namespace labelled_series;
    if (fabric::ExporterSeries::isOwn(series.metric, series.labels)) {
        ports_.add(series.metric, series.labels, series.samples, series.line);
        return;
    }
    if (series.metric == nodeNameMetric) {
        addNodeName(series);
        return;
    }
    restateXidCount(series);
    SensorSink::Owner owner{.node = hostOf(series.labels, host, file_->options()),
                            .places = takePlaces(series.labels),
                            .gpu =
                                labelAmong(series.labels, {"gpu", "gpu_id", "minor_number", "UUID", "uuid"})};
    owner.part = partOf(series.labels, !owner.gpu.empty());
    if (owner.node.empty() || owner.node == unnamedNode) {
        owner.component =
            owner.places.empty() || !owner.gpu.empty() ? owner.node : owner.places.begin()->second;
        owner.node.clear();
    }
    if (const auto instance = labelAmong(series.labels, {"GPU_I_ID"});
        !instance.empty() && (contains(series.metric, "_PROF_") || contains(series.metric, "_FB_"))) {
        owner.part = "GPU_I_ID=" + instance;
    } else if (repeatsItsGpu(owner, series)) {
        return;
    }
    auto& samples = sink_.sensor(owner, series.metric, "", series.line).samples;
    samples.times.insert(samples.times.end(), series.samples.times.begin(), series.samples.times.end());
    samples.values.insert(samples.values.end(), series.samples.values.begin(), series.samples.values.end());
    if (!series.samples.times.empty() && isDcgmHealthMetric(series.metric)) {
        identifyGpu(owner, series);
    }
}

/// node_exporter's other series name their node only by the address at which it was scraped.
void LabelledSeries::addNodeName(const Series& series) {
    using namespace labelled_series;
    const auto name = labelAmong(series.labels, {"nodename"});
    const auto address = hostOf({{"instance", labelAmong(series.labels, {"instance"})}}, "", {});
    // An exporter in a pod with a network of its own gives the pod's name.
    if (name.empty() || name == labelAmong(series.labels, {"pod"}) || contains(name, "node-exporter")) {
        return;
    }
    const auto evidence = file_->at(series.line);
    file_->records.placements.push_back({file_->node(name), "", "", evidence});
    if (!address.empty() && std::ranges::none_of(address, isLetter) && address != unnamedNode) {
        file_->records.aliases.push_back({address, name, evidence});
    }
}

/// Each MIG instance gives the power and the temperature of its whole GPU.
bool LabelledSeries::repeatsItsGpu(const SensorSink::Owner& owner, const Series& series) {
    const auto instance = labelled_series::labelAmong(series.labels, {"GPU_I_ID"});
    return !instance.empty() && !isDcgmHealthMetric(series.metric) &&
           firstMigInstances_.try_emplace({owner.node, owner.gpu}, instance).first->second != instance;
}

/// So that a fault of "GPU 3" and the kernel's line about its PCI address are known to be of one card.
void LabelledSeries::identifyGpu(const SensorSink::Owner& owner, const Series& series) {
    const auto bus = labelled_series::labelAmong(series.labels, {"pci_bus_id"});
    const auto uuid = labelled_series::labelAmong(series.labels, {"UUID", "uuid"});
    constexpr std::size_t longestIndex = 3;
    if (owner.node.empty() || bus.empty() || !uuid.starts_with("GPU-") || !allDigits(owner.gpu) ||
        owner.gpu.size() > longestIndex || !identified_.emplace(owner.node, bus, uuid).second) {
        return;
    }
    const auto node = file_->node(owner.node);
    const auto first = series.samples.times.front();
    const auto time = first == undated ? file_->source().date : first;
    describeGpu(*file_, node,
                {.line = series.line,
                 .index = parseInteger(owner.gpu),
                 .bus = bus,
                 .model = labelled_series::labelAmong(series.labels, {"modelName"}),
                 .uuid = uuid},
                labelled_series::labelAmong(series.labels, {"DCGM_FI_DRIVER_VERSION"}), time);
    file_->records.checks.push_back({.node = node,
                                     .time = time,
                                     .tool = std::string(dcgmMetricsTool),
                                     .check = std::string(gpuIdentity),
                                     .part = Part::gpu(bus),
                                     .detail = uuid,
                                     .value = parseNumber(owner.gpu),
                                     .evidence = file_->at(series.line)});
}

} // namespace faultline::ingest
