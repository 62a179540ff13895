#pragma once

#include "core/features/verdicts/verdicts.h"
#include "tests/support/scratch.h"

// Evidence of faults, for tests of verdicts. A day is counted from 2026-03-02, and may have a fraction.
namespace faultline::testing {

/// "2026-03-05/", a folder that dates the files in it.
std::string folderOfDay(int day);
std::string kernelLine(double day, std::string_view node, std::string_view message);
std::string xidLine(double day, std::string_view node, int code, std::string_view bus = "3b");
std::string bootLine(double day, std::string_view node);
/// A line a day from each of n1 to n`nodes`, from day 0 to `lastDay`, at times that are no heartbeat.
std::string routineLines(int nodes, int lastDay);
/// sacct's listing of `count` completed jobs on the node, an hour each, from this day on.
std::string completedJobs(std::string_view node, double day, int count);

/// 40 nodes at 1,850 and 1,851 TFlops, but for these.
std::string gemmFleet(const std::map<int, double>& odd = {});
/// nvidia-smi -q with a GPU of each serial, at 0000:3b:00, 0000:3c:00 and on. `fields` go into the first.
std::string gpuListing(const std::vector<std::string>& serials, std::string_view fields = {},
                       std::string_view model = "NVIDIA GB300");
/// ibstat with an adapter for each letter: u is up, and d is down.
std::string portListing(std::string_view ports);
/// dcgmi diag's table. Each row is "test|status".
std::string dcgmTable(const std::vector<std::string>& rows);
/// Each line with pdsh's prefix.
std::string asPdshPrints(std::string_view node, std::string_view text);

verdicts::VerdictsPtr verdictsOf(Imported& input, const std::vector<std::string>& settings = {},
                                 const Scope& scope = {});
/// "n1=drain n2=retest", for all that are listed and not healthy, by name.
std::string unhealthyIn(const verdicts::Verdicts& decided);
std::string unhealthy(const Files& files, const std::vector<std::string>& settings = {});
/// As unhealthy(), without the nodes that are only not tested.
std::string suspectsIn(const Files& files);
/// A node's row of the JSON.
Value verdictOn(Imported& input, std::string_view node, const std::vector<std::string>& settings = {});
/// The findings, a line each.
std::string findingsIn(const verdicts::Verdicts& decided);

} // namespace faultline::testing
