#pragma once

#include "core/findings/observed.h"

// The versions and settings of like parts. docs/parts.md gives the rules.
namespace faultline::parts {

/// The nodes whose latest listing gives one value.
struct Variant {
    /// Several are joined by " + ", where one node's cards differ.
    std::string value;
    std::vector<NodeId> nodes;
    /// For each of the nodes.
    std::vector<Evidence> evidence = {};
    std::vector<std::optional<Time>> seen = {};
};

/// One attribute of one model.
struct Versions {
    Attribute attribute = Attribute::driver;
    std::string model;
    /// The usual one first.
    std::vector<Variant> variants;
    /// When one of its nodes last changed to the usual value.
    std::optional<Time> lastChange = {};

    std::span<const Variant> others() const { return std::span(variants).subspan(1); }
    std::size_t nodeCount() const;
};

/// The nodes that went from one value to another between two of their listings.
struct Change {
    Attribute attribute = Attribute::driver;
    std::string model;
    std::string from;
    std::string to;
    std::vector<NodeId> nodes = {};
    /// The first listing that shows the new value.
    std::optional<Time> seen = {};
    Evidence evidence = {};
};

struct Drift {
    std::vector<Versions> all;
    /// Oldest first.
    std::vector<Change> changes;
};
using DriftPtr = std::shared_ptr<const Drift>;

Drift findDrift(const findings::ContextPtr& context);

/// A node that stands almost alone with a version or a setting is monitored.
findings::Observed observeDrift(const findings::ContextPtr& context, const DriftPtr& drift);

/// "driver", "VBIOS", "power limit".
std::string nounOf(Attribute attribute);

} // namespace faultline::parts
