// sinfo with any columns that name nodes and say how they are: -R, -Rl, -N, -o %all.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/slurm/listing.h"
#include "core/ingest/slurm/node_states.h"
#include "core/ingest/slurm/words.h"

#include <algorithm>

namespace faultline::ingest {
namespace sinfo {
namespace {

bool mayBeNodeState(std::string_view cell) {
    return !cell.empty() && isLetter(cell[0]) && cell.find_first_of(" |,;\t") == std::string_view::npos;
}

enum Column : std::uint8_t { nodes, state, reason, since };
constexpr std::array<slurm::Wanted, 4> wanted = {{{"nodelist hostnames", slurm::mayBeHostlist},
                                                  {"state", mayBeNodeState},
                                                  {"reason"},
                                                  {"timestamp", slurm::mayBeTime}}};

std::optional<slurm::Listing> findNodeListing(const Sample& sample) {
    return slurm::findListing(sample, wanted, [](const slurm::Listing& listing) {
        // squeue also has a NODELIST, a STATE and a REASON.
        return listing.has(nodes) && (listing.has(state) || listing.has(reason)) &&
               std::ranges::count(listing.columns, "jobid", &slurm::Listing::Column::heading) == 0;
    });
}

bool detect(const Sample& sample) {
    // A site's own table may use the same words, but sinfo's headings are in capitals.
    return (contains(sample.text(), "NODELIST") || contains(sample.text(), "HOSTNAMES")) &&
           findNodeListing(sample);
}

void parse(Parse& file) {
    const auto listing = findNodeListing(file.sample());
    if (!listing) {
        file.refuse(1,
                    "no header with NODELIST, and STATE or REASON. Export with: sinfo -R -o '%N|%T|%H|%E'");
    }
    slurm::NodeStates states(file);
    slurm::readListing(file, *listing, wanted, [&](LineNumber line, std::span<const std::string_view> row) {
        states.add(line, row[nodes], row[state], row[reason], row[since]);
    });
    states.finish();
    if (!listing->has(state) && !file.records.placements.empty()) {
        file.warn(listing->headerLine,
                  "no STATE column, so a node counts as down only where its reason is Slurm's "
                  "own, and else as drained. sinfo -Rl has the column");
    }
}

} // namespace
} // namespace sinfo

const Format sinfoFormat{"sinfo", "sinfo's list of nodes", sinfo::detect, sinfo::parse};

} // namespace faultline::ingest
