// sacctmgr show event: each period in which the accounting database had a node out of service.
#include "core/ingest/formats/registry.h"
#include "core/ingest/slurm/listing.h"
#include "core/ingest/slurm/node_states.h"
#include "core/ingest/slurm/words.h"

#include <algorithm>

namespace faultline::ingest {
namespace sacctmgr_events {
namespace {

constexpr std::string_view exportCommand =
    "sacctmgr -P show event start=DATE format=NodeName,Start,End,State,Reason";

enum Column : std::uint8_t { node, start, end, state, reason };
constexpr std::array<slurm::Wanted, 5> wanted = {{{"nodename", slurm::mayBeHostlist},
                                                  {"timestart start", slurm::mayBeTime},
                                                  {"timeend end", slurm::mayBeTime},
                                                  {"state"},
                                                  {"reason"}}};

std::optional<slurm::Listing> findEventListing(const Sample& sample) {
    return slurm::findListing(sample, wanted, [](const slurm::Listing& listing) {
        return listing.has(node) && listing.has(start) && (listing.has(state) || listing.has(reason));
    });
}

bool detect(const Sample& sample) {
    // With commas or tabs and sacctmgr's other headings, it is some site's own table of failures.
    const auto listing = findEventListing(sample);
    return listing &&
           (listing->delimiter == "|" || listing->delimiter.empty() ||
            std::ranges::count(listing->columns, "timestart", &slurm::Listing::Column::heading) > 0);
}

void parse(Parse& file) {
    const auto listing = findEventListing(file.sample());
    if (!listing) {
        file.refuse(1, "no header with NodeName and TimeStart. Export with: {}", exportCommand);
    }
    const auto clock = file.options().timeContext();
    slurm::readListing(file, *listing, wanted, [&](LineNumber line, std::span<const std::string_view> row) {
        // An event of the whole cluster, such as a change of its size.
        if (row[node].empty()) {
            return;
        }
        const auto from = slurm::readTime(file, row[start], clock);
        if (!from || slurm::isCut(row[node]) || slurm::isCut(row[end])) {
            fail("its node or a time is cut short or missing. Export with: {}", exportCommand);
        }
        const auto until = slurm::readTime(file, row[end], clock);
        // Every event is downtime, even if a narrow column hides the state's flag that says so.
        const auto kind = slurm::kindOfState(row[state], row[reason].empty() ? "event" : row[reason])
                              .value_or(slurm::kindOfState("drain", row[reason]).value());
        for (const auto id : slurm::readNodes(file, row[node])) {
            file.records.downtimes.push_back({.node = id,
                                              .start = *from,
                                              .end = until,
                                              .kind = kind,
                                              .cause = std::string(row[reason]),
                                              .evidence = file.at(line)});
        }
    });
}

} // namespace
} // namespace sacctmgr_events

const Format sacctmgrEventsFormat{"sacctmgr-events", "sacctmgr's list of events", sacctmgr_events::detect,
                                  sacctmgr_events::parse};

} // namespace faultline::ingest
