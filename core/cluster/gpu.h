#pragma once

#include <compare>
#include <optional>
#include <string>

namespace faultline {

/// A GPU within its node, by whatever a source says of it.
struct Gpu {
    std::optional<int> index;
    std::string bus;
    std::string uuid;
    std::string serial;
    std::string model;

    /// Its index, else the first other thing that tells it from its neighbours.
    std::string label() const {
        if (index) {
            return std::to_string(*index);
        }
        if (!bus.empty()) {
            return bus;
        }
        return uuid.empty() ? serial : uuid;
    }

    auto operator<=>(const Gpu&) const = default;
};

} // namespace faultline
