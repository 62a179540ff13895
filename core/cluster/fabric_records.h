#pragma once

#include "core/cluster/attributes.h"
#include "core/cluster/link_rate.h"

#include <string>
#include <vector>

namespace faultline {

/// What a port counts that points to its own cable. Congestion and the errors of other links are not kept.
enum class PortCounter : std::uint8_t {
    symbolErrors,
    receiveErrors,
    integrityErrors,
    overruns,
    recoveries,
    linkDowns,
    /// Not a count: the share of bits that are still wrong after correction.
    bitErrorRate
};
inline constexpr std::size_t portCounterCount = 7;

/// What one run of a tool shows of an InfiniBand fabric, or of one node's adapters.
struct FabricListing {
    enum class Tool : std::uint8_t {
        ibnetdiscover,
        iblinkinfo,
        ibdiagnet,
        ibqueryerrors,
        exporter,
        ibstat,
        sysfs,
        mlxlink,
        perfquery
    };

    /// A switch, or one port of an adapter: the things that have a LID. A number that is not known is 0.
    struct Device {
        /// Its name is empty if the source gives it none of its own.
        Subject subject;
        /// As the device calls itself. It is kept only where the subject does not say the same.
        TextId description = TextId::none;
        std::uint64_t guid = 0;
        std::uint64_t portGuid = 0;
        std::uint16_t lid = 0;
        std::uint32_t line = 0;
    };

    struct Port {
        /// An index into `devices`.
        std::uint32_t device = 0;
        std::uint8_t number = 0;

        auto operator<=>(const Port&) const = default;
    };

    /// A port and, if the source tells, the far end of its cable. A cable has one link, not one for each end.
    struct Link {
        enum class State : std::uint8_t {
            active,
            /// It is up, but no subnet manager has set it up.
            idle,
            down
        };

        Port port;
        std::optional<Port> peer;
        State state = State::active;
        LinkRate rate = {};
        /// The most that both ends support. Only iblinkinfo and ibqueryerrors tell.
        LinkRate best = {};
        std::uint32_t line = 0;
    };

    struct Count {
        Port port;
        PortCounter counter = PortCounter::symbolErrors;
        double value = 0;
        /// For a sample of a series. Any other count was read at the time of its listing.
        std::optional<Time> time = {};
        std::uint32_t line = 0;
    };

    /// Text about a port or, with the number 0, about a switch.
    struct Note {
        enum class Kind : std::uint8_t { serial, complaint };

        Port port;
        Kind kind = Kind::serial;
        std::string text;
        std::uint32_t line = 0;
    };

    Tool tool = Tool::ibnetdiscover;
    std::optional<Time> time = {};
    /// It has every cable of its subnet.
    bool isWhole = false;
    /// ibqueryerrors lists only the ports with errors, and ends by saying how many it asked.
    std::uint32_t devicesAsked = 0;
    std::uint32_t portsAsked = 0;
    /// By PortCounter, those that the tool read.
    std::array<bool, portCounterCount> counters = {};
    std::vector<Device> devices = {};
    std::vector<Link> links = {};
    /// The ports whose counters were read. A counter that has no entry in `counts` was 0.
    std::vector<Port> counted = {};
    std::vector<Count> counts = {};
    std::vector<Note> notes = {};
    Evidence evidence = {};

    /// Whether its tool walks a fabric, and so can place nodes under their switches.
    bool isDump() const { return tool <= Tool::ibdiagnet; }
    Evidence at(std::uint32_t line) const { return {evidence.source, line}; }
    /// Whether every port is of one of its devices. A case may come from a stranger.
    bool isSound() const;
};

std::string_view nameOf(FabricListing::Tool tool);

/// "H-e09d7303007a4bd8", as ibnetdiscover names a device.
std::string idOfDevice(Subject::Kind kind, std::uint64_t guid);

} // namespace faultline
