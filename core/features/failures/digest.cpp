#include "core/features/failures/digest.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/own_classes.h"
#include "core/features/failures/present/describe.h"
#include "core/features/failures/present/figures.h"
#include "core/findings/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::failures {
namespace {

bool hasFailureRecords(const Request& request) {
    return std::ranges::any_of(request.snapshot->records().downtimes, [](const Downtime& record) {
        return record.origin == Downtime::Origin::table ||
               (record.end && record.kind != Downtime::Kind::drain);
    });
}

Tally countsOfFailures(const Reliability& reliability) {
    if (reliability.cannotTell()) {
        return {{countOf("Outages", reliability.shown.size(), Tone::unknown, "none counts as a failure")}};
    }
    auto nodes = mapped(reliability.failures, [&](OutageAt at) { return reliability.outage(at).node; });
    sortUnique(nodes);
    Tally tally{{countOf("Failures", reliability.failures.size(), Tone::bad,
                         reliability.span ? "in " + displayDuration(reliability.span->length()) : ""),
                 countOf("Nodes failed", nodes.size(), Tone::plain,
                         fmt::format("{} more than once", reliability.repeaters.size()))}};
    if (reliability.medianRepair) {
        tally.counts.push_back(
            {"To repair", displayDuration(*reliability.medianRepair), Tone::plain, "the median"});
    }
    if (reliability.systemMtbf) {
        tally.counts.push_back({"Between failures", displayDuration(*reliability.systemMtbf), Tone::plain,
                                "the mean, of all nodes"});
    }
    return tally;
}

void addClassesAndCauses(const Reliability& reliability, std::vector<findings::Finding>& found) {
    constexpr std::size_t mostCauses = 3;
    constexpr std::size_t mostClasses = 6;
    const auto classes =
        mapped<Phrase>(ownClassesOf(*reliability.outages, reliability.failures), [](const OwnClass& each) {
            return fmt::format("{} ({})", each.name, Value(each.outages).text(0));
        });
    if (!classes.empty()) {
        found.push_back({{Tone::plain, "By the table's own classes: " + listed(classes, mostClasses) + "."},
                         page::failures});
    }
    const auto causes = causeTable(reliability);
    std::vector<Phrase> commonest;
    commonest.reserve(mostCauses);
    for (std::size_t row = 0; row < std::min(causes.rows, mostCauses); ++row) {
        commonest.emplace_back(fmt::format("“{}” ({})", causes.columns[0].cell(row).text(),
                                           causes.columns[1].cell(row).text(0)));
    }
    if (!commonest.empty()) {
        found.push_back(
            {{Tone::plain, "The commonest causes: " + listed(commonest, mostCauses) + "."}, page::failures});
    }
}

void addLongest(const Reliability& reliability, std::vector<findings::Finding>& found) {
    const auto longest = std::ranges::max_element(
        reliability.failures, {}, [&](OutageAt at) { return reliability.outage(at).length(); });
    if (longest == reliability.failures.end() || !reliability.outage(*longest).end) {
        return;
    }
    const auto& outage = reliability.outage(*longest);
    const auto cause = causeOf(*reliability.outages, outage);
    found.push_back(
        {{Tone::plain, Phrase(reliability.snapshot().host(outage.node)) +
                           fmt::format(" was down longest, for {} from {}", displayDuration(*outage.length()),
                                       displayTime(outage.start)) +
                           (cause.empty() ? cause : ": " + cause) + "."},
         page::failures,
         outage.node});
}

Digest digestOfFailures(const Request& request) {
    const auto reliability = reliabilityFor(request);
    Digest digest{findingsOn(*reliability).at(0), countsOfFailures(*reliability)};
    addClassesAndCauses(*reliability, digest.findings);
    addLongest(*reliability, digest.findings);
    for (auto& remark : caveats(*reliability)) {
        digest.findings.push_back({std::move(remark), page::failures});
    }
    digest.figure = reliability->cannotTell() ? std::nullopt : ifDrawn(timeline(reliability, {}, false));
    return digest;
}

} // namespace

constinit const std::array<EvidenceKind, 1> evidenceKinds = {
    {{{"failures", "Failures"}, EvidenceKind::Role::tells, 10, hasFailureRecords, digestOfFailures}}};

} // namespace faultline::failures
