#pragma once

#include "core/ingest/checks/transcript.h"

namespace faultline::ingest {

/// What a listing says about one GPU.
struct ListedGpu {
    LineNumber line = 0;
    std::optional<std::int64_t> index;
    std::string bus;
    std::string model;
    std::string vbios;
    std::string serial;
    std::string uuid;
    /// "700 W", and "Enabled" or "Disabled".
    std::string powerLimit;
    std::string eccMode;
    std::string migMode;
    /// Text for people, such as "59 °C".
    std::vector<std::string> readings;
    std::optional<std::int64_t> lanes;
    std::optional<std::int64_t> mostLanes;
    std::optional<std::int64_t> replays;
    /// What its reader made of it. The listing fills in the tool, the time, the part and the serial.
    std::vector<CheckResult> results;

    Part part() const;
    /// The check of its PCIe link's width, if the listing gives that.
    std::optional<CheckResult> width() const;
    bool fails(std::string_view illness) const;
};

/// One run of a vendor's tool that lists a node's GPUs.
struct GpuListing {
    std::string_view tool;
    LineNumber line = 0;
    std::optional<Time> time;
    std::string driver;
    /// How many GPUs the node has, where the listing tells.
    std::optional<std::int64_t> count;
    std::vector<ListedGpu> gpus;
    /// Text to append to the detail of the inventory check.
    std::string remark;

    /// Sets `count` if the GPUs are numbered from 0 without a gap, which suggests that all are listed.
    void countIfUnbroken();
    bool showsEveryGpu() const { return !gpus.empty() && count == std::ssize(gpus); }

    /// Adds the inventory, and each GPU's results, identity, readings and PCIe width.
    void addTo(const Transcript& transcript) const;
    void addPass(const Transcript& transcript, std::string_view check, std::string_view illness) const;
    void addCut(const Transcript& transcript, const std::string& where) const;
};

/// Says which card is at the GPU's bus address or, without one, at its index, and how it is set up.
void describeGpu(Parse& file, NodeId node, const ListedGpu& gpu, std::string_view driver,
                 std::optional<Time> seen);

/// "700 W" of "700.00 W", "700W" or "700.00"; empty for "N/A".
std::string powerLimitIn(std::string_view text);

/// False for "N/A", and for the zeros that stand for a serial or a UUID on a virtual machine.
bool tellsGpusApart(std::string_view id);

/// Whether the file is mostly a GPU tool's table, and not a job's log that quotes one.
bool isMostlyListing(const Sample& sample);

} // namespace faultline::ingest
