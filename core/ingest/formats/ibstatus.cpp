// ibstatus: each port, with the values of its files under /sys/class/infiniband.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/checks/ports.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <set>

namespace faultline::ingest {
namespace ibstatus {
namespace {

constexpr std::string_view tool = "ibstatus";

const RE2 portLine(R"(Infiniband device '([^']+)' port (\d+) status:)");
const RE2 fatal(R"(Fatal error:  (?:No devices|device '([^']+)': sys files not found))");

/// "state: 4: ACTIVE", "rate: 200 Gb/sec (4X HDR)". What cannot be read is "unknown".
void readField(ports::Port& port, std::string_view text, LineNumber line) {
    const auto key = text.substr(0, text.find(':'));
    const auto value = trim(text.substr(text.rfind(':') + 1));
    if (key == "state" && port.state.empty()) {
        port.state = value;
        port.line = line;
    } else if (key == "phys state" && port.physicalState.empty()) {
        port.physicalState = value;
    } else if (key == "rate" && !port.rate) {
        port.rate = parseNumber(value.substr(0, value.find(' '))).value_or(0);
    } else if (key == "link_layer" && port.linkLayer.empty()) {
        port.linkLayer = value == "IB" || value == "Unknown" ? "InfiniBand" : value;
    }
}

bool detect(const Sample& sample) {
    const auto text = sample.text();
    return (contains(text, "Infiniband device '") && RE2::PartialMatch(text, portLine)) ||
           (contains(text, "Fatal error:  ") && RE2::PartialMatch(text, fatal));
}

/// Many nodes have the tool and no adapter, so only a baseline or like nodes can show that some are missing.
void reportNoAdapter(const Transcript& transcript, LineNumber line) {
    transcript.add(line, {.tool = std::string(tool),
                          .check = std::string(portInventory),
                          .illness = "infiniband",
                          .outcome = CheckResult::Outcome::noted,
                          .detail = "it finds no adapter",
                          .value = 0});
}

void read(const Transcript& transcript) {
    ports::Listing listing{tool};
    std::set<std::string> seen;
    for (const auto& row : transcript.rows) {
        const auto text = trim(row.text);
        if (ports::Port port{.line = row.number};
            text.starts_with("Infiniband ") && RE2::FullMatch(text, portLine, &port.adapter, &port.number)) {
            if (seen.contains(port.name())) {
                // The command was run again.
                ports::report(transcript, std::exchange(listing, {tool}));
                seen.clear();
            }
            listing.line = seen.empty() ? row.number : listing.line;
            seen.insert(port.name());
            listing.ports.push_back(std::move(port));
            listing.awaited.clear();
        } else if (text.starts_with("Infiniband dev")) {
            listing.awaited = "the heading of a port";
        } else if (std::string adapter;
                   text.starts_with("Fatal") && RE2::PartialMatch(text, fatal, &adapter)) {
            // With no adapter at all, the script prints its own glob as the adapter's name.
            if (adapter.empty() || adapter == "*") {
                reportNoAdapter(transcript, row.number);
            } else {
                ports::reportUnreadable(transcript, listing, row.number, adapter);
            }
        } else if (!listing.ports.empty() && contains(text, ":")) {
            readField(listing.ports.back(), text, row.number);
        }
    }
    ports::report(transcript, std::move(listing));
}

} // namespace
} // namespace ibstatus

const Format ibstatusFormat =
    transcriptFormat("ibstatus", "the output of ibstatus", ibstatus::detect, ibstatus::read);

} // namespace faultline::ingest
