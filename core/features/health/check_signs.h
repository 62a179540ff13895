#pragma once

#include "core/features/health/signs.h"

#include <map>

// Turns the results of checks into signs of illness, and finds the later passes that clear them.
namespace faultline::health {

/// The sign's tone follows the class of its fault. Absent if the result shows nothing wrong with the node.
std::optional<Sign> signOf(const CheckResult& result, const catalog::Faults& faults);

/// Whether dcgmi did not run, or was cut short. A later pass of any test above level 1 clears that.
bool isOfWholeDcgmRun(const CheckResult& result);

/// The newest pass of each tool, for each thing that it checks.
class Passes {
public:
    explicit Passes(std::span<const CheckResult> checks);

    bool clear(const CheckResult& failure) const;

private:
    std::map<std::tuple<NodeId, std::string_view, std::string_view, Part>, const CheckResult*> newest_;
};

} // namespace faultline::health
