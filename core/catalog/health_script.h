#pragma once

#include "core/catalog/checks.h"

namespace faultline::catalog {

/// The schedulers of resources/schedulers.toml, the default first.
inline constexpr std::string_view schedulerNames = "slurm|pbs|lsf|sge";

/// A POSIX shell script that runs the checks before a job. Only a check's test is inserted as code; its name
/// and thresholds are quoted.
std::string healthScript(const CheckList& list, std::string_view scheduler);
/// Writes healthScript() to an executable file.
void writeHealthScript(const std::filesystem::path& path, const CheckList& list, std::string_view scheduler);

} // namespace faultline::catalog
