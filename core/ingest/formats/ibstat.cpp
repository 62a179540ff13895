// ibstat: each adapter, and the state of its ports.
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/scanner.h"
#include "core/base/text.h"
#include "core/ingest/checks/ports.h"
#include "core/ingest/fabric/node_listing.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <set>

namespace faultline::ingest {
namespace ibstat {
namespace {

constexpr std::string_view tool = "ibstat";

/// Takes each field once, since another tool's lines may follow the last port.
void readField(ports::Port& port, std::string_view text, LineNumber line) {
    const auto key = text.substr(0, text.find(':'));
    const auto value = trim(text.substr(std::min(key.size() + 1, text.size())));
    if (key == "State" && port.state.empty()) {
        port.state = value;
        port.line = line;
    } else if (key == "Physical state" && port.physicalState.empty()) {
        port.physicalState = value;
    } else if (key == "Rate" && !port.rate) {
        port.rate = parseNumber(value.substr(0, value.find(' ')));
    } else if (key == "Base lid" && port.lid == 0) {
        port.lid = static_cast<std::uint16_t>(parseInteger(value).value_or(0));
    } else if (key == "Port GUID" && port.portGuid == 0) {
        port.portGuid = fabric::guidIn(value);
    } else if (key == "Link layer" && port.linkLayer.empty()) {
        port.linkLayer = value == "IB" || value == "Unknown" ? "InfiniBand" : value;
    }
}

/// Besides the checks of the ports, it says which card each adapter is, and how the fabric knows it.
void report(const Transcript& transcript, ports::Listing listed) {
    auto listing = fabric::listingOf(transcript, FabricListing::Tool::ibstat, listed.line);
    // The values of a port without its last line may be cut.
    for (const auto& port :
         filtered(listed.ports, [](const auto& each) { return !each.linkLayer.empty(); })) {
        const auto added = fabric::addAdapterPort(transcript, listing, port.adapter, 0,
                                                  {.guid = port.guid,
                                                   .portGuid = port.portGuid,
                                                   .lid = port.lid,
                                                   .line = fabric::shortLine(port.line)});
        transcript.file->describe(listing.devices[added.device].subject,
                                  {{Attribute::model, port.model}, {Attribute::firmware, port.firmware}},
                                  listing.time, transcript.file->at(port.line));
    }
    if (!listing.devices.empty()) {
        transcript.file->records.fabric.push_back(std::move(listing));
    }
    ports::report(transcript, std::move(listed));
}

bool detect(const Sample& sample) {
    static const RE2 own(
        R"(CA '[^']+'\s[^\n]*\n?[^\n]*CA type:|ibpanic: \[\d+\] main: (?:stat of IB device|can't init))");
    const auto text = sample.text();
    return (contains(text, "CA type:") || contains(text, "ibpanic: ")) &&
           (RE2::PartialMatch(text, own) || contains(text, ": CA '"));
}

void read(const Transcript& transcript) {
    static const RE2 adapterLine(R"(CA '([^']+)')");
    static const RE2 portLine(R"(Port (\d+):)");
    static const RE2 panic(R"(ibpanic: .*(?:IB device '([^']+)' failed|can't (?:init|list)))");
    ports::Listing listing{tool};
    std::set<std::string> adapters;
    // What its ports have in common.
    ports::Port adapter;
    for (const auto& row : transcript.rows) {
        auto text = trim(row.text);
        if (std::string name; text.starts_with("CA '") && RE2::FullMatch(text, adapterLine, &name)) {
            if (adapters.contains(name)) {
                // The command was run again.
                ibstat::report(transcript, std::exchange(listing, {tool}));
                adapters.clear();
            }
            listing.line = adapters.empty() ? row.number : listing.line;
            adapters.insert(name);
            listing.awaited = name;
            adapter = {name};
        } else if (take(text, "CA type:")) {
            adapter.model = trim(text);
        } else if (take(text, "Firmware version:")) {
            adapter.firmware = trim(text);
        } else if (take(text, "Node GUID:")) {
            adapter.guid = fabric::guidIn(text);
        } else if (!adapters.empty() && RE2::FullMatch(text, portLine, &name)) {
            adapter.number = name;
            adapter.line = row.number;
            listing.ports.push_back(adapter);
            listing.awaited.clear();
        } else if (contains(text, "ibpanic: ") && RE2::PartialMatch(text, panic, &name)) {
            ports::reportUnreadable(transcript, listing, row.number, name);
        } else if (!listing.ports.empty()) {
            readField(listing.ports.back(), text, row.number);
        }
    }
    ibstat::report(transcript, std::move(listing));
}

} // namespace
} // namespace ibstat

const Format ibstatFormat = transcriptFormat("ibstat", "the output of ibstat", ibstat::detect, ibstat::read);

} // namespace faultline::ingest
