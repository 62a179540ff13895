#include "core/features/health/check_signs.h"

#include "core/cluster/dcgm_tests.h"
#include "core/cluster/port_checks.h"

namespace faultline::health {
namespace {

std::string_view toolOf(const CheckResult& result) {
    return listsPorts(result.tool) ? "ibstat" : std::string_view(result.tool);
}

/// The key that a pass must share with a result to clear it. For dcgmi it is the test and not the illness,
/// which a quick test may share with a long one.
std::string_view scopeOf(const CheckResult& result) {
    if (result.tool == dcgmTool) {
        return isOfWholeDcgmRun(result) ? allChecks : dcgmTestOf(result.check).key;
    }
    return result.tool == "nhc" ? result.check : result.illness;
}

/// Whether `pass` is of a later run than `failure`. Files without dates have no order.
bool comesAfter(const CheckResult& pass, const CheckResult& failure) {
    if (failure.time && pass.time > failure.time) {
        return true;
    }
    // One run gives no such pass beside a failure, so one further down the file is from a later run.
    const bool endsRun = pass.illness.empty() || pass.tool == dcgmTool;
    return endsRun && pass.evidence.source == failure.evidence.source &&
           pass.evidence.line > failure.evidence.line;
}

} // namespace

bool isOfWholeDcgmRun(const CheckResult& result) {
    // "unfinished_test" marks the result of a single test, and not of the whole run.
    return result.outcome == CheckResult::Outcome::incomplete && result.fault != "unfinished_test";
}

std::optional<Sign> signOf(const CheckResult& result, const catalog::Faults& faults) {
    using enum catalog::FaultClass;
    if (result.outcome < CheckResult::Outcome::incomplete) {
        return std::nullopt;
    }
    const auto& illness = illnessOf(result);
    const auto* named = faults.find(result.fault);
    Sign sign{.node = result.node,
              .kind = Sign::Kind::check,
              .tone = Tone::bad,
              .illness = &illness,
              .time = result.time,
              .fault = named != nullptr ? named : &faults.at(illness.key)};
    const auto faultClass = sign.fault->faultClass;
    // A harmless Xid that stopped dcgmi's test makes it unfinished, and not failed.
    const bool wasStopped =
        result.tool == dcgmTool && result.fault.starts_with("xid-") && faultClass >= warning;
    if (result.outcome == CheckResult::Outcome::incomplete || wasStopped) {
        sign.tone = Tone::unknown;
        sign.fault = &faults.at("unfinished_test");
    } else if (faultClass == application) {
        return std::nullopt;
    } else if (faultClass == warning || (faultClass == configuration && result.tool != "nhc")) {
        // NHC's configuration faults stay bad, since NHC takes the node offline whatever the cause.
        sign.tone = Tone::warning;
    }
    return sign;
}

Passes::Passes(std::span<const CheckResult> checks) {
    for (const auto& result : checks) {
        if (result.outcome != CheckResult::Outcome::passed) {
            continue;
        }
        newest_[{result.node, toolOf(result), scopeOf(result), result.part}] = &result;
        if (result.tool == dcgmTool && dcgmTestOf(result.check).level > 1) {
            newest_[{result.node, dcgmTool, allChecks, result.part}] = &result;
        }
    }
}

bool Passes::clear(const CheckResult& failure) const {
    const auto clears = [&](std::string_view scope, const Part& part) {
        const auto pass = newest_.find({failure.node, toolOf(failure), scope, part});
        return pass != newest_.end() && comesAfter(*pass->second, failure) &&
               (failure.node != noNode || pass->second->evidence.source == failure.evidence.source);
    };
    return clears(scopeOf(failure), failure.part) || clears(scopeOf(failure), {}) ||
           (failure.tool == "nhc" && clears(allChecks, {}));
}

} // namespace faultline::health
