#pragma once

#include "core/cluster/labels.h"
#include "core/ingest/fabric/exporter_series.h"
#include "core/ingest/sensors/sensor_sink.h"

#include <set>

namespace faultline::ingest {

/// Gathers Prometheus's series as sensors. Their labels give the node, the GPU and the part.
class LabelledSeries {
public:
    struct Series {
        std::string metric;
        Labels labels;
        LineNumber line = 0;
        Samples samples;
    };

    explicit LabelledSeries(Parse& file) : file_(&file), sink_(file), ports_(file) {}

    /// `host` is used if the labels name none. It may be `unnamedNode`, or empty for the whole system.
    void add(Series series, std::string_view host);
    void finish() {
        sink_.finish();
        ports_.finish();
    }

private:
    void addNodeName(const Series& series);
    bool repeatsItsGpu(const SensorSink::Owner& owner, const Series& series);
    void identifyGpu(const SensorSink::Owner& owner, const Series& series);

    Parse* file_;
    SensorSink sink_;
    fabric::ExporterSeries ports_;
    /// By node and GPU.
    std::map<std::pair<std::string, std::string>, std::string> firstMigInstances_;
    std::set<std::tuple<std::string, std::string, std::string>> identified_;
};

} // namespace faultline::ingest
