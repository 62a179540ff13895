#pragma once

#include "core/base/value.h"
#include "core/cluster/log_records.h"

#include <array>
#include <optional>

// What sources say of the parts of a cluster. They come by the million, so their texts are kept once each, in
// Records::texts.
namespace faultline {

/// A place, which may hold one card today and another tomorrow.
struct Subject {
    enum class Kind : std::uint8_t { node, gpu, adapter, networkSwitch, router };

    Kind kind = Kind::node;
    /// noNode if it is in no node, or the source does not tell.
    NodeId node = noNode;
    /// Tells it from the others of its kind and node: "mlx5_0", "leaf01", or a GPU's PCI address or index as
    /// the source spells it.
    TextId name = TextId::none;

    auto operator<=>(const Subject&) const = default;
};

constexpr Term termOf(Subject::Kind kind) {
    constexpr std::array<Term, 5> terms = {{{"node", "Node"},
                                            {"gpu", "GPU"},
                                            {"adapter", "Adapter"},
                                            {"switch", "Switch"},
                                            {"router", "Router"}}};
    return terms.at(indexOf(kind));
}

/// A new one needs only a name here and a term below.
enum class Attribute : std::uint8_t {
    serial,
    uuid,
    /// A GPU's number in a listing of all the GPUs of its node.
    index,
    model,
    driver,
    vbios,
    firmware,
    kernel,
    powerLimit,
    eccMode,
    migMode
};

inline constexpr auto attributeTerms = std::to_array<Term>({{"serial", "Serial"},
                                                            {"uuid", "UUID"},
                                                            {"index", "Index"},
                                                            {"model", "Model"},
                                                            {"driver", "Driver"},
                                                            {"vbios", "VBIOS"},
                                                            {"firmware", "Firmware"},
                                                            {"kernel", "Kernel"},
                                                            {"power_limit", "Power limit"},
                                                            {"ecc_mode", "ECC mode"},
                                                            {"mig_mode", "MIG mode"}});

constexpr Term termOf(Attribute attribute) {
    return attributeTerms.at(indexOf(attribute));
}

/// All that one place in a source says of one subject.
struct Attributes {
    Subject of;
    std::array<TextId, attributeTerms.size()> values = {};
    std::optional<Time> seen;
    Evidence evidence;

    TextId operator[](Attribute attribute) const { return values.at(indexOf(attribute)); }
};

} // namespace faultline
