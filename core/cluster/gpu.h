#pragma once

#include <compare>
#include <optional>
#include <string>

namespace faultline {

/// A GPU within its node, with whichever identifiers a source gives.
struct Gpu {
    std::optional<int> index;
    std::string bus;
    std::string uuid;
    std::string serial;
    std::string model;

    /// Its index, or else its bus address, UUID or serial.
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
