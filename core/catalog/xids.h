#pragma once

#include "core/cluster/signature.h"

// resources/xids.toml: NVIDIA's Xid codes, each with its signature and its fault. Both have the id "xid-79".
namespace faultline::catalog {

struct Xid {
    Signature signature;
    /// The fault of faults.toml from which this Xid's fault inherits.
    std::string like;
};

/// The id of the signature and of the fault for every code that the catalogue lacks.
inline constexpr std::string_view otherXid = "xid-other";

const std::vector<Xid>& xids();
/// Whether the id is "xid-" and a number, in the catalogue or not.
bool namesXid(std::string_view id);

} // namespace faultline::catalog
