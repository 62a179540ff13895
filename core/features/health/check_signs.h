#pragma once

#include "core/features/health/signs.h"

#include <map>

// What the results of checks are signs of, and which passes clear them.
namespace faultline::health {

/// As grave as the class of its fault. Absent for a result that shows nothing wrong with the node.
std::optional<Sign> signOf(const CheckResult& result, const catalog::Faults& faults);

/// dcgmi did not run, or was cut short. Any pass of a test with a load answers that.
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
