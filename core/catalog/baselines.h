#pragma once

#include "core/cluster/settings.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace faultline::catalog {

/// A test's expected value and thresholds, in its unit. A missing threshold follows from the expected value.
struct Limits {
    std::optional<double> expected;
    std::optional<double> warn;
    std::optional<double> ghr;

    bool operator==(const Limits&) const = default;
};

/// The baseline's entry for all_reduce over several racks; `ncclTest` is the one inside a rack.
inline constexpr std::string_view ncclAcrossRacks = "nccl-across";

/// The results and hardware counts that a healthy node of one SKU has.
struct Baseline {
    std::string name;
    std::vector<std::string> aliases;
    /// A word in the name that tools print for its GPUs.
    std::string gpuModel;
    std::optional<std::size_t> gpusPerNode;
    /// The InfiniBand or RoCE ports of a node.
    std::optional<std::size_t> fabricPorts;
    /// The rate of each fabric port.
    std::optional<std::size_t> fabricGbps;
    std::optional<std::size_t> nodesPerRack;
    std::map<std::string, Limits, std::less<>> tests;

    bool operator==(const Baseline&) const = default;
    bool isCalled(std::string_view wanted) const;
    /// Whether `printed`, a GPU model as a tool prints it, can be this SKU's. True if either is unknown.
    bool allowsModel(std::string_view printed) const;
    const Limits* limitsFor(std::string_view test) const;
};

std::vector<Baseline> parseBaselines(std::string_view toml, std::string_view origin);
std::string toToml(const Baseline& baseline);
/// A row for each test of each baseline.
Table describe(const std::vector<Baseline>& baselines);

const std::vector<Baseline>& builtInBaselines();
std::filesystem::path userBaselineFile();
/// The built-in baselines, then the user's and those of `extraFile`. A later one replaces any of its name.
std::vector<Baseline> availableBaselines(const std::filesystem::path& extraFile = {});
/// Adds the baseline to the file, replacing any of the same name.
void saveBaseline(const std::filesystem::path& file, const Baseline& baseline);

/// Selects the baseline `name`, or none if that is empty. One that is not built in is copied into `settings`.
void chooseBaseline(Settings& settings, std::string_view name, const std::vector<Baseline>& available);
/// The baseline that `settings` name. It reads no file, so a case gives the same grades on every machine.
std::optional<Baseline> baselineOf(const Settings& settings);

} // namespace faultline::catalog
