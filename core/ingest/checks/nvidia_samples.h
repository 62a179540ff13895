#pragma once

#include "core/ingest/checks/nvidia_fields.h"
#include "core/ingest/sensors/sensor_columns.h"

namespace faultline::ingest {

/// One bit of NVML's mask of the reasons why a GPU's clocks are throttled.
struct ClockReason {
    /// Its column in nvidia-smi's CSV.
    std::string_view field;
    std::uint64_t bit = 0;
    /// Its name in nvidia-smi -q. Empty for a reason that a healthy GPU shows under load.
    std::string_view slowdown;
    /// A healthy GPU may show it briefly, as when its clocks change.
    bool mayBlip = false;
};

std::span<const ClockReason> clockReasons();

/// The metric of the thermal test.
Metric thermalOutcome();

/// Checks GPUs by the rows of nvidia-smi's CSV: slowdowns by all rows, and everything else by each GPU's last
/// row. The CSV of Azure's thermal test also gives that test's result.
class NvidiaSamples {
public:
    NvidiaSamples(Parse& file, std::vector<std::string> header, SensorColumns columns);

    void add(const TableReader::Row& row);
    void finish() const;

private:
    struct Slowdown {
        std::size_t samples = 0;
        LineNumber firstLine = 0;
        LineNumber lastLine = 0;
        std::string lastStamp;
    };
    struct Course {
        std::size_t samples = 0;
        std::string firstStamp;
        TableReader::Row last;
        /// By index in clockReasons().
        std::map<std::size_t, Slowdown> slowdowns;
        std::size_t loadedSamples = 0;
    };
    /// By GPU.
    using Courses = std::map<std::string, Course>;

    std::size_t columnOf(std::string_view field) const;
    std::optional<Time> timeOf(std::string_view stamp) const;
    std::optional<CheckResult> slowdownOf(const Course& course) const;
    ListedGpu judgeLastRow(const std::string& label, const Course& course) const;
    void addResult(const std::string& host, const ListedGpu& gpu, CheckResult result) const;
    void addThermalResult(const std::string& host, const Courses& gpus) const;
    /// Why the thermal test gives no result for this GPU; empty if it was under load for long enough.
    std::string whyUnfinished(const Course& course, std::size_t mostSamples) const;

    Parse* file_;
    std::vector<std::string> header_;
    SensorColumns columns_;
    std::vector<std::size_t> reasonColumns_;
    std::size_t loadColumn_;
    /// How long the thermal test was to last; 0 for any other CSV.
    std::uint32_t testSeconds_ = 0;
    std::string hostInName_;
    bool endsInsideRow_ = false;
    std::map<std::string, Courses> byHost_;
};

} // namespace faultline::ingest
