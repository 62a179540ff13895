#pragma once

#include "core/base/time.h"

#include <vector>

// The manifest that resources/collect.sh puts into its bundle: a row for each command that it ran or file
// that it copied.
namespace faultline::ingest {

inline constexpr std::string_view manifestHeader = "file\tnode\ttime\tzone\toffset\tstatus\tcommand\tmessage";

struct ManifestRow {
    /// Relative to the bundle's root. A command that printed nothing leaves no file.
    std::string file;
    /// Empty for the machine on which the script ran.
    std::string node;
    std::optional<Time> time;
    /// The time zone of the times in the file.
    std::string zone;
    int status = 0;
    std::string command;
    /// The end of what the command or ssh said when it failed.
    std::string message;
};

std::optional<ManifestRow> manifestRowOn(std::string_view line);

} // namespace faultline::ingest
