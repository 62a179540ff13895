#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Whole runs of the program on a log and its saved case, beside DuckDB and lnav.
namespace faultline::bench {

struct LogTimes {
    /// The median of the import and of each question, in milliseconds.
    std::vector<std::pair<std::string, double>> medians;
    double importMegabytes = 0;
};

/// For a log of make_syslog.py. It leaves the log's case at `saved`, as does the next.
LogTimes compareWithPeers(const std::string& log, const std::filesystem::path& saved);
/// Faultline alone, on a log of ten times the lines.
void compareWithSmallerLog(const std::string& log, const std::filesystem::path& saved, const LogTimes& small);
/// The size and the speed on the real logs in a folder.
void measureRealLogs(const std::filesystem::path& folder);

} // namespace faultline::bench
