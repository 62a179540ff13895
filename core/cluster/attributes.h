#pragma once

#include "core/base/time.h"
#include "core/cluster/log_records.h"

#include <optional>
#include <string>

// What sources say of the parts of a cluster and of how they are joined. Kinds and keys are stored as text,
// so a new one needs only a constant here.
namespace faultline {

/// A device, or one of its ports. It names a place, which may hold one card today and another tomorrow.
struct Subject {
    /// Named by its PCI address, as the source spells it.
    static constexpr auto gpu = "gpu";
    static constexpr auto adapter = "adapter";
    static constexpr auto networkSwitch = "switch";
    static constexpr auto router = "router";

    std::string kind;
    /// noNode if it is in no node, or the source does not tell.
    NodeId node = noNode;
    /// Tells it from the others of its kind and node: "mlx5_0", "leaf01".
    std::string name;
    /// Absent for the whole device.
    std::optional<int> port;

    auto operator<=>(const Subject&) const = default;
};

/// One thing that a source says of a subject.
struct Attribute {
    static constexpr auto serial = "serial";
    static constexpr auto uuid = "uuid";
    /// A GPU's number in a listing of all the GPUs of its node.
    static constexpr auto index = "index";
    /// Of a port's link, as it runs: "4x" and "NDR".
    static constexpr auto width = "width";
    static constexpr auto speed = "speed";

    Subject of;
    std::string key;
    std::string value;
    std::optional<Time> seen;
    Evidence evidence;
};

/// Two subjects that a source shows to be joined.
struct Link {
    /// Between two ports. If only one is an adapter's, it is `a`.
    static constexpr auto cable = "cable";

    Subject a;
    Subject b;
    std::string kind;
    std::optional<Time> seen;
    Evidence evidence;
};

} // namespace faultline
