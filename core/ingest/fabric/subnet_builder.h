#pragma once

#include "core/ingest/fabric/fields.h"
#include "core/ingest/format.h"

#include <unordered_map>

namespace faultline::ingest::fabric {

/// Gathers what one run of a tool says of a subnet, in which devices go by their descriptions.
class SubnetBuilder {
public:
    /// What one line says of a device. Another line may add to it.
    struct Mention {
        std::optional<Kind> kind = {};
        std::string_view description = {};
        std::uint64_t guid = 0;
        std::uint64_t portGuid = 0;
        std::uint16_t lid = 0;
    };
    /// Whatever tells the tool's devices apart, such as a GUID and an adapter's port.
    using Key = std::pair<std::uint64_t, std::uint8_t>;

    SubnetBuilder(Parse& file, Listing::Tool tool, std::optional<Time> time, LineNumber line);

    Listing listing;

    /// Finds or adds a device. The first line to give a fact counts.
    std::uint32_t device(Key key, const Mention& mention, LineNumber line);
    /// Goes over the description that the device has.
    void rename(std::uint32_t device, std::string_view description);

    /// The far end's line about the same cable adds no link. False if this port has had its line already.
    bool link(const Listing::Link& link);
    /// Whether each cable had a line from both its ends, as in a dump that is whole.
    bool hasBothEnds(bool onlyOfTrunks = false) const;

    /// Names the devices, places the hosts under their switches, and adds the listing to the file's records.
    void finish();

private:
    struct Described {
        std::optional<Kind> kind;
        std::string description;
        std::uint8_t highestPort = 0;
    };
    struct KeyHash {
        std::size_t operator()(Key key) const { return key.first ^ (std::uint64_t{key.second} << 56U); }
    };

    Kind kindOf(std::uint32_t device) const;
    void nameSwitches();
    void nameAdapters();
    void warnOfNameless() const;

    Parse* file_;
    /// By device.
    std::vector<Described> described_;
    std::unordered_map<Key, std::uint32_t, KeyHash> byKey_;
    /// By device and port number: its link, counted from 1.
    std::vector<std::vector<std::uint32_t>> linkAt_;
    /// By link.
    std::vector<bool> isConfirmed_;
};

} // namespace faultline::ingest::fabric
