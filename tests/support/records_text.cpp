#include "tests/support/records_text.h"

#include "core/base/text.h"
#include "core/cluster/hostlist.h"

#include <fmt/format.h>

#include <array>

namespace faultline::testing {
namespace {

std::string dayAndClock(std::optional<Time> time) {
    return time ? formatUtc("%d %H:%M", *time) : "?";
}

std::string orUnknown(const std::string& text) {
    return text.empty() ? "?" : text;
}

} // namespace

std::string jobLines(Imported& input) {
    const auto& snapshot = input.snapshot();
    std::vector<std::string> lines;
    for (const auto& job : snapshot.records().jobs) {
        lines.push_back(fmt::format("{} {} {} {}..{} {}", job.id, orUnknown(job.user), orUnknown(job.state),
                                    dayAndClock(job.start), dayAndClock(job.end),
                                    orUnknown(compressHostlist(snapshot.names(job.nodes)))));
    }
    return join(lines, "\n");
}

std::string downtimeLines(Imported& input) {
    static constexpr std::array kinds = {"down", "drain", "maintenance"};
    const auto& snapshot = input.snapshot();
    std::vector<std::string> lines;
    for (const auto& out : snapshot.records().downtimes) {
        lines.push_back(fmt::format("{} {} {}..{} {}", snapshot.name(out.node), kinds.at(indexOf(out.kind)),
                                    dayAndClock(out.start), dayAndClock(out.end), orUnknown(out.cause)));
    }
    return join(lines, "\n");
}

} // namespace faultline::testing
