#pragma once

#include "core/demo/simulated_fabric.h"
#include "tests/support/scratch.h"

namespace faultline::testing {

/// Groups of six hosts, n1 and on, under spine1 and spine2. Each group has a leaf for each rail, with its
/// hosts on the ports 1 to 6 and the spines on 7 and 8.
demo::SimulatedFabric smallFabric(int groups = 2, int rails = 2);

/// Adds what ibnetdiscover and ibqueryerrors print of it, this many days after 2026-03-02.
Files withCollection(const demo::SimulatedFabric& fabric, int day, Files files = {});

/// What `faultline fabric` gives as JSON.
Value fabricOf(Imported& input, const std::vector<std::string>& settings = {});
/// What `faultline parts` gives as JSON.
Value partsOf(const Files& files);
/// "n1 mlx5_0[1] - leaf1[1]"
std::string endsOf(const Value& cable);
/// A line for each switch and cable of that JSON which is not healthy: "n1 mlx5_0[1] - leaf1[1]: drain
/// cable_errors".
std::string workIn(const Value& fabric);
std::string workOn(const Files& files, const std::vector<std::string>& settings = {});
/// All the remarks of that JSON, and all the reasons, a line each.
std::string wordsIn(const Value& fabric);

} // namespace faultline::testing
