#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace faultline::demo {

/// An InfiniBand fabric, and what rdma-core's tools would print of it. The demo, the tests and the benchmarks
/// use it.
class SimulatedFabric {
public:
    struct End {
        /// "leaf1", or with a space an adapter: "gb001 mlx5_0".
        std::string device;
        int port = 1;
        /// By ibqueryerrors' names.
        std::map<std::string, std::uint64_t> counts = {};
    };
    struct Cable {
        End lower;
        End upper;
        std::string rate = "4xNDR";
    };

    /// Plugs it into the next free port of each device.
    void connect(const std::string& lower, const std::string& upper);
    /// Gives the hosts a new leaf for each rail, with a cable to each of the `spines`.
    void addGroup(std::span<const std::string> hosts, int rails, std::span<const std::string> spines);

    /// These throw if nothing is plugged in there.
    Cable& cableAt(std::string_view device, int port = 1);
    std::uint64_t& count(std::string_view device, int port, const std::string& counter);
    std::size_t lidOf(const std::string& device) const { return devices_.at(device).number; }

    /// `stamp` is as ctime(3) writes it.
    std::string ibnetdiscover(std::string_view stamp) const;
    std::string ibqueryerrors() const;

    std::vector<Cable> cables;

private:
    struct Known {
        std::size_t number = 0;
        int ports = 0;
    };
    /// Each end of each cable, by its device.
    std::map<std::string_view, std::vector<std::pair<const End*, const Cable*>>> ends() const;
    std::string idOf(const std::string& device) const;
    std::uint64_t guidOf(const std::string& device) const;

    std::map<std::string, Known> devices_;
    int leaves_ = 0;
};

} // namespace faultline::demo
