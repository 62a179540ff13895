#pragma once

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/present/describe.h"
#include "tests/support/failing_cluster.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>

namespace faultline::testing {

/// What the tests of outages share: they import some files, and compare the outages as one line of text.
struct OutageFixture {
    static constexpr int day = 1440;

    static std::string minuteOf(std::optional<Time> time) {
        return time ? fmt::format("{:g}", secondsOf(*time - atMinute(0)) / 60) : "";
    }
    /// "n1 100-220 internal other; n2 ..."
    static std::string told(const failures::Reliability& reliability) {
        std::vector<std::string> parts;
        for (const auto at : reliability.shown) {
            const auto& outage = reliability.outage(at);
            parts.push_back(fmt::format("{} {}-{} {} {}", reliability.snapshot().name(outage.node),
                                        minuteOf(outage.start), minuteOf(outage.end), termOf(outage.kind).key,
                                        termOf(outage.reason).key));
        }
        return join(parts, "; ");
    }
    static failures::ReliabilityPtr
    measured(const Files& files, const std::vector<std::string>& settings = {}, const Scope& scope = {}) {
        Imported imported(files);
        return failures::reliabilityFor(imported.ask(settings, scope));
    }
    static failures::ReliabilityPtr measured(const Syslog& log, const std::vector<std::string>& settings = {},
                                             const Scope& scope = {}) {
        return measured({{"messages", log.text()}}, settings, scope);
    }
    static std::string json(const failures::ReliabilityPtr& reliability) {
        return toJson(failures::toValue(reliability));
    }
    static std::string sacct(std::string_view rows) {
        return "JobID|User|State|Start|End|NodeList\n" + std::string(rows);
    }

    /// The nodes that went down and were not heard of since.
    static std::string stillDown(const failures::Reliability& reliability) {
        std::vector<std::string> names;
        for (const auto& outage : reliability.outages->all) {
            if (outage.isStillDown()) {
                names.push_back(reliability.snapshot().name(outage.node));
            }
        }
        return join(names, " ");
    }
    static std::string headline(const failures::ReliabilityPtr& reliability) {
        return failures::headlines(*reliability).at(0).text.text();
    }
};

} // namespace faultline::testing
