#include "core/features/failures/present/availability.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/present/describe.h"

#include <fmt/format.h>

#include <cmath>

namespace faultline::failures {
namespace {

double hoursWatched(const Reliability& reliability) {
    return reliability.nodeDays * 24;
}

double hoursLost(const Reliability& reliability, double availability) {
    return (1 - availability) * hoursWatched(reliability);
}

std::string hoursInWords(double hours) {
    return formatNumber(hours, hours > 0 && hours < 100 ? 1 : 0);
}

/// Time that was lost is never rounded away to 100%.
std::string shareInWords(double share) {
    return share < 1 && share >= 0.99995 ? ">99.99%" : formatNumber(share * 100, 2) + "%";
}

Tally costOfOutages(const Reliability& reliability) {
    const double all = *reliability.availability;
    const double unplanned = *reliability.unplannedAvailability;
    const bool anyPlanned = unplanned > all;
    const auto watched = fmt::format("of {} watched", hoursInWords(hoursWatched(reliability)));
    Tally tally{{{"Availability", (reliability.knowsOnlyFailedNodes() ? "at least " : "") + shareInWords(all),
                  Tone::plain,
                  anyPlanned ? shareInWords(unplanned) + " without planned outages"
                             : "of " + counted(reliability.nodes, "node")},
                 {"Node-hours lost", hoursInWords(hoursLost(reliability, all)), Tone::plain,
                  anyPlanned ? watched + "; " + hoursInWords(hoursLost(reliability, unplanned)) + " unplanned"
                             : watched},
                 {"Failures", Value(reliability.failures.size()).text(0), Tone::plain,
                  reliability.systemMtbf && reliability.failures.size() > 1
                      ? "one every " + displayDuration(*reliability.systemMtbf)
                      : ""}}};
    if (reliability.medianRepair) {
        tally.counts.push_back({"Time to repair", displayDuration(*reliability.medianRepair), Tone::plain,
                                "median; the mean is " + displayDuration(*reliability.meanRepair)});
    }
    return tally;
}

/// What makes the figures too high or too low.
std::vector<Remark> biasesOf(const Reliability& reliability) {
    std::vector<Remark> remarks;
    if (reliability.knowsOnlyFailedNodes()) {
        remarks.push_back({Tone::unknown, fmt::format("The true availability may be higher: the files name "
                                                      "{}, and those that never failed may be missing.",
                                                      counted(reliability.nodes, "node"))});
    }
    if (const auto endless = countIf(reliability.shown,
                                     [&](OutageAt at) {
                                         const auto& outage = reliability.outage(at);
                                         return !outage.end &&
                                                reliability.outages->periodOf(outage).length() == Duration();
                                     });
        endless > 0) {
        remarks.push_back({Tone::unknown, fmt::format("More time was lost than this: no end is known for {}.",
                                                      counted(endless, "outage"))});
    }
    if (const auto unseen = reliability.population.size() - reliability.fullyWatched; unseen > 0) {
        remarks.push_back(
            {Tone::unknown, fmt::format("More time may have been lost: the logs of {} are too sparse "
                                        "to show every outage.",
                                        counted(unseen, "node"))});
    }
    if (!reliability.unheard.empty()) {
        remarks.push_back({Tone::unknown, fmt::format("The figures leave out {} without a log or records.",
                                                      counted(reliability.unheard.size(), "node"))});
    }
    return remarks;
}

std::string_view whyNotKnown(const Reliability& reliability) {
    if (!absenceOf(*reliability.outages).empty()) {
        return "no file tells when nodes were up or down";
    }
    if (reliability.nodeDays <= 0 || reliability.population.empty()) {
        return "the files cover no stretch of time";
    }
    if (reliability.mayMissOutages()) {
        return "these files would not show every outage";
    }
    return reliability.failuresPerThousandNodeDays ? "the files do not tell when the outages ended"
                                                   : "the files show only the nodes that are out now";
}

} // namespace

SummaryPart availabilityPart(const Reliability& reliability) {
    Section section{"Availability"};
    if (reliability.availability) {
        section.blocks.emplace_back(costOfOutages(reliability));
        append(section.blocks, biasesOf(reliability));
    } else {
        section.blocks.emplace_back(
            Remark{Tone::unknown, fmt::format("Availability and node-hours lost are not known: {}.",
                                              whyNotKnown(reliability))});
        // It counts the failures that were seen, and says why there may have been more.
        if (const auto opening = headlines(reliability); !opening.empty()) {
            section.blocks.emplace_back(opening[0]);
        }
    }
    return {SummaryPart::Place::availability, std::move(section)};
}

Value availabilityToValue(const Reliability& reliability) {
    if (!reliability.availability) {
        return {};
    }
    return Value::Record{
        {"share", reliability.availability},
        {"unplanned_share", reliability.unplannedAvailability},
        {"node_hours_lost", hoursLost(reliability, *reliability.availability)},
        {"unplanned_node_hours_lost", hoursLost(reliability, *reliability.unplannedAvailability)},
        {"node_hours_watched", hoursWatched(reliability)}};
}

} // namespace faultline::failures
