#pragma once

#include "core/ingest/checks/transcript.h"
#include "core/ingest/fabric/fields.h"

namespace faultline::ingest::fabric {

/// An empty listing of a tool that ran on the transcript's node.
inline Listing listingOf(const Transcript& transcript, Listing::Tool tool, LineNumber line,
                         std::optional<Time> time = {}) {
    return {.tool = tool,
            .time = time ? time : transcript.file->source().date,
            .evidence = transcript.file->at(line)};
}

/// Adds a device for one port of one of that node's adapters.
inline Listing::Port addAdapterPort(const Transcript& transcript, Listing& listing, std::string_view adapter,
                                    std::uint8_t number, Listing::Device device) {
    device.subject = {Kind::adapter, transcript.node, transcript.file->text(adapter)};
    listing.devices.push_back(device);
    return {static_cast<std::uint32_t>(listing.devices.size() - 1), number};
}

} // namespace faultline::ingest::fabric
