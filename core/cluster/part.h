#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace faultline {

/// A part of a node, by the name that a source gives it.
struct Part {
    /// Stored in cases.
    enum class Kind : std::uint8_t {
        /// The whole node, or a part that the source does not name.
        node,
        /// By its index or its PCI address.
        gpu,
        /// A network adapter, or one of its ports.
        port,
        /// A BMC's sensor, with the state that it reports.
        sensor
    };

    Kind kind = Kind::node;
    std::string name;

    static Part gpu(std::string_view name) {
        return name.empty() ? Part() : Part{Kind::gpu, std::string(name)};
    }
    static Part port(std::string_view name) {
        return name.empty() ? Part() : Part{Kind::port, std::string(name)};
    }

    bool isNode() const { return kind == Kind::node; }
    /// "GPU 3", "mlx5_2 port 1"; empty for the whole node.
    std::string label() const { return kind == Kind::gpu ? "GPU " + name : name; }
    auto operator<=>(const Part&) const = default;
};

/// "GPU 0, GPU 1"; of more than three, "8 GPUs".
std::string labelOf(std::span<const Part> parts);

} // namespace faultline
