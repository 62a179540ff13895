#pragma once

#include "core/cluster/fabric_records.h"

// The fields that the InfiniBand tools share.
namespace faultline::ingest::fabric {

using Listing = FabricListing;
using Kind = Subject::Kind;
using State = Listing::Link::State;

/// The records of a fabric keep lines in four bytes.
constexpr std::uint32_t shortLine(LineNumber line) {
    return static_cast<std::uint32_t>(line);
}

/// Each removes the blanks before what it takes, and leaves `text` alone if that is not there.
bool takeDecimal(std::string_view& text, std::uint64_t& number);
/// With or without "0x".
bool takeHex(std::string_view& text, std::uint64_t& number);
bool takePortNumber(std::string_view& text, std::uint8_t& number);
bool takeLid(std::string_view& text, std::uint16_t& lid);

/// Of "0xa088c20300000403" or "a088:c203:0000:0403"; 0 if it is neither.
std::uint64_t guidIn(std::string_view text);
/// Of "4xNDR", "4x NDR" or "4X NDR". What is not there stays unknown.
LinkRate rateIn(std::string_view text);

/// By any tool's name for it: "SymbolErrorCounter", "symbol_error", "node_infiniband_symbol_error_total".
std::optional<PortCounter> counterNamed(std::string_view name);
/// Notes that the tool reads this counter, and keeps the count unless it is 0.
void addCount(Listing& listing, const Listing::Count& count);

/// The time on a line of its own, as `date` leaves it between the runs of a loop.
std::optional<Time> timeOnLine(std::string_view text, const TimeContext& clock);

} // namespace faultline::ingest::fabric
