// ibdiagnet2.db_csv: tables between START_NAME and END_NAME, each with its own header.
#include "core/base/number.h"
#include "core/base/scanner.h"
#include "core/base/text.h"
#include "core/ingest/fabric/descriptions.h"
#include "core/ingest/fabric/subnet_builder.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace fabric::ibdiagnet {
namespace {

/// The codes of PortInfo's LinkWidthActive, and of IBLinkSpeed in ibdm's Fabric.h.
LinkRate rateOfCodes(std::uint64_t width, std::uint64_t speed) {
    using enum LinkSpeed;
    static const std::map<std::uint64_t, std::uint8_t> widths = {{1, 1}, {2, 4}, {4, 8}, {8, 12}, {16, 2}};
    static const std::map<std::uint64_t, LinkSpeed> speeds = {
        {1, sdr},     {2, ddr},     {4, qdr},         {0x100, fdr},    {0x200, edr},
        {0x400, hdr}, {0x800, ndr}, {0x10000, fdr10}, {0x1000000, xdr}};
    return {widths.contains(width) ? widths.at(width) : std::uint8_t{0},
            speeds.contains(speed) ? speeds.at(speed) : unknown};
}

/// A row under its header. The tables spell "NodeGUID" in several cases.
class Row {
public:
    void setHeader(std::string_view text) {
        splitCells(lower(text), ',', cells_);
        columns_.clear();
        counters_.clear();
        for (std::size_t column = 0; column < cells_.size(); ++column) {
            columns_.try_emplace(cells_[column], column);
            if (const auto counter = counterNamed(cells_[column])) {
                counters_.emplace_back(*counter, column);
            }
        }
        width_ = cells_.size();
    }
    bool read(std::string_view text) { return splitCells(text, ',', cells_) && cells_.size() >= width_; }

    /// Empty for "N/A".
    std::string_view text(std::string_view heading) const {
        const auto found = columns_.find(heading);
        return found == columns_.end() || cells_[found->second] == "N/A" ? std::string_view()
                                                                         : cells_[found->second];
    }
    std::uint64_t number(std::string_view heading) const { return numberIn(text(heading)).value_or(0); }
    std::uint8_t portNumber(std::string_view heading) const {
        return static_cast<std::uint8_t>(number(heading));
    }

    /// A counter has two columns, of which the short one saturates and the long one may not be supported.
    std::map<PortCounter, std::uint64_t> counts() const {
        std::map<PortCounter, std::uint64_t> all;
        for (const auto& [counter, column] : counters_) {
            if (const auto value = numberIn(cells_[column]); value && *value < std::uint64_t{1} << 63U) {
                all[counter] = std::max(all[counter], *value);
            }
        }
        return all;
    }

private:
    static std::optional<std::uint64_t> numberIn(std::string_view cell) {
        std::uint64_t value = 0;
        const bool isRead = cell.starts_with("0x") ? takeHex(cell, value) : takeDecimal(cell, value);
        return isRead && cell.empty() ? std::optional(value) : std::nullopt;
    }

    std::map<std::string, std::size_t, std::less<>> columns_;
    std::vector<std::pair<PortCounter, std::size_t>> counters_;
    std::size_t width_ = 0;
    std::vector<std::string> cells_;
};

class Reader {
public:
    explicit Reader(Parse& file) : file_(&file), run_(file, Listing::Tool::ibdiagnet, {}, 1) {}

    void read(const Line& line) {
        auto text = trim(line.text);
        line_ = line.number;
        if (text.starts_with('#')) {
            readComment(text);
        } else if (take(text, "START_")) {
            table_ = text;
            awaitsHeader_ = true;
        } else if (take(text, "END_")) {
            run_.listing.isWhole = run_.listing.isWhole || text == "LINKS";
            table_.clear();
        } else if (const auto reader = readerOf(table_); reader == nullptr || text.empty()) {
            return;
        } else if (std::exchange(awaitsHeader_, false)) {
            row_.setHeader(text);
        } else if (line.ended && row_.read(text)) {
            (this->*reader)();
        } else {
            file_->skip(line_, "not a whole row of " + table_);
        }
    }

    void finish() {
        if (!table_.empty()) {
            file_->skip(line_, "it is cut short inside its table " + shortened(table_, 40));
        }
        for (auto& link : run_.listing.links) {
            if (const auto found = states_.find(link.port); found != states_.end()) {
                std::tie(link.state, link.rate) = found->second;
            }
        }
        if (!run_.listing.devices.empty()) {
            run_.finish();
        }
    }

private:
    struct Node {
        Kind kind = Kind::adapter;
        std::string description;
        std::uint64_t model = 0;
    };
    using TableReader = void (Reader::*)();

    static TableReader readerOf(std::string_view table) {
        static const std::map<std::string_view, TableReader> readers = {
            {"NODES", &Reader::readNode},
            {"PORTS", &Reader::readPort},
            {"LINKS", &Reader::readLink},
            {"PM_INFO", &Reader::readCounts},
            {"CABLE_INFO", &Reader::readCable},
            {"NODES_INFO", &Reader::readFirmware},
            {"SYSTEM_GENERAL_INFORMATION", &Reader::readSwitchSerial}};
        const auto found = readers.find(table);
        return found == readers.end() ? nullptr : found->second;
    }

    /// "# Running timestamp : 2022-08-25 17:45:38 UTC +0000"
    void readComment(std::string_view text) {
        static const RE2 stamp(R"(# Running timestamp *: (\S+ \S+)(?: \S+ ([-+]\d{4}))?)");
        if (std::string wall, offset; RE2::PartialMatch(text, stamp, &wall, &offset)) {
            const auto time = parseTime(wall + offset, file_->options().timeContext());
            run_.listing.time = time ? time : run_.listing.time;
        }
    }

    /// Absent for a node that NODES does not have.
    std::optional<Listing::Port> portOf(std::uint64_t guid, std::uint8_t number,
                                        SubnetBuilder::Mention mention = {}) {
        const auto node = nodes_.find(guid);
        if (node == nodes_.end()) {
            return std::nullopt;
        }
        mention.kind = node->second.kind;
        mention.description = node->second.description;
        mention.guid = guid;
        return Listing::Port{
            run_.device({guid, mention.kind == Kind::networkSwitch ? 0 : number}, mention, line_), number};
    }

    void readNode() {
        // NodeInfo's NodeType.
        const auto type = row_.number("nodetype");
        const auto other = type == 3 ? Kind::router : Kind::adapter;
        nodes_[row_.number("nodeguid")] = {type == 2 ? Kind::networkSwitch : other,
                                           std::string(row_.text("nodedesc")), row_.number("deviceid")};
    }

    void readPort() {
        const auto number = row_.portNumber("portnum");
        const auto guid = row_.number("nodeguid");
        const bool hasLid =
            number == 0 || (nodes_.contains(guid) && nodes_[guid].kind != Kind::networkSwitch);
        const auto port = portOf(guid, number,
                                 {.portGuid = row_.number("portguid"),
                                  .lid = static_cast<std::uint16_t>(hasLid ? row_.number("lid") : 0)});
        // PortInfo's PortState: 2 is Initialize, and 3 is Armed.
        if (const auto state = row_.number("portstate"); port) {
            states_[*port] = {state == 2 || state == 3 ? State::idle : State::active,
                              rateOfCodes(row_.number("linkwidthactv"), row_.number("linkspeedactv"))};
        }
    }

    void readLink() {
        const auto a = portOf(row_.number("nodeguid1"), row_.portNumber("portnum1"));
        const auto b = portOf(row_.number("nodeguid2"), row_.portNumber("portnum2"));
        if (a && b) {
            run_.link({.port = *a, .peer = b, .line = shortLine(line_)});
        } else {
            file_->skip(line_, "a link of a device that the table NODES lacks");
        }
    }

    void readCounts() {
        if (const auto port = portOf(row_.number("nodeguid"), row_.portNumber("portnumber"))) {
            for (const auto& [counter, value] : row_.counts()) {
                addCount(run_.listing, {.port = *port,
                                        .counter = counter,
                                        .value = static_cast<double>(value),
                                        .line = shortLine(line_)});
            }
        }
    }

    void addSerial(std::uint8_t number, std::string_view serial) {
        if (const auto port = portOf(row_.number("nodeguid"), number);
            port && !serial.empty() && serial != "NA") {
            run_.listing.notes.push_back(
                {*port, Listing::Note::Kind::serial, std::string(serial), shortLine(line_)});
        }
    }

    void readCable() { addSerial(row_.portNumber("portnum"), row_.text("sn")); }

    void readSwitchSerial() {
        if (const auto node = nodes_.find(row_.number("nodeguid"));
            node != nodes_.end() && node->second.kind == Kind::networkSwitch) {
            addSerial(0, row_.text("serialnumber"));
        }
    }

    void readFirmware() {
        const auto node = nodes_.find(row_.number("nodeguid"));
        const auto major = row_.number("fwinfo_extended_major");
        if (node == nodes_.end() || node->second.kind != Kind::adapter || major == 0) {
            return;
        }
        if (const auto name = adapterNameIn(node->second.description); !name.host.empty()) {
            // As ibstat spells them.
            const auto model = fmt::format("MT{}", node->second.model);
            const auto firmware = fmt::format("{}.{}.{:04}", major, row_.number("fwinfo_extended_minor"),
                                              row_.number("fwinfo_extended_subminor"));
            file_->describe({Kind::adapter, file_->node(name.host), file_->text(name.adapter)},
                            {{Attribute::model, model}, {Attribute::firmware, firmware}}, run_.listing.time,
                            file_->at(line_));
        }
    }

    Parse* file_;
    SubnetBuilder run_;
    std::string table_;
    bool awaitsHeader_ = false;
    Row row_;
    LineNumber line_ = 0;
    std::unordered_map<std::uint64_t, Node> nodes_;
    std::map<Listing::Port, std::pair<State, LinkRate>> states_;
};

bool detect(const Sample& sample) {
    static const RE2 nodes(R"((?m)^START_NODES\s+.*NodeDesc)");
    return contains(sample.text(), "START_NODES") && RE2::PartialMatch(sample.text(), nodes);
}

void parse(Parse& file) {
    Reader reader(file);
    while (const auto line = file.lines().next()) {
        reader.read(*line);
    }
    reader.finish();
}

} // namespace
} // namespace fabric::ibdiagnet

const Format ibdiagnetFormat{"ibdiagnet", "ibdiagnet's db_csv", fabric::ibdiagnet::detect,
                             fabric::ibdiagnet::parse};

} // namespace faultline::ingest
