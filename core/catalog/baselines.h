#pragma once

#include "core/cluster/settings.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace faultline::catalog {

/// In the test's unit. A line that is absent follows from the expected value.
struct Limits {
    std::optional<double> expected;
    std::optional<double> warn;
    std::optional<double> ghr;

    bool operator==(const Limits&) const = default;
};

/// The baseline's entry for all_reduce over several racks; `ncclTest` is the one inside a rack.
inline constexpr std::string_view ncclAcrossRacks = "nccl-across";

/// What a healthy node of one SKU reaches.
struct Baseline {
    std::string name;
    std::vector<std::string> aliases;
    /// A word in the name that tools print for its GPUs.
    std::string gpuModel;
    std::optional<std::size_t> gpusPerNode;
    /// The InfiniBand or RoCE ports of a node.
    std::optional<std::size_t> fabricPorts;
    /// The rate of each of them.
    std::optional<std::size_t> fabricGbps;
    std::optional<std::size_t> nodesPerRack;
    std::map<std::string, Limits, std::less<>> tests;

    bool operator==(const Baseline&) const = default;
    bool isCalled(std::string_view wanted) const;
    /// False only if both this and `printed` name a model, and they differ.
    bool allowsModel(std::string_view printed) const;
    const Limits* limitsFor(std::string_view test) const;
};

std::vector<Baseline> parseBaselines(std::string_view toml, std::string_view origin);
std::string toToml(const Baseline& baseline);
/// A row for each test of each baseline.
Table describe(const std::vector<Baseline>& baselines);

const std::vector<Baseline>& builtInBaselines();
std::filesystem::path userBaselineFile();
/// The built-in baselines, then the user's and those of `extraFile`. A later one replaces one of its name.
std::vector<Baseline> availableBaselines(const std::filesystem::path& extraFile = {});
/// Adds it to the file, in place of any of its name.
void saveBaseline(const std::filesystem::path& file, const Baseline& baseline);

/// Makes `name` the baseline of `settings`, with a copy of it unless it is built in. Empty means none.
void chooseBaseline(Settings& settings, std::string_view name, const std::vector<Baseline>& available);
/// The baseline that `settings` name. It reads no file, so a case judges alike on every machine.
std::optional<Baseline> baselineOf(const Settings& settings);

} // namespace faultline::catalog
