// ibnetdiscover's dump of an InfiniBand fabric: each switch and adapter, and what its ports are cabled to.
// With --ports it is a line for each port instead.
#include "core/base/scanner.h"
#include "core/base/text.h"
#include "core/ingest/fabric/subnet_reader.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace fabric::ibnetdiscover {
namespace {

using Mention = SubnetBuilder::Mention;

/// `"S-0002c90300001234"`
bool takeId(std::string_view& text, Mention& device) {
    skipSpaces(text);
    if (text.size() < 3 || text[0] != '"' || text[2] != '-' || !contains("SHR", text.substr(1, 1))) {
        return false;
    }
    const auto other = text[1] == 'H' ? Kind::adapter : Kind::router;
    device.kind = text[1] == 'S' ? Kind::networkSwitch : other;
    text.remove_prefix(3);
    return takeHex(text, device.guid) && take(text, '"');
}

/// `[3]`, then perhaps its number on a chassis, `[ext 7]`, and an adapter's port GUID, `(2c90300001235)`.
bool takePort(std::string_view& text, std::uint8_t& number, Mention& device) {
    if (!take(text, '[') || !takePortNumber(text, number) || !take(text, ']')) {
        return false;
    }
    if (text.starts_with("[ext ")) {
        text.remove_prefix(std::min(text.find(']'), text.size() - 1) + 1);
    }
    skipSpaces(text);
    if (std::uint64_t guid = 0; take(text, '(') && takeHex(text, guid) && take(text, ')')) {
        device.portGuid = guid;
    }
    return true;
}

/// Leaves `text` after the description.
void takeDescriptionAndLid(std::string_view& text, Mention& device) {
    const auto open = text.find('"');
    const auto close = text.rfind('"');
    if (open == close) {
        text = {};
        return;
    }
    device.description = text.substr(open + 1, close - open - 1);
    text.remove_prefix(std::min(text.find(" lid ", close), text.size()));
    if (std::uint16_t lid = 0; take(text, " lid ") && takeLid(text, lid) && take(text, ' ')) {
        device.lid = lid;
    }
}

Listing::Port portOf(SubnetBuilder& run, const Mention& device, std::uint8_t number, LineNumber line) {
    return {run.device({device.guid, device.kind == Kind::networkSwitch ? 0 : number}, device, line), number};
}

class Reader : public SubnetReader {
public:
    using SubnetReader::SubnetReader;

    bool read(std::string_view text, LineNumber line) override {
        if (text.starts_with('[') && current_.kind) {
            readPort(text, line);
            return true;
        }
        if (take(text, "# Topology file: generated on ")) {
            startAt(parseTime(text, file().options().timeContext()));
            return true;
        }
        return readDevice(text, line) || readPortsLine(text, line);
    }

private:
    SubnetBuilder& dump(LineNumber line) { return run(Listing::Tool::ibnetdiscover, line); }

    bool readDevice(std::string_view text, LineNumber line) {
        Mention device;
        if (std::uint64_t ports = 0;
            (!take(text, "Switch") && !take(text, "Ca") && !take(text, "Hca") && !take(text, "Rt")) ||
            !takeDecimal(text, ports) || !takeId(text, device)) {
            return false;
        }
        takeDescriptionAndLid(text, device);
        current_ = device;
        current_.description = description_ = device.description;
        if (device.kind == Kind::networkSwitch) {
            const auto own = portOf(dump(line), device, 0, line).device;
            dump(line).rename(own, device.description);
            dump(line).listing.devices[own].line = shortLine(line);
        }
        return true;
    }

    void readPort(std::string_view text, LineNumber line) {
        auto own = current_;
        Mention peer;
        std::uint8_t ownPort = 0;
        std::uint8_t peerPort = 0;
        if (!takePort(text, ownPort, own) || !takeId(text, peer) || !takePort(text, peerPort, peer)) {
            file().skip(line, "a port that names no peer");
            return;
        }
        skipSpaces(text);
        if (take(text, "# lid ")) {
            takeLid(text, own.lid);
        }
        takeDescriptionAndLid(text, peer);
        auto& run = dump(line);
        const Listing::Link link{.port = portOf(run, own, ownPort, line),
                                 .peer = portOf(run, peer, peerPort, line),
                                 .rate = rateIn(text),
                                 .line = shortLine(line)};
        // --node-name-map renames an adapter only on its switch's line.
        if (peer.kind != Kind::networkSwitch) {
            run.rename(link.peer->device, peer.description);
        }
        run.link(link);
    }

    bool readPortsLine(std::string_view text, LineNumber line) {
        static const RE2 cabled(
            R"((SW|CA|RT) +(\d+) +(\d+) 0x(\w+) (\S+ \S+) - (SW|CA|RT) +(\d+) +(\d+) 0x(\w+) )"
            R"(\( '(.*)' - '(.*)' \))");
        struct End {
            std::string kind;
            std::string description;
            std::uint64_t guid = 0;
            std::uint16_t lid = 0;
            std::uint16_t port = 0;
        };
        End a;
        End b;
        std::string rate;
        if (!text.ends_with("' )") ||
            !RE2::FullMatch(text, cabled, &a.kind, &a.lid, &a.port, RE2::Hex(&a.guid), &rate, &b.kind, &b.lid,
                            &b.port, RE2::Hex(&b.guid), &a.description, &b.description)) {
            return false;
        }
        auto& run = dump(line);
        const auto port = [&](const End& end) {
            const auto other = end.kind == "CA" ? Kind::adapter : Kind::router;
            const Mention device{.kind = end.kind == "SW" ? Kind::networkSwitch : other,
                                 .description = end.description,
                                 .portGuid = end.guid,
                                 .lid = end.lid};
            return Listing::Port{run.device({end.guid, 0}, device, line),
                                 static_cast<std::uint8_t>(end.port)};
        };
        run.link({.port = port(a), .peer = port(b), .rate = rateIn(rate), .line = shortLine(line)});
        return true;
    }

    void conclude(SubnetBuilder& run) override {
        current_ = {};
        run.listing.isWhole = run.hasBothEnds();
        if (!run.listing.isWhole) {
            file().skip(
                0, "the dump is cut short: it names devices whose own lines it lacks. A cable that is not in "
                   "it is not taken for missing");
        }
    }

    /// The device whose ports are being read.
    Mention current_;
    std::string description_;
};

bool detect(const Sample& sample) {
    static const RE2 device(R"((?m)^(?:(?:Switch|Ca|Hca)\s+\d+\s+"[SH]-[0-9a-fA-F]{16}"|)"
                            R"((?:SW|CA) +\d+ +\d+ 0x[0-9a-f]{16} \S+ \S+ - (?:SW|CA) ))");
    return RE2::PartialMatch(sample.text(), device);
}

} // namespace
} // namespace fabric::ibnetdiscover

std::unique_ptr<fabric::SubnetReader> fabric::ibnetdiscoverReader(Parse& file) {
    return std::make_unique<ibnetdiscover::Reader>(file);
}

const Format ibnetdiscoverFormat{"ibnetdiscover", "ibnetdiscover's dump of a fabric",
                                 fabric::ibnetdiscover::detect, fabric::parseSubnets};

} // namespace faultline::ingest
