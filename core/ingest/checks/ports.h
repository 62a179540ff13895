#pragma once

#include "core/ingest/checks/transcript.h"

// The ports of a node's InfiniBand and RoCE adapters, whichever tool listed them.
namespace faultline::ingest::ports {

struct Port {
    std::string adapter;
    std::string number;
    /// "MT4129". ibstatus gives none.
    std::string model = {};
    LineNumber line = 0;
    std::string state = {};
    std::string physicalState = {};
    /// In Gb/s. A port that is down shows a rate that means nothing.
    std::optional<double> rate = {};
    /// Empty for adapters older than RoCE.
    std::string linkLayer = {};
    /// Only ibstat gives these.
    std::string firmware = {};
    std::uint64_t guid = 0;
    std::uint64_t portGuid = 0;
    std::uint16_t lid = 0;

    std::string name() const { return adapter + " port " + number; }
    bool isUp() const;
    bool isEthernet() const { return linkLayer == "Ethernet"; }
};

struct Listing {
    std::string_view tool;
    LineNumber line = 0;
    std::vector<Port> ports = {};
    /// An adapter whose heading has been read, but none of whose ports has yet.
    std::string awaited = {};
    /// The tool gave up, and has said why.
    bool stopped = false;
};

/// Checks each port against the others of its listing. The analysis later compares nodes and the baseline.
void report(const Transcript& transcript, Listing listing);

/// Reports that the tool could not read `adapter` or, if that is empty, any adapter.
void reportUnreadable(const Transcript& transcript, Listing& listing, LineNumber line,
                      std::string_view adapter);

} // namespace faultline::ingest::ports
